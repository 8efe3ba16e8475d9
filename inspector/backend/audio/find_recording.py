"""Which recording belongs to a transcript."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import name_key
from inspector.backend.base.media_files import is_recording, is_video, rank
from inspector.backend.formats.exchange.eaf import Eaf, MediaLink, clock_origin_us, media_links
from inspector.backend.text.wording import listed
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW


class Video(NamedTuple):
    """A file that may have a picture, placed on the transcript's clock."""

    path: Path
    origin_us: int  # the time in the file at which that clock starts
    counts_from_sound: bool  # that time is counted from the first sample of its sound, and not as a video player does


def find_recording(transcript: Transcript, recording: str | None = None, chosen: Path | None = None) -> Path | None:
    """`recording` picks one of several that a file covers, and `chosen` is what the user answered last time."""
    return next((path for path in _candidates(transcript, recording, chosen) if path and _exists(path)), None)


def origin_us(transcript: Transcript, path: Path) -> int:
    """The time in this recording at which the transcript's clock starts.

    An EAF's times are read on the clock of one of its media, so only another can differ."""
    document = transcript.source_document
    if not isinstance(document, Eaf):
        return 0
    for link in media_links(document):
        if name_key(path.name) in (name_key(_last_part(each)) for each in link.paths):
            return link.origin_us - clock_origin_us(document)
    return 0


def find_video(transcript: Transcript, sound: Path) -> Video | None:
    """The video that goes with the recording in use: itself, one that the transcript links, or one with its name."""
    sound_origin = origin_us(transcript, sound)
    if is_video(sound):
        return Video(sound, sound_origin, True)
    folder = transcript.path.absolute().parent
    near = [path for each in dict.fromkeys([sound.parent, folder]) for path in _recordings_in(each) if is_video(path)]
    links = _links(transcript) if len(transcript.recordings) <= 1 else []
    for link in links:
        named = [_resolved(folder, path) for path in link.paths]
        named += [_named(near, _last_part(path)) for path in link.paths if is_video(Path(path))]
        if path := next((path for path in named if path and is_video(path) and _exists(path)), None):
            origin = _origin_of_link(transcript, link)
            # Origins differ where someone lined the two up in ELAN. Otherwise the sound was taken from the video.
            return Video(path, origin, origin == sound_origin)
    path = _named(near, sound.name)
    return Video(path, sound_origin, True) if path else None


def _origin_of_link(transcript: Transcript, link: MediaLink) -> int:
    document = transcript.source_document
    return link.origin_us - clock_origin_us(document) if isinstance(document, Eaf) else 0


def recording_named(transcript: Transcript, audio: Path) -> int:
    """The number of the transcript's recording that this file is."""
    names = transcript.recordings
    if len(names) <= 1:
        return 0 if names else NO_ROW
    for number, name in enumerate(names):
        file_name = name_key(_last_part(name))
        stem = os.path.splitext(file_name)[0]  # noqa: PTH122 (the name need not be a path)
        if name_key(audio.stem) in (file_name, stem):
            return number
    raise InspectorError(
        f"{transcript.path.name} covers several recordings, and {audio.name} has the name of none: {listed(names)}. "
        "Give it the name of its recording."
    )


def _candidates(transcript: Transcript, recording: str | None, chosen: Path | None) -> Iterator[Path | None]:
    folder = transcript.path.absolute().parent
    is_one = len(transcript.recordings) <= 1
    if is_one:
        recording = recording or next(iter(transcript.recordings), None)
    if transcript.audio and (is_one or (recording and _named([transcript.audio], _last_part(recording)))):
        yield transcript.audio
    yield chosen
    links = _links(transcript)
    # Sound before video, which has to be decoded first.
    for link in sorted(links, key=lambda each: each.rank):
        yield from (_resolved(folder, path) for path in link.paths)
    beside = _recordings_in(folder)
    yield from (_named(beside, _last_part(path)) for link in links for path in link.paths)
    if recording:
        yield _resolved(folder, recording)
        yield _named(beside, _last_part(recording))
    if is_one:
        name = transcript.path.name
        while name := name.rpartition(".")[0]:
            yield _named(beside, name)
        if len({name_key(path.stem) for path in beside}) == 1:
            yield beside[0]


def _links(transcript: Transcript) -> list[MediaLink]:
    document = transcript.source_document
    if isinstance(document, Eaf):
        return media_links(document)
    return [MediaLink([path], 0) for path in transcript.named_media]


def _resolved(folder: Path, named: str) -> Path | None:
    """A file from a stranger must not make us contact another computer, as a UNC path would."""
    named = named.replace("\\", "/")
    return Path(os.path.normpath(folder / named)) if is_recording(Path(named)) and named[:2] != "//" else None


def _named(recordings: list[Path], name: str) -> Path | None:
    """The one with this very name, or else the same recording in another format."""
    stem = Path(name).stem if is_recording(Path(name)) else name
    exact = (path for path in recordings if name_key(path.name) == name_key(name))
    return next(exact, None) or next((path for path in recordings if name_key(path.stem) == name_key(stem)), None)


def _recordings_in(folder: Path) -> list[Path]:
    try:
        found = [path for path in folder.iterdir() if is_recording(path) and not path.name.startswith(".")]
    except OSError:
        return []
    return sorted(found, key=lambda path: (rank(path), path.name))


def _exists(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _last_part(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]
