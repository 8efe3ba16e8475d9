"""The changes that a replacement would make, for the user to choose from. Nothing here writes."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus.members import open_corpus, read_all
from inspector.backend.corrections import tier_search
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.replace import Substitution, substitutions
from inspector.backend.corrections.tier_search import SPEECH, TextTier
from inspector.backend.storage.catalogue import absolute
from inspector.backend.storage.open_review import OpenRequest, open_review
from inspector.backend.transcript.search import TextQuery
from inspector.backend.transcript.selection import WORDS, tier_of
from inspector.backend.transcript.tiers import NO_ROW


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
    for target, transcript in _transcripts(request, shown, listing):
        found = [each for rule in rules for each in _substitutions(transcript, rule, listing)]
        found.sort(key=lambda each: (each.row, each.tier.name or "", each.start))
        listing.proposals += (_proposal(target, transcript, each) for each in found)
        if most is not None and len(listing.proposals) > most:
            del listing.proposals[most:]
            listing.is_cut = True
            break
    listing.warnings = list(dict.fromkeys(listing.warnings))
    return listing


def _transcripts(
    request: OpenRequest | None, shown: Shown | None, listing: Listing
) -> Iterator[tuple[Target, Corrected]]:
    if shown:
        listing.warnings += (f"{shown.target.name}: {line}" for line in shown.warnings)
        yield shown.target, shown.transcript
    if request is None:
        return
    is_folder = os.path.isdir(request.path)  # noqa: PTH112 (Path.is_dir can raise)
    for target, transcript in (_in_folder if is_folder else _in_file)(request, listing):
        if not shown or target.source != shown.target.source:
            yield target, transcript


def _in_file(request: OpenRequest, listing: Listing) -> Iterator[tuple[Target, Corrected]]:
    review = open_review(request)
    if review.standing.problems and not review.is_saved:  # the recogniser's text must not pass for the corrected one
        raise InspectorError(" ".join(review.standing.problems))
    listing.warnings += review.warnings()
    yield Target(request.path.name, absolute(review.source), request), review.transcript


def _in_folder(request: OpenRequest, listing: Listing) -> Iterator[tuple[Target, Corrected]]:
    corpus = open_corpus(replace(request, choice=request.choice.for_many()))
    unread: list[str] = []
    told: dict[str, list[str]] = {}
    for place, transcript in read_all(corpus, "Looking for what to replace", unread, told):
        member = corpus.members[place]
        name = member.group.name
        listing.warnings += (f"{name}: {line}" for line in told.get(name, ()))
        yield Target(name, absolute(transcript.source.path), member.request), transcript
    listing.unread += (f"{name}: {line}" for name in unread for line in told[name])


def _substitutions(transcript: Corrected, rule: Rule, listing: Listing) -> list[Substitution]:
    tiers = [SPEECH] if rule.only_speech else tier_search.editable_tiers(transcript)
    hits = tier_search.find_in_tiers(tier_search.texts_of(transcript, tiers), rule.query)
    if not len(hits):
        return []
    found = substitutions(transcript, hits, rule.query, rule.new, tiers)
    listing.kept_for_marks += len(hits) - len(found)
    found = [each for each in found if each.tier.text(transcript, each.row)[each.start : each.end] != each.new]
    return [each for each in found if _is_recognised(transcript, each)] if rule.only_recognised else found


def _is_recognised(transcript: Corrected, found: Substitution) -> bool:
    item = found.tier.selection(transcript, found.row, found.start, found.end)
    return item.tier == WORDS and NO_ROW not in transcript.words.row_id[item.first : item.last + 1]


def _proposal(target: Target, transcript: Corrected, found: Substitution) -> Proposal:
    row, tier, start, end, new = found
    slot = transcript.slot(row)
    item = tier.selection(transcript, row, start, end)
    first = tier_of(transcript, item.tier).seconds(item.first)
    last = tier_of(transcript, item.tier).seconds(item.last)
    seconds = (first[0], last[1]) if first and last else None
    part = row - transcript.rows_in(slot).start
    text = tier.text(transcript, row)
    return Proposal(target, slot, part, tier, text, start, end, new, seconds, transcript.recording(row))
