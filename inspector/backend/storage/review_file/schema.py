"""What a review file and its journal hold. docs/review-file.md describes both."""

import os
from pathlib import Path

import msgspec
from msgspec import Struct

from inspector.backend.corrections.entries import Change, Corrections, Dismissal, Entries, Record, Row, Text, slot_of
from inspector.backend.storage.review_file.original_columns import by_lines

FORMAT = "token-inspector-review"
VERSION = 1
SUFFIX = ".review.json"


class Version(Struct):
    """Read first, since a later version may lay the rest out differently."""

    format: str
    version: int


class Origin(Struct, frozen=True, omit_defaults=True):
    """The recogniser's file."""

    path: str  # from the review file's folder
    sha256: str
    tier: str | tuple[str, ...] | None = None  # of a TextGrid or EAF, where the user chose
    encoding: str | None = None


class Correction(Record, frozen=True, kw_only=True):
    segment: Row | None = None  # the recogniser's segment that is replaced,
    before: Row | None = None  # or the one before which something is inserted
    becomes: Entries | None  # null, in a journal, takes a correction back

    def __post_init__(self) -> None:
        if (self.segment is None) == (self.before is None):
            raise ValueError("a correction needs either `segment` or `before`")


class Update(Record, frozen=True, kw_only=True):
    """A line of the journal."""

    corrections: list[Correction] = msgspec.field(default_factory=list)
    tiers: tuple[Text, ...] | None = None
    dismissed: tuple[Dismissal, ...] | None = None

    @classmethod
    def of(cls, change: Change) -> "Update":
        corrections = [
            Correction(segment=slot // 2, becomes=entries)
            if slot % 2
            else Correction(before=slot // 2, becomes=entries)
            for slot, entries in sorted(change.slots.items())
        ]
        return cls(corrections=corrections, tiers=change.tiers, dismissed=change.dismissed)

    def change(self) -> Change:
        slots = {
            2 * (each.before or 0) if each.segment is None else slot_of(each.segment): each.becomes
            for each in self.corrections
        }
        return Change(slots, self.tiers, self.dismissed)


class Contents(Version):
    stamp: str  # new at each writing
    source: Origin
    audio: str | None
    tiers: tuple[Text, ...]
    dismissed: tuple[Dismissal, ...]
    corrections: list[Correction]
    original: msgspec.Raw


class JournalHead(Version):
    extends: str  # the stamp of the review file or, before there is one, the shape of the original
    stamp: str  # what the review file will have once this journal is folded into it


def review_bytes(stamp: str, source: Origin, audio: str | None, corrections: Corrections, original: bytes) -> bytes:
    lines = (b"\n  " + msgspec.json.encode(each) for each in Update.of(corrections.as_change()).corrections)
    members = {
        "format": FORMAT,
        "version": VERSION,
        "stamp": stamp,
        "source": source,
        "audio": audio,
        "tiers": corrections.tiers,
        "dismissed": corrections.dismissed,
        "corrections": msgspec.Raw(b"[" + b",".join(lines) + b"\n ]"),
    }
    return b"".join([bytes(by_lines(members, 0)).removesuffix(b"\n}"), b',\n "original": ', original, b"\n}\n"])


def is_review_name(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIX)


def journal_of(review: Path) -> Path:
    return review.with_suffix(".journal")


def link_to(target: Path, folder: Path) -> str:
    """Relative, so that a folder can be moved or sent to a colleague."""
    try:
        link = Path(os.path.relpath(target, folder)).as_posix()
    except ValueError:  # on another drive
        link = target.absolute().as_posix()
    return link.encode(errors="replace").decode()


def followed(link: str, folder: Path) -> Path:
    """A stranger's file must not make us contact another computer, as a UNC path would."""
    link = link.replace("\\", "/") if os.name == "nt" else link
    return Path(os.path.normpath(folder / (link.rpartition("/")[2] if link.startswith("//") else link)))
