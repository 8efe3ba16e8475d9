"""The review report: findings as CSV, or as one HTML page that needs no other file."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import NamedTuple

from inspector.backend.analysis.findings.labels import isolated, place_of, tally, title_of
from inspector.backend.analysis.findings.model import SEVERITIES, Finding
from inspector.backend.analysis.findings.packed import PackedFindings, pack
from inspector.backend.analysis.findings.settings import KINDS, CheckSettings
from inspector.backend.analysis.findings.timeline_svg import timeline_svg
from inspector.backend.analysis.findings.verdict import verdict_of
from inspector.backend.audio.speech import Speech
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import write_atomically
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.display.before_correction import progress_line
from inspector.backend.display.transcript_summary import contents
from inspector.backend.text.spreadsheets import table_bytes
from inspector.backend.text.wording import counted, listed, shortened
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW

SUFFIXES = (".html", ".htm", ".csv")
_COLUMNS = ("file", "recording", "severity", "kind", "start", "end", "reason", "text")
_MOST_PICTURES = 20
_MOST_WORDS = 200
_MOST_CHARACTERS = 500
_STYLE = """
:root{color-scheme:light dark;--ink:#1b1f27;--muted:#59616e;--line:#dcdfe4;--fill:#f3f4f6;--high:#b3261e;
--medium:#8a5a00;--low:#59616e;--speech:#1a5bbd}
@media screen and (prefers-color-scheme:dark){:root{--ink:#e6e8ec;--muted:#a2aab7;--line:#353a43;--fill:#22252b;
--high:#ff9a91;--medium:#f2c45a;--low:#a2aab7;--speech:#86b7ff}}
body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);max-width:64rem;margin:2rem auto;padding:0 1rem}
h1{font-size:1.6rem}h2{font-size:1.2rem;margin:2rem 0 .2rem;overflow-wrap:anywhere}h3{font-size:1rem;margin:1rem 0 0}
p{margin:.2rem 0;color:var(--muted)}svg{width:100%;margin:.8rem 0}svg text{font-size:12px;fill:var(--muted)}
svg path{stroke:var(--muted)}.empty{fill:var(--fill)}.text{fill:#98a1af}.speech{fill:var(--speech)}
.high{fill:var(--high);color:var(--high);font-weight:600}.medium{fill:var(--medium);color:var(--medium)}
.low{fill:var(--low);color:var(--low)}table{border-collapse:collapse;width:100%}tr:target{background:var(--fill)}
td,th{text-align:left;vertical-align:top;padding:.3rem 1rem .3rem 0;border-bottom:1px solid var(--line)}
th{color:var(--muted);font-weight:500}td:not(:last-child){white-space:nowrap;font-variant-numeric:tabular-nums}
"""


class Section(NamedTuple):
    """What a report says about one file, so that the transcript itself need not be kept."""

    name: str
    findings: Sequence[Finding]
    texts: Sequence[str]  # that each finding is about
    notes: Sequence[str]
    pictures: Sequence[tuple[str | None, str]] = ()  # a recording's name, if there are several, and its SVG


def section_of(
    name: str, transcript: Transcript, speech: Mapping[int, Speech], findings: Sequence[Finding], number: int = 0
) -> Section:
    """One file's part of a report. `number` is its place among the sections, which keeps their links apart."""
    packed = pack(transcript, findings)
    names = transcript.recordings
    has_several = len(names) > 1
    shown = _recordings_to_draw(transcript, packed)
    pictures = []
    for recording in shown[:_MOST_PICTURES]:
        title = names[recording] if has_several and recording != NO_ROW else None
        pictures.append((title, timeline_svg(transcript, recording, speech.get(recording), packed, _anchor(number))))
    notes = [contents(transcript), _sound_note(transcript, speech)]
    if verdict := verdict_of(transcript, findings):
        notes.append(f"{verdict.title}. {verdict.reason}")
    if isinstance(transcript, Corrected):
        notes.append(_review_note(transcript))
    if len(shown) > _MOST_PICTURES:
        notes.append(f"The {_MOST_PICTURES} recordings with the worst findings are drawn.")
    texts = [_text_of(transcript, each) for each in findings]
    return Section(name, findings, texts, notes, pictures)


def _recordings_to_draw(transcript: Transcript, findings: PackedFindings) -> list[int]:
    """The only recording or, of several, those with findings, worst first."""
    if len(transcript.recordings) > 1:
        return list(dict.fromkeys(findings.rows["recording"].tolist()))
    return [0] if transcript.recordings else [NO_ROW]


def _anchor(section: int) -> str:
    """What the ids of a section's table rows start with."""
    return f"f{section}-"


def _text_of(transcript: Transcript, finding: Finding) -> str:
    words = map(transcript.words.text, finding.words[:_MOST_WORDS])
    return shortened(join_words(words), _MOST_CHARACTERS)


def _review_note(transcript: Corrected) -> str:
    note = progress_line(transcript)
    if transcript.dismissed:
        note += f" · {counted(len(transcript.dismissed), 'dismissed finding')} left out"
    return note


def _sound_note(transcript: Transcript, speech: Mapping[int, Speech]) -> str:
    if not speech:
        return "Checked without the recording, so skipped speech and text over silence may be missed."
    if len(speech) < len(transcript.recordings):
        return f"Checked against {len(speech):,} of its {len(transcript.recordings):,} recordings."
    return "Checked against the recording."


def check_target(path: Path, sources: Sequence[Path]) -> None:
    """Refuse to save a report under a name of the wrong kind, or over one of `sources`."""
    if path.suffix.lower() not in SUFFIXES:
        raise InspectorError(f"A report cannot be saved as {path.name}. Give a name that ends in .html or .csv.")
    for source in sources:
        with suppress(OSError, ValueError):
            if path.samefile(source):
                raise InspectorError(f"{path} is the transcript itself. Choose another name for the report.")


def report_on(
    path: Path, transcript: Transcript, speech: Mapping[int, Speech], settings: CheckSettings, others: Sequence[Finding]
) -> None:
    """Check one transcript, and save its report."""
    from inspector.backend.analysis.findings.run import findings_in

    check_target(path, [transcript.path, transcript.original.path])
    findings = findings_in(transcript, speech, settings, others)
    save_report(path, [section_of(transcript.path.name, transcript, speech, findings)], settings)


def save_report(path: Path, sections: Sequence[Section], settings: CheckSettings) -> None:
    """Write a report as CSV or HTML, by the path's suffix."""
    if path.suffix.lower() == ".csv":
        write_atomically(path, table_bytes(_COLUMNS, _rows(sections)))
    else:
        write_atomically(path, "\n".join(_page(sections, settings)).encode("utf-8", "replace"))


def _rows(sections: Sequence[Section]) -> Iterator[Sequence[object]]:
    """The findings of all files together, worst first."""
    rows: list[tuple[str, Finding, str]] = []
    for section in sections:
        rows += [(section.name, each, text) for each, text in zip(section.findings, section.texts, strict=True)]
    rows.sort(key=lambda row: (SEVERITIES.index(row[1].severity), -row[1].weight))
    for name, each, text in rows:
        yield name, each.recording, each.severity, each.kind, each.start, each.end, each.reason, text


def _page(sections: Sequence[Section], settings: CheckSettings) -> Iterator[str]:
    """The lines of the page, with the worst file first."""
    yield "<!doctype html><html lang='en'><meta charset='utf-8'><meta name='viewport' content='width=device-width'>"
    yield f"<title>Review report</title><style>{_STYLE}</style><h1>Review report</h1>"
    yield "<p>A finding is a reason to listen. High means that text is probably invented or missing.</p>"
    if skipped := [kind.title.lower() for name, kind in KINDS.items() if name in settings.skip]:
        yield f"<p>Not looked for: {escape(listed(skipped, len(KINDS)))}.</p>"
    for number, section in sorted(enumerate(sections), key=lambda each: _counts(each[1]), reverse=True):
        yield f"<h2>{escape(section.name)}</h2>"
        yield from (f"<p>{escape(note)}</p>" for note in section.notes if note)
        if section.pictures:
            yield f"<p>{tally(_counts(section))}</p>"
        for name, svg in section.pictures:
            yield f"<h3>{escape(name)}</h3>{svg}" if name else svg
        if section.findings:
            yield from _table(section.findings, _anchor(number))
    yield "</html>"


def _table(findings: Sequence[Finding], anchor: str) -> Iterator[str]:
    has_several = len({each.recording for each in findings}) > 1
    yield "<table><tr><th>Severity</th><th>Where</th><th>Kind</th><th>Evidence</th></tr>"
    for row, each in enumerate(findings):
        texts = (place_of(each, has_several, whole=True), title_of(each), isolated(each.reason))
        cells = "".join(f"<td>{escape(text)}</td>" for text in texts)
        yield f"<tr id='{anchor}{row}'><td class='{each.severity}'>{each.severity}</td>{cells}</tr>"
    yield "</table>"


def _counts(section: Section) -> list[int]:
    return [sum(each.severity == severity for each in section.findings) for severity in SEVERITIES]
