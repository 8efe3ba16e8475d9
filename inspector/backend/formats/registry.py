"""The table of formats, and recognising a file by its content."""

import re
from pathlib import Path
from typing import NamedTuple, Protocol

from inspector.backend.base.errors import FormatNeededError, InspectorError, SpeakerTurnsError
from inspector.backend.formats.cloud import amazon, assemblyai, azure, deepgram, google, rev, speechmatics
from inspector.backend.formats.engines import (
    allosaurus,
    ctc_offsets,
    id_dump,
    logprobs,
    nemo,
    noscribe,
    pipeline,
    pocketsphinx,
    sherpa,
    vosk,
    whisper_cpp,
    whisper_cpp_text,
    whisper_json,
)
from inspector.backend.formats.engines.timed_json import reader as timed_json
from inspector.backend.formats.exchange import (
    audacity,
    eaf,
    nist,
    own_json,
    plain_text,
    rttm,
    sbv,
    stamped_text,
    subtitles,
    tables,
    textgrid,
)
from inspector.backend.formats.exchange.table_layout import columns_beside_times
from inspector.backend.formats.fieldwork import chat, elan_export, exmaralda, flex, mfa_csv, pangloss, transcriber
from inspector.backend.formats.line_shape import LineShape, has_fraction
from inspector.backend.formats.overview import WHAT_WE_READ
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.formats.timed_lines import first_timed_line
from inspector.backend.text.wording import listed, shortened
from inspector.backend.transcript.build.draft import Draft


class FormatReader(Protocol):
    """What reads one format. It is usually a module with these two functions."""

    def recognises(self, source: SourceFile) -> bool: ...
    def read(self, source: SourceFile) -> Draft: ...


class Format(NamedTuple):
    """A format that we can read."""

    name: str  # users type and save it, so it never changes
    title: str
    reader: FormatReader
    suffixes: tuple[str, ...] = ()  # they decide between formats of bare columns


# These show what they are by a header, keys or timing lines. The first that recognises a file reads it, so the
# particular come before the general.
_MARKED = (
    Format("textgrid", "Praat TextGrid", textgrid),
    Format("eaf", "ELAN EAF", eaf),
    Format("chat", "CHAT", chat),
    Format("transcriber", "Transcriber", transcriber),
    Format("exmaralda", "EXMARaLDA", exmaralda),
    Format("flextext", "FLEx interlinear text", flex),
    Format("pangloss", "Pangloss XML", pangloss),
    Format("sherpa-onnx", "sherpa-onnx", sherpa),
    Format("token-inspector", "Token Inspector JSON", own_json),
    Format("nemo", "NeMo manifest", nemo),
    Format("whisper.cpp", "whisper.cpp JSON", whisper_cpp),
    Format("vosk", "Vosk", vosk),
    Format("rev-ai", "Rev AI", rev),
    Format("amazon", "Amazon Transcribe", amazon),
    Format("deepgram", "Deepgram", deepgram),
    Format("google", "Google Speech-to-Text", google),
    Format("speechmatics", "Speechmatics", speechmatics),
    Format("azure", "Azure Speech", azure),
    Format("assemblyai", "AssemblyAI", assemblyai),
    Format("ctc-offsets", "CTC offsets", ctc_offsets),
    Format("pocketsphinx", "pocketsphinx", pocketsphinx),
    Format("logprobs", "OpenAI or vLLM reply with logprobs", logprobs),
    Format("pipeline", "transformers pipeline", pipeline),
    Format("token-ids", "Token ids", id_dump),
    Format("whisper", "Whisper JSON and its relatives", whisper_json),
    Format("timed-json", "JSON list of timed text", timed_json),
    Format("noscribe", "noScribe HTML or text", noscribe),
    Format("mfa-csv", "Montreal Forced Aligner CSV", mfa_csv),
    Format("table", "CSV or TSV table", tables),
    Format("elan-tab", "ELAN tab-delimited text", elan_export),
    Format("subtitles", "SRT or WebVTT subtitles", subtitles),
    Format("sbv", "YouTube SBV", sbv),
    Format("whisper-console", "Whisper console output, LRC or scores", whisper_cpp_text),
)
# Nothing marks these, so each recognises only a file that fits it whole, and more than one may.
_BARE_COLUMNS = (
    Format("ctm", "NIST CTM", nist.CTM, (".ctm",)),
    Format("stm", "NIST STM", nist.STM, (".stm",)),
    Format("trn", "NIST TRN", nist.TRN, (".trn",)),
    Format("audacity", "Audacity labels", audacity, (".aud",)),
    Format("allosaurus", "Allosaurus phones", allosaurus),
    Format("atrain", "aTrain, or text with clock times", stamped_text),
)
_TEXT = Format("text", "Plain text", plain_text)
_TIMED_SHAPES = {
    "ctm": nist.CTM.shape,
    "stm": nist.STM.shape,
    "audacity": audacity.shape,
    "allosaurus": allosaurus.shape,
}
FORMATS = {each.name: each for each in (*_MARKED, *_BARE_COLUMNS, _TEXT)}
# whisper.cpp cuts characters in two. Its subtitles and tables mend when joined; its JSON may keep a lone byte.
_MAY_CUT_CHARACTERS: tuple[FormatReader, ...] = (subtitles, tables, whisper_cpp_text)
_IN_MARKUP: tuple[FormatReader, ...] = (eaf, transcriber, exmaralda, flex, pangloss, noscribe)
_BROKEN = re.compile("[\ufffd\udc80-\udcff]")


def format_choices() -> dict[str, str]:
    """The title of each format under its name, in the order of the titles."""
    return {each.name: each.title for each in sorted(FORMATS.values(), key=lambda each: each.title.casefold())}


def find_format(name: str) -> Format:
    if found := FORMATS.get(name.strip().lower()):
        return found
    raise InspectorError(f"“{shortened(name)}” is not a format that we read. They are: {', '.join(sorted(FORMATS))}.")


def read_draft(source: SourceFile, format: str | None = None) -> Draft:
    """Read a file as the named format, or as the one that it fits. `FormatNeededError` asks for a name."""
    named = find_format(format) if format else None
    try:
        reader = (_checked(named, source) if named else _recognised(source)).reader
    except InspectorError:
        source.require_valid_text()  # the wrong encoding is the likelier cause
        raise
    if reader in _MAY_CUT_CHARACTERS and source.has_undecoded_bytes:
        draft = reader.read(source)
        texts = filter(None, [*draft.texts, *draft.warnings, draft.language])
        if not any(map(_BROKEN.search, texts)) and not any("?" in name for name in draft.speakers):
            return draft
    if reader is not whisper_cpp:
        source.require_valid_text()
    return reader.read(source)


def starts_as_transcript(path: Path) -> bool:
    """Whether an XML or HTML file is one that we read. Only its start is looked at."""
    try:
        source = SourceFile(path, only_start=True)
    except InspectorError:
        return False
    return any(reader.recognises(source) for reader in _IN_MARKUP)


def is_meant_for(source: SourceFile, format: str) -> bool:
    """Whether a format that was named for many files applies to this one, which may plainly have another."""
    named = find_format(format)
    if named in _MARKED and named.reader is not elan_export:
        return named.reader.recognises(source)
    if any(source.suffix in each.suffixes for each in _BARE_COLUMNS if each is not named):
        return False
    return not any(each.reader.recognises(source) for each in _MARKED if each is not named)


def _checked(format: Format, source: SourceFile) -> Format:
    """Readers of bare columns and of text need no check: they name the first line that does not fit."""
    is_marked = format in _MARKED and format.reader is not elan_export  # ELAN's may be bare columns too
    fits = format.reader.recognises(source) if is_marked else not source.arrays
    if not fits:
        raise InspectorError(f"{source.name} cannot be read as {format.title}: {_looks(source)}.")
    return format


def _recognised(source: SourceFile) -> Format:
    if marked := next((each for each in _MARKED if each.reader.recognises(source)), None):
        return marked
    if rttm.recognises(source):
        raise SpeakerTurnsError(
            f"{source.name} holds speaker turns (RTTM), and no words. Open the transcript of the same recording, and "
            "apply the turns to it."
        )
    fitting = [each for each in _BARE_COLUMNS if source.json.is_null and each.reader.recognises(source)]
    by_suffix = [each for each in fitting or _BARE_COLUMNS if source.suffix in each.suffixes]
    candidates = by_suffix or fitting
    if len(candidates) > 1:
        raise FormatNeededError(
            f"{source.name} fits both {listed(each.title for each in candidates)}, which read its columns "
            "differently. Choose its format.",
            tuple(each.name for each in candidates),
        )
    if candidates and source.json.is_null:
        return candidates[0]
    if plain_text.recognises(source):
        if (timed := first_timed_line(source)) is None:
            return _TEXT
        if problem := _lacks_text_column(source):
            raise FormatNeededError(problem, (_TEXT.name,))
        raise _fits_no_timed_format(source, timed)
    if source.suffix in (".csv", ".tsv") and source.json.is_null and source.text.strip():
        advice = "Name its columns start, end and text in the first row."
        raise InspectorError(_lacks_text_column(source) or f"{source.name} cannot be read: {_looks(source)}. {advice}")
    raise InspectorError(
        f"{source.name} is not a transcript that can be read: {_looks(source)}. We read {WHAT_WE_READ}."
    )


def _lacks_text_column(source: SourceFile) -> str | None:
    titles = listed((f"“{shortened(title)}”" for title in columns_beside_times(source)), last="or")
    if not titles:
        return None
    return f"{source.name} has no column called “text”. Give that name to the one with the speech: {titles}."


def _fits_no_timed_format(source: SourceFile, timed: int) -> FormatNeededError:
    as_text = "As plain text, its times would become words."
    if readable := [name for name, shape in _TIMED_SHAPES.items() if _fits_with_seconds(shape, source)]:
        titles = listed((FORMATS[name].title for name in readable), last="or")
        message = f"{source.name} may be {titles}, but neither its name nor its columns settle that."
        return FormatNeededError(f"{message} {as_text} Choose its format.", (*readable, _TEXT.name))
    misses = [(at, shape) for shape in _TIMED_SHAPES.values() if (at := shape.near_miss(source)) is not None]
    if misses:
        at, shape = max(misses, key=lambda miss: miss[0])
        problem = shape.complaint(source.lines[at])
    else:
        at = timed
        problem = f"“{shortened(source.lines[at].strip())}” holds times, but not as any format that we read has them."
    advice = "Mend the file, give it a header that names start, end and text, or choose plain text as its format."
    return FormatNeededError(str(source.line_error(at, f"{problem} {advice}")), (_TEXT.name,))


def _fits_with_seconds(shape: LineShape, source: SourceFile) -> bool:
    return any(has_fraction(row[0]) for row in shape.fitting_rows(source) or ())


def _looks(source: SourceFile) -> str:
    if source.json.has("model", "added_tokens"):
        return "it is a tokenizer"
    if keys := source.json.keys() or source.json[0].keys():
        return f"it is JSON with the fields {listed(shortened(key.encode(errors='replace').decode()) for key in keys)}"
    if source.json.is_list:
        return "it is a JSON list of another kind"
    if element := re.match(r"(?s)\s*(?:<[?!][^>]*>\s*)*<([\w:.-]+)", source.head):
        return f"it is XML or HTML that starts with <{shortened(element[1])}>"
    first = next((line.strip() for line in source.head.split("\n") if line.strip()), None)
    if first and source.suffix in (".csv", ".tsv"):
        return f"it is a table with no header that names start, end and text; its first line is “{shortened(first)}”"
    return f"it is text that starts “{shortened(first)}”" if first else "it is empty"
