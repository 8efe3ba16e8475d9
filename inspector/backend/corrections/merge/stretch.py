"""Merging one stretch: the segments that stand for the same speech in the base and on the two sides."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from inspector.backend.corrections.edits.structure import reach
from inspector.backend.corrections.edits.text import holding
from inspector.backend.corrections.entries import Conflict, ConflictKind, Entry, EntryWord, Status
from inspector.backend.corrections.merge.conflicts import conflict_between
from inspector.backend.corrections.merge.passages import Passage, are_same, is_timed, marks_of, speech_of
from inspector.backend.corrections.merge.speech import Part, Side, Speech, are_alike
from inspector.backend.corrections.merge.texts import merged_text
from inspector.backend.corrections.merge.units import text_of, words_of
from inspector.backend.corrections.merge.word_times import with_estimates, with_words_inside, without_stale_estimates
from inspector.backend.corrections.notes import as_notes, joined_notes
from inspector.backend.corrections.slots import segment_up_to, slot_of
from inspector.backend.transcript.build.words import join_words

T = TypeVar("T")


class Share(NamedTuple):
    """The segments of one version that a merged segment has words of."""

    passages: list[Passage]
    begun: list[Passage]  # those of them that begin in it, and so give it their notes
    first: Entry | None  # the one that begins where it begins
    last: Entry | None  # the one that ends where it ends

    @classmethod
    def whole(cls, passage: Passage) -> "Share":
        return cls([passage], [passage], passage.entry, passage.entry)


class Stretch:
    """The merge of one stretch. Where the sides clash, ours stays and there is a conflict, unless `theirs_win`."""

    def __init__(self, base: list[Passage], mine: list[Passage], theirs: list[Passage], theirs_win: bool) -> None:
        self._sides = (base, mine, theirs)
        self._theirs_win = theirs_win
        self._clashes: list[tuple[ConflictKind, str | None, dict[str, object]]] = []  # in the segment being merged
        self.conflicts: list[Conflict] = []
        self.passages = self._merged()

    def _merged(self) -> list[Passage]:
        base, mine, theirs = self._sides
        if are_same(base, theirs) or are_same(mine, theirs):
            return mine
        if are_same(base, mine) and all(each.slot is not None for each in theirs):
            return theirs
        if not mine or not theirs:
            return self._one_sided()
        is_single = len(base) == len(mine) == len(theirs) == 1 and not theirs[0].is_vouched
        if is_single and speech_of(base[0].entry) == speech_of(theirs[0].entry):
            return [self._with_marks(mine[0], [Share.whole(side[0]) for side in self._sides])]
        speech = Speech(self._sides, self._theirs_win)
        parts = speech.merged()
        if parts is not None and (self._theirs_win or not self._drops_marks(parts)):
            return self._passages(parts, speech.word_times_clash)
        their_way = self._way_of(Side.THEIRS, speech, is_single)
        self.conflicts.clear()
        my_way = self._way_of(Side.MINE, speech, is_single)
        self._note_text_conflict(my_way, their_way)
        return my_way

    def _way_of(self, side: Side, speech: Speech, is_single: bool) -> list[Passage]:
        """One side of a conflict over the text. It shows no times, so choosing it must not throw the other's away."""
        if is_single:
            return self._passages([speech.with_text_of(side)], speech.word_times_clash)
        return self._passages(speech.only(side), keeping=side)

    def _one_sided(self) -> list[Passage]:
        """A side has no segment here: one has inserted it, or one has deleted what the other has changed."""
        base, mine, theirs = self._sides
        theirs = [each._replace(entry=with_estimates(each.entry)) for each in theirs]
        if not base or are_same(base, mine):
            return theirs
        if self._theirs_win:
            return theirs if theirs or are_alike(_text(base), _text(mine)) else mine
        self._note_text_conflict(mine, theirs)
        return mine

    def _drops_marks(self, parts: list[Part]) -> bool:
        """Whether a segment would go, with all its words, to which a side has given a speaker, a mark or a note."""
        known = {marks_of(each.entry) for each in self._sides[Side.BASE]}
        for side in (Side.MINE, Side.THEIRS):
            left = {traced.segments[side] for part in parts for traced in part}
            gone = [each.entry for at, each in enumerate(self._sides[side]) if at not in left]
            if any(marks_of(entry) not in known for entry in gone):
                return True
        return False

    def _passages(
        self, parts: list[Part], word_times_clash: bool = False, keeping: Side | None = None
    ) -> list[Passage]:
        """The merged segments. With `keeping`, their speech is just that side's."""
        found = []
        by_side = [_shares(parts, side, self._sides[side]) for side in Side]
        for part, *shares in zip(parts, *by_side, strict=True):
            passage = self._spoken(part, shares, word_times_clash) if keeping is None else shares[keeping].passages[0]
            found.append(self._with_marks(passage, shares))
        return found

    def _spoken(self, part: Part, shares: list[Share], word_times_clash: bool) -> Passage:
        """A merged segment's text, words and times."""
        base, mine, theirs = shares
        units = [traced.unit for traced in part]
        words = tuple(words_of(units))
        home = (mine.passages or theirs.passages)[0]
        entry = replace(home.entry, text=text_of(units), words=words, through=_through(home, [mine, theirs]))
        if not is_timed(entry) and not _is_retimed(base, theirs):
            return Passage(with_estimates(entry), home.slot)

        is_vouched = any(each.is_vouched for each in theirs.passages)
        timed: Sequence[Entry | EntryWord] = [word for word in words if is_timed(word)] or [home.entry]
        first, first_clashes = self._edge([share.first for share in shares], "start_us", is_vouched)
        last, last_clashes = self._edge([share.last for share in shares], "end_us", is_vouched)
        start = (first or timed[0]).start_us
        end = (last or timed[-1]).end_us
        is_reversed = end < start and (start, end) != (entry.start_us, entry.end_us)
        if is_reversed:
            own = (theirs if self._theirs_win else mine).passages or [home]
            start = own[0].entry.start_us
            end = max(start, own[-1].entry.end_us)
        if (start, end) != (entry.start_us, entry.end_us):
            mover = first if start != entry.start_us else last
            entry = replace(entry, start_us=start, end_us=end, timing=mover.timing if mover else "estimated")

        my_words = [word for each in mine.passages for word in each.entry.words]
        if base.first and base.last and (start, end) == (base.first.start_us, base.last.end_us):
            entry = holding(entry, [word for word in set(words) - set(my_words) if is_timed(word)])
        else:
            entry = with_words_inside(entry)
        entry = with_estimates(without_stale_estimates(entry, my_words), my_words)
        if (first_clashes or last_clashes or is_reversed or word_times_clash) and not self._theirs_win:
            self._note_time_clash(entry, theirs)
        return Passage(entry, home.slot)

    def _edge(self, entries: list[Entry | None], edge: str, is_vouched: bool) -> tuple[Entry | None, bool]:
        """Whose start or end counts, and whether both sides have set it by hand to different times."""
        base, mine, theirs = (entry if entry and is_timed(entry) else None for entry in entries)
        if not mine or not theirs:
            return mine or theirs, False
        old = getattr(base, edge) if base else None
        if getattr(theirs, edge) in (old, getattr(mine, edge)) and not is_vouched:
            return mine, False
        if getattr(mine, edge) == old or self._theirs_win:
            return theirs, False
        if theirs.timing != "edited":
            return mine, False
        return (mine, True) if mine.timing == "edited" else (theirs, False)

    def _note_time_clash(self, entry: Entry, theirs: Share) -> None:
        start = theirs.first.start_us if theirs.first else entry.start_us
        end = max(start, theirs.last.end_us if theirs.last else entry.end_us)
        known = {word.original: word for each in theirs.passages for word in each.entry.words}
        words = tuple(word if word.original is None else known.get(word.original, word) for word in entry.words)
        if len(theirs.passages) == 1 and theirs.passages[0].entry.text == entry.text:
            words = theirs.passages[0].entry.words
        timed = with_estimates(with_words_inside(replace(entry, start_us=start, end_us=end, words=words)))
        if speech_of(timed) != speech_of(entry):
            self._clashes.append(("times", None, {"start_us": start, "end_us": end, "words": timed.words}))

    def _with_marks(self, passage: Passage, shares: list[Share]) -> Passage:
        """A merged segment with its speaker, mark, notes and author. Its clashes become conflicts."""
        _, mine, theirs = shares
        present = [bool(share.passages) for share in shares]
        speaker = self._chosen("speaker", _speakers(shares), present)
        status = self._chosen("status", [_status(share.passages) for share in shares], present)
        entry = replace(passage.entry, speaker=speaker, status=status, notes=self._notes(shares))
        author = next((each.entry.author for each in theirs.passages if each.entry.author), None)
        is_still_mine = are_same([Passage(entry)], mine.passages)
        entry = replace(entry, author=mine.passages[0].entry.author if is_still_mine else author)
        for kind, tier, fields in self._clashes:
            if tier is not None:
                fields = {"notes": as_notes(dict(entry.notes) | {tier: str(fields["note"])})}
            other = replace(entry, author=author, **fields)
            self.conflicts.append(conflict_between(kind, tier, [Passage(entry, passage.slot)], [Passage(other)]))
        self._clashes.clear()
        return Passage(entry, passage.slot)

    def _chosen(self, kind: ConflictKind, values: Sequence[T], present: list[bool]) -> T:
        base, mine, theirs = values
        if not present[Side.THEIRS] or (present[Side.MINE] and theirs in (base, mine)):
            return mine
        if not present[Side.MINE] or mine == base or self._theirs_win:
            return theirs
        self._clashes.append((kind, None, {kind: theirs}))
        return mine

    def _notes(self, shares: list[Share]) -> tuple[tuple[str, str], ...]:
        base, mine, theirs = (dict(joined_notes(each.entry.notes for each in share.begun)) for share in shares)
        if not shares[Side.MINE].passages:
            return as_notes(theirs)
        merged = dict(mine)
        for tier in sorted({*base, *theirs}) if shares[Side.THEIRS].passages else ():
            their_text = theirs.get(tier, "")
            text = merged_text(base.get(tier, ""), mine.get(tier, ""), their_text)
            if text is not None or self._theirs_win:
                merged[tier] = their_text if text is None else text
            else:
                self._clashes.append(("note", tier, {"note": their_text}))
        return as_notes(merged)

    def _note_text_conflict(self, mine: list[Passage], theirs: list[Passage]) -> None:
        author = next((each.entry.author for each in self._sides[Side.THEIRS] if each.entry.author), None)
        conflict = conflict_between("text", None, mine, theirs)
        self.conflicts.insert(0, replace(conflict, author=author))


def _shares(parts: list[Part], side: Side, passages: list[Passage]) -> list[Share]:
    """For each merged segment, its share of one version."""
    if len(parts) == len(passages) == 1 and parts[0][0].segments[side] == 0:
        return [Share.whole(passages[0])]
    used = [sorted({at for traced in part if (at := traced.segments[side]) is not None}) for part in parts]
    last_use = {at: number for number, places in enumerate(used) for at in places}
    seen: set[int] = set()
    shares = []
    for number, places in enumerate(used):
        first = passages[places[0]].entry if places and places[0] not in seen else None
        last = passages[places[-1]].entry if places and last_use[places[-1]] == number else None
        begun = [passages[at] for at in places if at not in seen]
        shares.append(Share([passages[at] for at in places], begun, first, last))
        seen.update(places)
    return shares


def _is_retimed(base: Share, theirs: Share) -> bool:
    """Whether they have given a segment other times. Those that an export made up for an untimed one do not count."""
    if not (base.first and base.last and theirs.first and theirs.last and is_timed(theirs.first)):
        return False
    return (base.first.start_us, base.last.end_us) != (theirs.first.start_us, theirs.last.end_us)


def _through(home: Passage, shares: list[Share]) -> int | None:
    """The last of the recogniser's segments that a merged one reaches into, if that is not its own."""
    if home.slot is None:
        return None
    slots = [reach(each.slot, each.entry) for share in shares for each in share.passages if each.slot is not None]
    last = segment_up_to(max(slots))
    return last if slot_of(last) > home.slot else None


def _speakers(shares: list[Share]) -> list[str | None]:
    """Each version's speaker. Of several segments that are being joined, one with a new speaker counts most."""
    named = [[each.entry.speaker for each in share.passages] for share in shares]
    return [
        next((name for name in names if name not in named[Side.BASE]), next(filter(None, names), None))
        for names in named
    ]


def _status(passages: list[Passage]) -> Status | None:
    """Doubtful if any of the segments is, and checked only if all are."""
    statuses = {each.entry.status for each in passages}
    if "doubtful" in statuses:
        return "doubtful"
    return "checked" if statuses == {"checked"} else None


def _text(passages: list[Passage]) -> str:
    return join_words(each.entry.text for each in passages)
