"""A stretch of a recording as a WAV file."""

from collections.abc import Sequence
from pathlib import Path

from inspector.backend.audio.samples import BLOCK, AudioReader, Recording
from inspector.backend.base import bundled
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import is_same_file, replacing
from inspector.backend.base.folders import documents_folder
from inspector.backend.transcript.tiers import SECOND

_KEPT = {"PCM_24": "int32", "PCM_32": "int32", "FLOAT": "float32", "DOUBLE": "float64", "PCM_16": "int16"}
_MOST_WAV_BYTES = (1 << 32) - (1 << 16)


def suggested_path(source: Path, start: int, end: int) -> Path:
    folder = documents_folder() if _is_installed(source) else source.parent
    return folder / f"{source.stem}_{start / SECOND:.2f}-{end / SECOND:.2f}.wav"


def save_clip(
    recording: Recording, start: int, end: int, channel: int | None, path: Path, sources: Sequence[Path] = ()
) -> None:
    """The very samples, at their own rate and depth. Leaves either the old file or the whole new one."""
    import soundfile

    if any(is_same_file(path, source) for source in (recording.path, *sources)):
        raise InspectorError(f"{path.name} is what the clip is taken from, and is never replaced. Choose another name.")
    if _is_installed(path):
        raise InspectorError(f"{path.parent} is part of the program. Choose another place.")
    first = max(recording.frame(start), 0)
    stop = min(recording.frame(end), recording.info.frames)
    if stop <= first:
        raise InspectorError("The selection holds none of the recording. Select a stretch of the waveform.")
    try:
        with AudioReader(recording.path) as reader, replacing(path) as file:
            subtype = reader.subtype if reader.subtype in _KEPT else "PCM_16"
            channels = slice(None) if channel is None else slice(channel, channel + 1)
            count = len(range(reader.info.channels)[channels])
            width = {"PCM_16": 2, "PCM_24": 3, "DOUBLE": 8}.get(subtype, 4)
            kind = "RF64" if (stop - first) * count * width > _MOST_WAV_BYTES else "WAV"
            with soundfile.SoundFile(
                file.fileno(), "w", reader.info.rate, count, subtype, format=kind, closefd=False
            ) as out:
                for at in range(first, stop, BLOCK):
                    out.write(reader.read(at, min(at + BLOCK, stop), _KEPT.get(reader.subtype, "float32"))[:, channels])
    except (RuntimeError, AssertionError):  # soundfile asserts that all was written
        raise InspectorError(f"{path} cannot be written: the disk may be full. Choose another place.") from None


def _is_installed(path: Path) -> bool:
    return any(
        path.resolve().is_relative_to(root.resolve()) for root in (bundled.resource(), Path(__file__).parents[2])
    )
