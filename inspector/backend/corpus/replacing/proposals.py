"""The changes that a replacement would make, for the user to choose from. Nothing here writes."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus.file_text import FileText, TierText
from inspector.backend.corpus.members import open_corpus, open_quietly
from inspector.backend.corpus.text_index import texts_of
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.replace import Substitution, replacements
from inspector.backend.corrections.tier_search import TextTier
from inspector.backend.storage.catalogue import absolute
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.transcript.search import TextQuery
from inspector.backend.transcript.tiers import rows_under


class Rule(NamedTuple):
    """What is to be replaced, by what, and where."""

    query: TextQuery
    new: str
    only_speech: bool = False
    only_recognised: bool = False  # leave the words that a person has typed

    def __str__(self) -> str:
        return f"“{self.query.text}” → “{self.new}”"


class Target(NamedTuple):
    """A transcript that a replacement may change."""

    name: str
    source: Path  # absolute
    request: OpenRequest


class Proposal(NamedTuple):
    """One change. Its segment is named by its slot, which edits elsewhere in the file do not renumber."""

    target: Target
    slot: int
    part: int  # which of the slot's segments
    tier: TextTier
    text: str  # the whole of the speech or the note
    start: int
    end: int
    new: str
    seconds: tuple[float, float] | None
    recording: str | None

    @property
    def old(self) -> str:
        return self.text[self.start : self.end]

    def substitution(self, transcript: Corrected) -> Substitution | None:
        """The change in a transcript as it is now, or None if that text has been edited since it was listed."""
        rows = transcript.rows_in(self.slot)
        if self.part >= len(rows) or self.tier.text(transcript, rows[self.part]) != self.text:
            return None
        return Substitution(rows[self.part], self.tier, self.start, self.end, self.new)


class Shown(NamedTuple):
    """The transcript that a window has open, which counts for more than what the disk holds of it."""

    target: Target
    transcript: Corrected
    warnings: Sequence[str] = ()


@dataclass
class Listing:
    """All that a replacement would do, and what it could not look at."""

    proposals: list[Proposal] = field(default_factory=list)
    kept_for_marks: int = 0  # matches that would lose a mark that the user did not type
    is_cut: bool = False
    unread: list[str] = field(default_factory=list)  # a sentence for each file
    warnings: list[str] = field(default_factory=list)  # such as that a file has other copies of its corrections


def list_replacement(
    request: OpenRequest | None,
    rules: Sequence[Rule],
    shown: Shown | None = None,
    most: int | None = None,
    *,
    quietly: bool = False,
) -> Listing:
    """The changes in the file or folder of a request, after those in the transcript that is shown."""
    if quietly:
        with progress.listening(lambda *_: None):
            return list_replacement(request, rules, shown, most)
    for rule in rules:
        if not rule.query.text.strip():
            raise InspectorError("There is no text to look for. Give the text that is to be replaced.")
        rule.query.pattern()  # a faulty one is refused before any file is read
    listing = Listing()
    for target, text in _texts(request, shown, listing):
        found = [each for rule in rules for each in _proposals(target, text, rule, listing)]
        listing.proposals += sorted(found, key=lambda each: (each.slot, each.part, each.tier.name or "", each.start))
        if most is not None and len(listing.proposals) > most:
            del listing.proposals[most:]
            listing.is_cut = True
            break
    listing.warnings = list(dict.fromkeys(listing.warnings))
    return listing


def _texts(request: OpenRequest | None, shown: Shown | None, listing: Listing) -> Iterator[tuple[Target, FileText]]:
    if shown:
        listing.warnings += (f"{shown.target.name}: {line}" for line in shown.warnings)
        yield shown.target, FileText.of(shown.transcript, scope="editable")
    if request is None:
        return
    is_folder = os.path.isdir(request.path)  # noqa: PTH112 (Path.is_dir can raise)
    for target, text in (_in_folder if is_folder else _in_file)(request, listing):
        if not shown or target.source != shown.target.source:
            yield target, text


def _in_file(request: OpenRequest, listing: Listing) -> Iterator[tuple[Target, FileText]]:
    review = open_quietly(request)
    listing.warnings += review.warnings()
    yield Target(request.path.name, absolute(review.source), request), FileText.of(review.transcript, scope="editable")


def _in_folder(request: OpenRequest, listing: Listing) -> Iterator[tuple[Target, FileText]]:
    members = open_corpus(replace(request, choice=request.choice.for_many())).members
    unread: dict[str, str] = {}
    for place, text in texts_of(members, "Looking for what to replace", unread):
        name = members[place].group.name
        listing.warnings += (f"{name}: {line}" for line in text.warnings)
        yield Target(name, absolute(Path(os.fsdecode(text.source))), members[place].request), text
    listing.unread += (f"{name}: {cause}" for name, cause in unread.items())


def _proposals(target: Target, text: FileText, rule: Rule, listing: Listing) -> Iterator[Proposal]:
    replacements_in = cache(partial(replacements, query=rule.query, template=rule.new))
    for tier, row, start, end in text.find(rule.query, "speech" if rule.only_speech else "editable"):
        whole = tier.text(row)
        new = replacements_in(whole).get((start, end))
        if new is None:
            listing.kept_for_marks += 1
            continue
        words = text.words_at(tier, row, start, end)
        is_recognised = bool(words) and not text.words.is_typed[words].any()
        if new == whole[start:end] or (rule.only_recognised and not is_recognised):
            continue
        slot = int(text.segments.slot[row])
        part = row - rows_under(text.segments.slot, slot, slot).start
        seconds = _seconds(text, tier, row, words)
        yield Proposal(target, slot, part, tier.tier, whole, start, end, new, seconds, text.recording(row))


def _seconds(text: FileText, tier: TierText, row: int, words: list[int]) -> tuple[float, float] | None:
    """The stretch of these words or, if there are none, of their row."""
    if not words:
        return tier.clock.seconds(row)
    first = text.words.clock.seconds(words[0])
    last = text.words.clock.seconds(words[-1])
    return (first[0], last[1]) if first and last else None
