"""What the name of a sound or video file says."""

from pathlib import Path

_SOUND = (
    ".wav", ".flac", ".aiff", ".aif", ".w64", ".rf64", ".bwf", ".caf", ".au", ".sph",
    ".opus", ".ogg", ".oga", ".mp3", ".m4a", ".aac", ".wma", ".amr",
)  # fmt: skip
_VIDEO = (".3gp", ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".mts")
SUFFIXES = (*_SOUND, *_VIDEO)  # best first: of one recording in several formats, the lossless one is used


def is_recording(path: Path) -> bool:
    """Going by its name alone."""
    return path.suffix.lower() in SUFFIXES


def is_video(path: Path) -> bool:
    """Going by its name alone."""
    return path.suffix.lower() in _VIDEO


def rank(path: Path) -> int:
    """A number that is lower for a better format to listen to."""
    return SUFFIXES.index(path.suffix.lower()) if is_recording(path) else len(SUFFIXES)
