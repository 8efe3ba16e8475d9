"""Exporting one transcript, or a batch of files."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from inspector.backend.audio.find_recording import find_recording, origin_us
from inspector.backend.audio.link_recording import with_recording
from inspector.backend.audio.samples import check_present
from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError, OverwriteNeededError
from inspector.backend.base.files import PathLike, is_same_file, make_folder, write_atomically
from inspector.backend.export import eaf, flex, tables, textgrid, timed_text, word_document
from inspector.backend.export.options import ExportOptions, Level
from inspector.backend.formats.exchange.eaf import Eaf
from inspector.backend.storage.review_file.names import SUFFIX, is_review_name
from inspector.backend.text.wording import listed
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND

T = TypeVar("T", bound=Transcript)


class Format(NamedTuple):
    """A format that we can write."""

    suffix: str
    title: str
    write: Callable[[Transcript, Path, ExportOptions, list[str]], bytes]
    has_tiers: bool = False
    has_levels: bool = False
    one_recording: bool = False  # it has a single clock
    takes_labels: bool = False  # it shows speakers only when asked to
    takes_notes: bool = False  # it shows the tiers of notes that are asked for
    has_writing_systems: bool = False


_FOR_READING = {"takes_labels": True, "takes_notes": True}
FORMATS = {
    "eaf": Format(".eaf", "ELAN", eaf.write, has_tiers=True, one_recording=True),
    "textgrid": Format(".TextGrid", "Praat TextGrid", textgrid.write, has_tiers=True, one_recording=True),
    "srt": Format(".srt", "SRT subtitles", timed_text.write_srt, one_recording=True, **_FOR_READING),
    "vtt": Format(".vtt", "WebVTT subtitles", timed_text.write_vtt, one_recording=True, **_FOR_READING),
    "ctm": Format(".ctm", "CTM", timed_text.write_ctm),
    "csv": Format(".csv", "CSV table", tables.write_csv, has_levels=True),
    "tsv": Format(".tsv", "TSV table", tables.write_tsv, has_levels=True),
    "txt": Format(".txt", "Plain text", timed_text.write_text, **_FOR_READING),
    "docx": Format(".docx", "Word document", word_document.write, takes_notes=True),
    "flextext": Format(".flextext", "FLEx interlinear text", flex.write, one_recording=True, has_writing_systems=True),
    "json": Format(".json", "Token Inspector JSON", tables.write_json),
}
_ALSO_CALLED = {"webvtt": "vtt", "text": "txt", "elan": "eaf", "praat": "textgrid", "word": "docx", "flex": "flextext"}


class Exported(NamedTuple):
    """What became of one file of a batch: where it went and what was repaired, or why it failed."""

    source: Path
    path: Path | None
    repairs: list[str]
    error: str | None = None
    warnings: tuple[str, ...] = ()  # about corrections that the export leaves out


def find_format(name: str) -> Format:
    """The format with this name or suffix."""
    key = name.lower().removeprefix(".")
    if found := FORMATS.get(_ALSO_CALLED.get(key, key)):
        return found
    raise InspectorError(
        f"We cannot write {f'{name!r}' if name else 'a file with no suffix'}. Use "
        f"{listed((each.suffix for each in FORMATS.values()), 20, 'or')}."
    )


def check_suffix(path: Path, format: Format) -> None:
    """Refuse a name that promises another format, which ELAN or Praat could not open. Any text may be a `.txt`."""
    named = FORMATS.get(path.suffix.lower().removeprefix("."), format)
    if named not in (format, FORMATS["txt"]):
        raise InspectorError(
            f"Nothing was exported: {path.name} is named as {named.title}, but the format was {format.title}. "
            f"Choose that format, or a name that ends in {format.suffix}."
        )


def export_transcript(
    transcript: Transcript,
    path: PathLike,
    format: str | None = None,
    *,
    overwrite: bool = False,
    level: Level = "segment",
    words: bool = True,
    tokens: bool = False,
    confidence: bool = False,
    tier_names: Mapping[str, str] | None = None,
    preset: str | None = None,
    recording: str | None = None,
    original: bool = False,
    audio: PathLike | None = None,
    labels: bool = False,
    translations: bool = False,
    notes: str | Sequence[str] = (),
    language: str | None = None,
    translation_language: str = "en",
    template: PathLike | None = None,
    add_to: PathLike | None = None,
) -> list[str]:
    """Write a transcript in the format of the path's suffix. Returns a sentence for each repair that it needed.

    `original` adds the recogniser's text beside a corrected one. The recording is looked for unless `audio` names it.
    `labels` shows speakers in subtitles, and speakers and times in plain text. In those and in a Word document,
    `translations` and the tiers named in `notes` go under the speech. The two languages are FLEx's writing systems.
    An EAF gets the tiers of the ELAN `template`, or is the EAF `add_to` with the transcript as further tiers.
    """
    transcript = naming_recording(transcript, audio)
    names = tuple((tier_names or {}).items())
    options = ExportOptions(level, words, tokens, confidence, names, preset, recording, original)  # type: ignore[arg-type]
    options = replace(
        options,
        labels=labels,
        translations=translations,
        notes=(notes,) if isinstance(notes, str) else tuple(notes),
        language=language,
        translation_language=translation_language,
        template=os.fspath(template) if template else None,
        add_to=os.fspath(add_to) if add_to else None,
    )
    return export(transcript, Path(path), find_format(format or Path(path).suffix), options, overwrite)


def naming_recording(transcript: T, audio: PathLike | None) -> T:
    """The transcript with the recording that the user has named, if they have."""
    if audio is None:
        return transcript
    check_present(Path(audio))
    return replace(transcript, audio=Path(audio).absolute())


def check_target(transcript: Transcript, path: Path, format: Format, options: ExportOptions, overwrite: bool) -> None:
    """Refuse to write over what must stay."""
    if is_review_name(path) or is_review_name(Path(os.path.realpath(path))):
        raise InspectorError(f"{path} is named as a review file, which an export never replaces. Choose another name.")
    if any(is_same_file(path, each.path) for each in (transcript, transcript.original)):
        raise InspectorError(f"{path} is the file that was opened, and is never replaced. Choose another name.")
    if (options.template or options.add_to) and format != FORMATS["eaf"]:
        raise InspectorError(f"Only an EAF takes a template or is added to, and {path.name} is {format.title}.")
    if options.template and is_same_file(path, Path(options.template)):
        raise InspectorError(f"{path} is the template, and is never replaced. Choose another name.")
    if os.path.lexists(path) and not overwrite:
        raise OverwriteNeededError(f"{path} already exists. Choose another name, or allow overwriting.")


def export(transcript: Transcript, path: Path, format: Format, options: ExportOptions, overwrite: bool) -> list[str]:
    """Write a transcript, unless that would replace what must stay. Returns a sentence for each repair."""
    check_target(transcript, path, format, options, overwrite)
    transcript = transcript.without_replaced_tokens()
    if options.recording is not None:
        if options.recording not in transcript.recordings:
            raise InspectorError(
                f"{transcript.path.name} has no recording “{options.recording}”. It has "
                f"{listed(transcript.recordings) or 'one, with no name'}."
            )
        transcript = transcript.only_recording(transcript.recordings.index(options.recording))
    elif format.one_recording and len(names := transcript.spoken_recordings()) > 1:
        raise InspectorError(
            f"{transcript.path.name} covers several recordings ({listed(names, 3)}), and {format.title} holds one. "
            "Choose a recording, or export to a folder."
        )
    progress.report(f"Writing {path.name}")
    if format.has_tiers:
        transcript = with_recording(transcript, options.recording)
    repairs: list[str] = []
    keeps_offsets = format == FORMATS["flextext"] or (format == FORMATS["eaf"] and not options.chooses_tiers)
    has_times = format != FORMATS["txt"] or options.labels
    if isinstance(transcript.source_document, Eaf) and has_times and not keeps_offsets:
        repairs += _other_clock(transcript)
    if transcript.tiers and not format.has_tiers and format != FORMATS["json"]:
        if format.has_levels and transcript.remarks:
            repairs.append(f"{format.title} holds only the speech with its notes and marks, and no other tiers.")
        elif format.has_writing_systems or (format.takes_notes and (options.translations or options.notes)):
            repairs.append(f"{format.title} holds only the speech with its notes, and no other tiers.")
        else:
            repairs.append(f"{format.title} holds only the speech, and not the file's tiers.")
    write_atomically(path, format.write(transcript, path, options, repairs))
    return repairs


def _other_clock(transcript: Transcript) -> list[str]:
    """A sentence, if the recording is one of an EAF's media that has another offset than the times have."""
    path = find_recording(transcript)
    offset = origin_us(transcript, path) / SECOND if path else 0
    if not path or not offset:
        return []
    when = f"{abs(offset):g} s {'later' if offset > 0 else 'earlier'}"
    return [f"The times are those of another of the file's recordings. In {path.name}, everything is {when}."]


def export_files(
    sources: Sequence[Path],
    read: Callable[[Path], Transcript],
    folder: Path,
    format: Format,
    options: ExportOptions,
    overwrite: bool,
    kept: Sequence[Path] = (),
    write: Callable[[Transcript, Path, Format, ExportOptions, bool], list[str]] = export,
) -> Iterator[Exported]:
    """Each file into the folder, under a name that no source, no other output and none of `kept` has.

    A bad file stops only itself.
    """
    make_folder(folder)
    taken = {path.name.casefold() for path in (*sources, *kept) if is_same_file(path.parent, folder)}
    for source in dict.fromkeys(sources):
        try:
            transcript = read(source)
            names = transcript.spoken_recordings()
            apart = format.one_recording and len(names) > 1 and options.recording is None
            for recording in names if apart else [options.recording]:
                path = folder / free_name(source, recording if apart else None, format.suffix, taken)
                yield Exported(
                    source, path, write(transcript, path, format, replace(options, recording=recording), overwrite)
                )
        except InspectorError as error:
            yield Exported(source, None, [], str(error))


def free_name(source: Path, recording: str | None, suffix: str, taken: set[str]) -> str:
    """A name for an export that is not in `taken`, and is added to it. Case is ignored, as on Windows and macOS."""
    part = ""
    if recording:
        file_name = re.split(r"[/\\]", recording)[-1]
        part = "." + re.sub(r"[^\w.-]+", "_", file_name)[:80]
    stems = (
        source.name[: -len(SUFFIX)] if is_review_name(source) else source.stem,
        f"{source.stem}.exported" if source.suffix.lower() == suffix.lower() else source.name,
        f"{source.absolute().parent.name}.{source.stem}",
        *(f"{source.stem}-{number}" for number in range(2, len(taken) + 3)),
    )
    names = (stem + part + suffix for stem in stems)
    name = next(name for name in names if name.casefold() not in taken and not name.lower().endswith(SUFFIX))
    taken.add(name.casefold())
    return name
