"""Gathering the utterances of transcripts, manifests, plain texts and folders, for Fit and for mending a tokenizer."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from inspector.backend.base import progress
from inspector.backend.base.errors import EncodingNeededError, FormatNeededError, InspectorError, TokenizerNeededError
from inspector.backend.base.files import PathLike, digest_of, read_bytes
from inspector.backend.base.limits import MAX_CHARACTERS
from inspector.backend.corpus.dataset.report import REPORT_NAME
from inspector.backend.corpus.listing import Group, list_folder, natural_order
from inspector.backend.corpus.members import Member, open_member
from inspector.backend.fit.report_files import is_report
from inspector.backend.fit.training_text import SampleFile, TrainingText
from inspector.backend.formats.overview import WHAT_WE_READ
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.storage.chosen_reading import speech_tier_names
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.storage.review_file.names import is_review, journal_of
from inspector.backend.storage.store import Finder, Store
from inspector.backend.text.wording import clock, counted, listed
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.transcript.model import Transcript

_NOT_SPEECH = re.compile(r"(?i)readme|licen[cs]e")
_SURROGATE = re.compile("[\ud800-\udfff]")
_COLUMN_OF_IDS = re.compile(r"\s*[0-9]+(\s+[0-9]+)+\s*")
_MARKUP = re.compile(r"(?i)\s*(<\?xml|<!doctype|<html|\{\\rtf)")

_Decoder = TokenizerSpec | Tokenizer | None


class _Input(NamedTuple):
    name: str
    member: Member
    is_in_folder: bool


class _Read(NamedTuple):
    read_as: str
    texts: list[tuple[str, str]]  # each after its place
    warnings: tuple[str, ...] = ()
    corrections: tuple[Path, ...] = ()
    recordings: Sequence[str] = ()  # of each text of a manifest
    is_decoded: bool = False


def read_training_text(
    paths: PathLike | Iterable[PathLike],
    choice: ReadingChoice = NO_CHOICE,
    store: Store | None = None,
    ids_from: _Decoder = None,
) -> TrainingText:
    """The utterances in files and folders, with each file's hash.

    A transcript comes as in the window, with its corrections and its chosen tiers. A manifest gives its reference
    text. A named file that cannot be read is an error; one in a folder is left out, with a warning.
    `ids_from` decodes the files that hold only ids.
    """
    named = list(dict.fromkeys(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths)))
    if len(named) == 1 and os.path.exists(named[0]) and not (named[0].is_file() or named[0].is_dir()):  # noqa: PTH110
        return read_piped_text(read_bytes(named[0]), named[0].name, choice, ids_from)
    store = store or Store()
    finder = store.finder()
    found = [each for path in named for each in _inputs(path, choice, store, finder)]
    inputs = {os.path.realpath(each.member.request.path): each for each in found}
    gathered = _gather(list(inputs.values()), finder, ids_from)
    name = listed((path.name or path.absolute().name for path in named), most=3)
    if not gathered.utterances:
        problem = f"{name or 'The sample'} has no words. Give a transcript, a text, a word list or an alphabet."
        raise InspectorError(" ".join([problem, *gathered.warnings[:3]]))
    return replace(gathered, name=name)


def _loaded(tokenizer: TokenizerSpec | Tokenizer) -> Tokenizer:
    return tokenizer.load() if isinstance(tokenizer, TokenizerSpec) else tokenizer


def read_piped_text(
    data: bytes, name: str, choice: ReadingChoice = NO_CHOICE, ids_from: _Decoder = None
) -> TrainingText:
    """The same for what came through a pipe, which can be read only once."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(data)
        return read_training_text(path, choice, ids_from=ids_from)


def training_text_of(transcript: Transcript, source_sha256: str, review_file: Path | None) -> TrainingText:
    """The same for a transcript that is open, just as it is shown."""
    read = _from_transcript(transcript, review_file)
    spoken = _spoken(read)
    name = transcript.original.path.name
    corrections = tuple((path.name, digest_of(path)) for path in read.corrections)
    file = SampleFile(name, source_sha256, read.read_as, len(spoken), corrections)
    return TrainingText(tuple(text for _, text in spoken), tuple(place for place, _ in spoken), name, (file,))


def _inputs(path: Path, choice: ReadingChoice, store: Store, finder: Finder) -> Iterator[_Input]:
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
        request = OpenRequest(path, choice=choice, store=store)
        yield _Input(path.name, Member(Group(path.stem, path, (path,)), request, ""), is_in_folder=False)
        return
    groups = list_folder(path, finder)
    for group in [*groups, *_label_files(path, groups)]:
        if _holds_speech(group.path, path):
            request = OpenRequest(group.path, choice=choice.for_many(), store=store)
            name = Path(group.name).with_name(group.path.name).as_posix()
            yield _Input(name, Member(group, request, ""), is_in_folder=True)


def _label_files(folder: Path, listed_already: list[Group]) -> list[Group]:
    """Kaldi's `text` and an aligner's `.lab` files, which a corpus does not list."""
    taken = {group.name for group in listed_already}
    groups = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(parent, name) for name in names if name == "text" or name.lower().endswith(".lab")):
            name = path.relative_to(folder).with_suffix("").as_posix()
            if name not in taken and not path.name.startswith("."):
                groups.append(Group(name, path, (path,)))
    return sorted(groups, key=lambda group: natural_order(group.name))


def _holds_speech(path: Path, folder: Path) -> bool:
    """A dataset of ours repeats the corpus around it, and lists each of its own clips in two manifests."""
    if _NOT_SPEECH.fullmatch(path.stem) or is_report(path):
        return False
    dataset = next((each for each in path.parents[:2] if os.path.lexists(each / REPORT_NAME)), None)
    return dataset is None or (folder.is_relative_to(dataset) and path.stem == "metadata")


def _gather(inputs: list[_Input], finder: Finder, ids_from: _Decoder) -> TrainingText:
    utterances: list[str] = []
    places: list[str] = []
    files = []
    warnings = []
    size = 0
    repeats = _Repeats()
    undecoded = []
    decoded = []
    for number, each in enumerate(inputs):
        progress.report(f"Reading {each.name}", number / len(inputs))
        try:
            read = _read_or_decode(each, finder, ids_from)
            corrections = tuple((path.name, digest_of(path)) for path in read.corrections)
            sha256 = digest_of(each.member.request.path)
        except InspectorError as error:
            needs_tokenizer = isinstance(error, TokenizerNeededError) and not ids_from
            if not each.is_in_folder:
                raise _ids_need_decoding([each.name]) if needs_tokenizer else error from None
            if needs_tokenizer:
                undecoded.append(each.name)
            else:
                warnings.append(f"Left out: {error}".removesuffix(f" We read {WHAT_WE_READ}."))
            continue
        if read.is_decoded:
            decoded.append(each.name)
        warnings += [warning if each.name in warning else f"{each.name}: {warning}" for warning in read.warnings]
        spoken = _spoken(repeats.new_rows_of(read, each))
        places += [place for place, _ in spoken]
        utterances += [text for _, text in spoken]
        files.append(SampleFile(each.name, sha256, read.read_as, len(spoken), corrections))
        size += sum(len(text) + 1 for _, text in spoken)
        if size > MAX_CHARACTERS:
            raise InspectorError(
                f"With {each.name} the text is longer than the limit of {MAX_CHARACTERS:,} characters. "
                "Take a part of it."
            )
    if undecoded and not utterances:
        raise _ids_need_decoding(undecoded)
    if undecoded:
        warnings.append(f"Left out, as ids of an unknown tokenizer: {listed(undecoded)}.")
    if decoded and ids_from:
        warnings.insert(0, _decoding_warning(decoded, ids_from))
    warnings += repeats.warnings()
    return TrainingText(tuple(utterances), tuple(places), files=tuple(files), warnings=tuple(warnings))


class _Repeats:
    """Manifests repeat each other, as Common Voice's `validated.tsv` holds all of `train.tsv`."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, str]] = set()  # recordings, with their texts
        self._counts: dict[str, int] = {}  # by the manifest's name

    def new_rows_of(self, read: _Read, each: _Input) -> _Read:
        """Without the rows that an earlier manifest gave with the same recording and text."""
        if not read.recordings:
            return read
        folder = each.member.request.path.absolute().parent
        paths = (name and os.path.normpath(folder / name) for name in read.recordings)
        keys = [(path, text.strip()) for path, (_, text) in zip(paths, read.texts, strict=True)]
        kept = [row for row, key in zip(read.texts, keys, strict=True) if key not in self._seen]
        self._seen.update(filter(all, keys))
        if len(kept) < len(keys):
            self._counts[each.name] = len(keys) - len(kept)
        return read._replace(texts=kept)

    def warnings(self) -> list[str]:
        if not self._counts:
            return []
        rows = counted(sum(self._counts.values()), "row")
        return [f"Counted once: {rows} of {listed(self._counts)} with the recording and text of another manifest."]


def _decoding_warning(names: list[str], ids_from: TokenizerSpec | Tokenizer) -> str:
    return (
        f"The ids in {listed(names)} were decoded with {_loaded(ids_from).name}, so they hold no letter that it lacks. "
        "Only a true transcript shows what it loses."
    )


def _ids_need_decoding(names: list[str]) -> TokenizerNeededError:
    return TokenizerNeededError(
        f"There are only ids in {listed(names)}, and a sample must be text. "
        "Decode them first, with the tokenizer that wrote them."
    )


def _read_or_decode(each: _Input, finder: Finder, ids_from: _Decoder) -> _Read:
    """The tokenizer is for bare ids alone. A dump that shows its own must not be read with another."""
    try:
        return _read(each, finder)
    except TokenizerNeededError:
        if not ids_from:
            raise
    read = _as_transcript(each.member._replace(request=replace(each.member.request, tokenizer=ids_from)), finder)
    return read._replace(read_as=f"{read.read_as}, decoded with {_loaded(ids_from).name}", is_decoded=True)


def _spoken(read: _Read) -> list[tuple[str, str]]:
    return [(place, " ".join(text.splitlines())) for place, text in read.texts if text.strip()]


def _read(each: _Input, finder: Finder) -> _Read:
    from inspector.backend.formats.registry import read_draft  # slow to import
    from inspector.backend.formats.training_labels import read_labels, refuse_list_of_recordings

    request = each.member.request
    if is_review(request.path) or finder.find(request.path).copies:
        return _as_transcript(each.member, finder)
    choice = request.choice.over(finder.choices.of(request.path))
    source = SourceFile(request.path, choice.encoding or None)
    if choice.format == "text":
        return _as_lines(source)
    if not choice.format and (labels := read_labels(source)):
        source.require_valid_text()
        if broken := next((place for place, text in labels.texts if _SURROGATE.search(text)), None):
            raise InspectorError(f"{source.name}, {broken}: the text holds half of a character. Remove it.")
        return _Read(labels.read_as, labels.texts, recordings=labels.recordings)
    if each.is_in_folder and not choice.format and _COLUMN_OF_IDS.fullmatch(source.head):
        raise _ids_need_decoding([each.name])
    if choice.format or choice.shared_format or not _may_be_prose(source):
        return _as_transcript(each.member, finder)
    try:
        draft = read_draft(source)
    except InspectorError as error:
        # A word list may have any suffix. In a folder, though, such a file may be anything.
        if isinstance(error, EncodingNeededError) or (each.is_in_folder and source.suffix != ".txt"):
            raise
        refuse_list_of_recordings(source)
        doubt = ("Some lines look as if they held times. It was read as plain text, times and all.",)
        return _as_lines(source)._replace(warnings=doubt if isinstance(error, FormatNeededError) else ())
    if draft.format != "text" or draft.speakers:
        return _as_transcript(each.member, finder)
    refuse_list_of_recordings(source)
    return _as_lines(source)


def _may_be_prose(source: SourceFile) -> bool:
    from inspector.backend.formats.registry import is_meant_for  # slow to import

    is_data = source.arrays or not source.json.is_null or _MARKUP.match(source.head)
    return not is_data and is_meant_for(source, "text")


def _as_lines(source: SourceFile) -> _Read:
    """Just as they stand, since the tabs of a pronouncing dictionary matter."""
    source.require_valid_text()
    return _Read("text", [(f"line {number}", line) for number, line in enumerate(source.lines, 1)])


def _as_transcript(member: Member, finder: Finder) -> _Read:
    review = open_member(member, finder)
    read = _from_transcript(review.transcript, review.saved.path if review.is_saved else None)
    return read._replace(warnings=tuple(review.warnings()))


def _from_transcript(transcript: Transcript, review_file: Path | None) -> _Read:
    read_as = transcript.format
    if tiers := speech_tier_names(transcript):
        read_as += f", {'tier' if len(tiers) == 1 else 'tiers'} {listed(tiers, most=len(tiers))}"
    saved = (review_file, journal_of(review_file)) if review_file else ()
    return _Read(read_as, _placed_texts(transcript), corrections=tuple(filter(Path.is_file, saved)))


def _placed_texts(transcript: Transcript) -> list[tuple[str, str]]:
    """Each segment's text, after its time or, where it has none, its number."""
    segments = transcript.segments
    times = map(segments.seconds, range(len(segments)))
    places = (clock(time[0]) if time else f"segment {number}" for number, time in enumerate(times, 1))
    return list(zip(places, segments.texts(), strict=True))
