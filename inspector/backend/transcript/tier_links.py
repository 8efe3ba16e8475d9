"""How the tiers of a TextGrid or EAF relate to the segments: where each came from, and which tiers are its notes.

Reading takes the notes and marks from these links, and exporting writes them back along the same ones.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, get_args

from inspector.backend.text.wording import shortened
from inspector.backend.transcript import tier_names
from inspector.backend.transcript.model import Remark, Status, Transcript
from inspector.backend.transcript.tier_names import STATUS
from inspector.backend.transcript.tiers import SECOND, NamedTier

Span = tuple[int, int]
MARKS: dict[str, Status] = {mark: mark for mark in get_args(Status)}
_SAME_TIME = SECOND // 1000
_MOST_AT_ONCE = 20  # annotations with equal times that are compared, so that an untimed file stays quick


class Home(NamedTuple):
    """The annotation or interval that a segment was read from."""

    place: int  # of its tier, among the transcript's
    row: int


class NoteTier(NamedTuple):
    """A tier that has at most one text for each segment."""

    place: int
    name: str  # without the speaker; STATUS for the marks
    speech: int | None  # the place of the speech tier that it is about, or None if it is about them all
    rows: dict[int, int]  # its row for each segment that has one


class TierLinks:
    """The links between an uncorrected transcript's segments and its tiers. A tier is given by its place."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._tiers = transcript.tiers
        self._spans = transcript.segments.spans()
        self._places = {tier.name: place for place, tier in enumerate(self._tiers)}
        self._parents = {tier.info.parent for tier in self._tiers}
        self._speaker_suffixes = {tier.name.partition("@")[2] for tier in self._tiers if tier.info.relation == "root"}
        self._suffix_uses = Counter(tier.name.partition("@")[2] for tier in self._tiers)
        self.warnings: list[str] = []
        self.word_tiers = self._find_word_tiers()  # the speech tiers whose items are words, and not segments
        self.homes = self._find_homes()  # a segment that was cut from a tier of words has none
        self.segments_in = self._segments_by_tier()  # for each speech tier
        self._by_label = self._speech_by_label()
        self._by_anchor = {self._anchor(place): place for place in reversed(self.segments_in)}
        self._timetables: dict[int | None, list[tuple[Span, int]]] = {}
        self.note_tiers = self._find_note_tiers()

    def _find_word_tiers(self) -> set[int]:
        """They are told by their times, since a review file may hold a tier `word` that was read as segments."""
        speech = {place: tier for place, tier in enumerate(self._tiers) if tier.is_speech}
        found = {place for place, tier in speech.items() if tier_names.is_words(tier.name)}
        if unnamed := [place for place, tier in speech.items() if not tier_names.speech_name(tier.name)]:
            at_segments = set(self._spans)
            at_words = set(self._transcript.words.spans())
            for place in unnamed:
                spans = set(speech[place].spans())
                if len(spans & at_words) > len(spans & at_segments):
                    found.add(place)
        return found

    def _find_homes(self) -> dict[int, Home]:
        free: dict[Span, list[Home]] = {}
        for place, tier in enumerate(self._tiers):
            if tier.is_speech and place not in self.word_tiers:
                for row, span in enumerate(tier.spans()):
                    if tier.text(row).strip():
                        free.setdefault(span, []).append(Home(place, row))
        homes = {}
        for segment, span in enumerate(self._spans):
            if candidates := free.get(span):
                homes[segment] = candidates.pop(self._likeliest(segment, candidates))
        return homes

    def _likeliest(self, segment: int, candidates: list[Home]) -> int:
        """Which of the annotations at a segment's time is its own: by speaker, then by text."""
        if len(candidates) == 1:
            return 0
        speaker = self._transcript.speaker(segment)
        text = self._transcript.segments.text(segment)
        best = 0
        best_fit = (False, False)
        for at, (place, row) in enumerate(candidates[:_MOST_AT_ONCE]):
            tier = self._tiers[place]
            fit = (speaker in _labels(tier), tier.text(row).strip() == text)
            if fit > best_fit:
                best = at
                best_fit = fit
        return best

    def _segments_by_tier(self) -> dict[int, list[int]]:
        words_by_speaker = self.words_by_speaker()
        overlapping = self._cut_from_further_tiers()
        found: dict[int, list[int]] = {}
        for segment, home in self.homes.items():
            found.setdefault(home.place, []).append(segment)
        for segment in range(len(self._spans)):
            if segment not in self.homes:
                place = overlapping.get(segment, words_by_speaker.get(self._transcript.speaker(segment)))
                if place is not None:
                    found.setdefault(place, []).append(segment)
        return found

    def _cut_from_further_tiers(self) -> dict[int, int]:
        """For a segment that overlaps its speaker's own speech, the further tier of words that it was cut from."""
        places = [place for place in self.word_tiers if tier_names.split_owner(self._tiers[place].name)[1]]
        words = self._transcript.words
        found = {}
        for place in places:
            tier = self._tiers[place]
            items = set(zip(tier.spans(), tier.texts(), strict=True))
            for item, segment in zip(zip(words.spans(), words.texts(), strict=True), words.segment, strict=True):
                if item in items:
                    found[int(segment)] = place
        return found

    def words_by_speaker(self) -> dict[str | None, int]:
        """The tier of words for each name that its speaker may have been given."""
        found: dict[str | None, int] = {}
        for place in sorted(self.word_tiers):
            tier = self._tiers[place]
            for label in [tier.speaker, *_labels(tier)]:
                found.setdefault(tier_names.split_owner(label or "")[0], place)
        if len(self.word_tiers) == 1:
            found |= dict.fromkeys(self._transcript.speakers, min(self.word_tiers))
        return found

    def _speech_by_label(self) -> dict[str, int]:
        """The speech tier that each way of naming a speaker stands for. A tier's own owner comes before the rest."""
        found: dict[str, int] = {}
        for place in self.segments_in:
            found.setdefault(_labels(self._tiers[place])[0], place)
        for place, segments in self.segments_in.items():
            for label in filter(None, [*_labels(self._tiers[place]), self._transcript.speaker(segments[0])]):
                found.setdefault(label, place)
        return found

    def _lineage(self, place: int) -> list[int]:
        """A tier and those that it is associated with one to one, up to the first that has items of its own."""
        found = [place]
        seen = {place}
        while (info := self._tiers[found[-1]].info).relation == "associated":
            parent = self._places.get(info.parent or "")
            if parent is None or parent in seen:
                break
            found.append(parent)
            seen.add(parent)
        return found

    def _anchor(self, speech: int) -> int:
        """The tier whose annotations give a speech tier's segments their times. For words, that is one above."""
        anchor = self._lineage(speech)[-1]
        parent = self._places.get(self._tiers[anchor].info.parent or "")
        if speech in self.word_tiers and parent is not None and not self._tiers[parent].is_speech:
            return self._lineage(parent)[-1]
        return anchor

    def frame_of(self, speech: int) -> int | None:
        """The tier that a tier of words cuts up, if its segments are that tier's annotations."""
        anchor = self._anchor(speech)
        if speech not in self.word_tiers or anchor in self._lineage(speech):
            return None
        frame = self._tiers[anchor]
        spans = {self._spans[segment] for segment in self.segments_in.get(speech, ())}
        return anchor if spans <= set(frame.spans()) and has_distinct_times(frame) else None

    def _find_note_tiers(self) -> list[NoteTier]:
        found = []
        noted: dict[str, set[int | None]] = {}  # the speech tiers that each name is taken for
        for note in self._candidates():
            tier = self._tiers[note.place]
            for name in (" ".join(note.name.split()), " ".join(tier.name.split())):
                taken = noted.setdefault(name, set())
                if name and note.speech not in taken:
                    if name != STATUS or self._holds_marks(tier):
                        taken.add(note.speech)
                        found.append(note._replace(name=name))
                    break
        return found

    def _candidates(self) -> Iterator[NoteTier]:
        for place, tier in enumerate(self._tiers):
            if tier.is_speech or tier.points or tier_names.speech_name(tier.name):
                continue
            if tier_names.is_superseded(tier.name) or tier_names.is_word_times(tier.name):
                continue
            if tier.info.relation == "associated":
                note = self._associated(place)
            elif tier.info.relation == "root" and tier.name not in self._parents:
                note = self._matching(place)
            else:
                note = None
            if note:
                yield note

    def _associated(self, place: int) -> NoteTier | None:
        """A tier that ELAN ties one to one to a speech tier, or to the tier of ids that the speech hangs under."""
        tier = self._tiers[place]
        speech = self._by_anchor.get(self._lineage(place)[-1])
        if speech is None or place in self._lineage(speech) or not has_distinct_times(self._tiers[speech]):
            return None
        if speech in self.word_tiers and self.frame_of(speech) is None:
            return None
        segments = dict(self._timetable(speech))
        rows = {segments[span]: row for row, span in enumerate(tier.spans()) if span in segments}
        for label, rest in tier_names.speaker_splits(tier.name):
            if self._by_label.get(label) == speech or label == tier.speaker:
                return NoteTier(place, rest, speech, rows)
        name, _, suffix = tier.name.partition("@")
        # Under a tier of ours, an @ may be part of a name that the user chose.
        if tier_names.speech_name(self._tiers[speech].name) and suffix not in self._speaker_suffixes:
            name = tier.name
        return NoteTier(place, name, speech, rows)

    def _matching(self, place: int) -> NoteTier | None:
        """An independent tier, each of whose texts has the times of a segment."""
        tier = self._tiers[place]
        name, speech = self._name_and_speech(tier)
        is_ours = speech is not None and tier_names.speech_name(self._tiers[speech].name) is not None
        if is_ours and (tier_names.is_about_words(name) or name == "deleted"):
            return None
        rows = self._rows_at_segments(tier, speech, loosely=is_ours)
        if rows is None and is_ours and name == STATUS:
            self.warnings.append(f"The marks in “{tier.name}” were not read, because some do not lie at a segment.")
        if rows is None and speech is not None and name == tier.name:
            speech = None
            rows = self._rows_at_segments(tier, None, loosely=False)
        if rows and self._is_earlier_speech(tier, rows):
            return None
        if rows or (rows is not None and is_ours):  # someone else's empty tier could be meant for anything
            return NoteTier(place, name, speech, rows)
        return None

    def _is_earlier_speech(self, tier: NamedTier, rows: dict[int, int]) -> bool:
        """Whether an independent tier is the file's own speech, beside which an export has put the corrected speech."""
        names = (tier_names.speech_name(self._tiers[place].name) for place in self.segments_in)
        owners = [name.owner for name in names if name]
        is_flat = self._parents == {None}  # as a TextGrid is. In an EAF, our notes depend on their speech.
        if not owners or (is_flat and any(tier_names.role_in(tier.name, owner) for owner in owners if owner)):
            return False
        # With no speaker, our notes have no mark in their name. But they lie just at the segments.
        spans = tier.spans()
        is_in_step = all(_same(spans[row], self._spans[segment]) for segment, row in rows.items())
        is_whole = len(rows) == len(self._spans) or tier.name == "original"
        if is_flat and "" in owners and is_in_step and is_whole:
            return False
        return self._count_repeats(tier, rows) >= len(rows) / 2

    def _count_repeats(self, tier: NamedTier, rows: dict[int, int]) -> int:
        """How many of a tier's texts are those of their segments."""
        text = self._transcript.segments.text
        return sum(tier.text(row).strip() == text(segment) for segment, row in rows.items())

    def _name_and_speech(self, tier: NamedTier) -> tuple[str, int | None]:
        """An independent tier's name without its speaker, and the speech tier that it seems to be about."""
        for label, rest in tier_names.speaker_splits(tier.name):
            if label in self._by_label:
                return rest, self._by_label[label]
        if tier.speaker in self._by_label:
            return tier.name, self._by_label[tier.speaker]
        role, _, suffix = tier.name.partition("@")
        if role and suffix and self._suffix_uses[suffix] > 1 and (speech := self._speech_at(tier)) is not None:
            return role, speech  # a speaker's code, which the corrected speech no longer has in its name
        if not len(tier) and tier_names.role_in(tier.name, "") is None:
            return tier.name, None  # that of a speaker who has no speech left
        if len(self.segments_in) == 1:
            speech = next(iter(self.segments_in))
            return self._without_lost_speaker(tier.name, speech), speech
        return tier.name, self._by_label.get("")

    def _speech_at(self, tier: NamedTier) -> int | None:
        """The one speech tier at whose segments all of a tier's texts lie."""
        rows = self._rows_at_segments(tier, None, loosely=True) or {}
        places = {self.homes[segment].place for segment in rows if segment in self.homes}
        return places.pop() if len(places) == 1 else None

    def _without_lost_speaker(self, name: str, speech: int) -> str:
        """`ft` for `Ana - ft`, where only `Ana - status` shows who speaks. A TextGrid has no place for participants."""
        owner, _, role = name.rpartition(" - ")
        is_anonymous = self._transcript.speaker(self.segments_in[speech][0]) is None
        has_marks = tier_names.tier_name(owner, STATUS) in self._places
        return role if is_anonymous and has_marks else name

    def _rows_at_segments(self, tier: NamedTier, speech: int | None, loosely: bool) -> dict[int, int] | None:
        """The tier's row for each segment, or None if it has a text that lies at none.

        `loosely` allows for a boundary that was dragged on one tier and not on the other, as happens in Praat.
        """
        timetable = self._timetable(speech)
        fits = _mostly_same if loosely else _same
        rows: dict[int, int] = {}
        for row in range(len(tier)):
            if not tier.text(row).strip():
                continue
            span = int(tier.start[row]), int(tier.end[row])
            at = bisect_left(timetable, (span, 0))
            near = timetable[at : at + 2] + timetable[max(at - 1, 0) : at]
            segment = next((each for other, each in near if each not in rows and fits(span, other)), None)
            if segment is None:
                return None
            rows[segment] = row
        return rows

    def _timetable(self, speech: int | None) -> list[tuple[Span, int]]:
        """The segments of one speech tier, or of all, in the order of their times."""
        if speech not in self._timetables:
            segments = range(len(self._spans)) if speech is None else self.segments_in[speech]
            self._timetables[speech] = sorted((self._spans[segment], segment) for segment in segments)
        return self._timetables[speech]

    def _holds_marks(self, tier: NamedTier) -> bool:
        texts = [text.strip() for text in tier.labels if text.strip()]
        others = [text for text in texts if text.lower() not in MARKS]
        if 0 < len(others) < len(texts):
            self.warnings.append(
                f"The marks in “{tier.name}” were not read, because “{shortened(others[0])}” is neither “checked” nor "
                "“doubtful”."
            )
        return not others


def with_remarks(transcript: Transcript) -> Transcript:
    """A transcript that was just read from a TextGrid or EAF, with the notes and marks that its tiers hold."""
    if all(tier.is_speech for tier in transcript.tiers):
        return transcript
    links = TierLinks(transcript)
    texts: dict[int, dict[str, str]] = {}
    for note in links.note_tiers:
        for segment, row in note.rows.items():
            if text := transcript.tiers[note.place].text(row).strip():
                texts.setdefault(segment, {})[note.name] = text
    remarks = {}
    for segment, notes in sorted(texts.items()):
        status = MARKS.get(notes.pop(STATUS, "").lower())
        remarks[segment] = Remark.of(status, notes)
    names = dict.fromkeys(note.name for note in links.note_tiers if note.name != STATUS)
    warnings = [*transcript.warnings, *links.warnings]
    return replace(transcript, remarks=remarks, source_note_tiers=tuple(names), warnings=warnings)


def read_as_remarks(transcript: Transcript) -> set[int]:
    """The places of the tiers of which every text is a segment's note or mark."""
    if not transcript.remarks:
        return set()
    found = set()
    for note in TierLinks(transcript).note_tiers:
        texts = transcript.tiers[note.place].texts()
        if {row for row, text in enumerate(texts) if text.strip()} <= set(note.rows.values()):
            found.add(note.place)
    return found


def has_distinct_times(tier: NamedTier) -> bool:
    """Whether times alone tell a tier's items apart, as they do unless the file is untimed or faulty."""
    return len(set(tier.spans())) == len(tier)


def _labels(speech: NamedTier) -> list[str]:
    """What other tiers' names may call a speech tier's speaker, the likeliest first."""
    if ours := tier_names.speech_name(speech.name):
        labels = [ours.owner, speech.speaker]
        return [label for label in labels if label is not None]
    labels = [speech.speaker, speech.name.partition("@")[2], speech.name.rpartition(" - ")[0]]
    return [speech.name, *filter(None, labels)]


def _same(first: Span, second: Span) -> bool:
    return abs(first[0] - second[0]) <= _SAME_TIME and abs(first[1] - second[1]) <= _SAME_TIME


def _mostly_same(first: Span, second: Span) -> bool:
    shared = min(first[1], second[1]) - max(first[0], second[0])
    whole = max(first[1], second[1]) - min(first[0], second[0])
    return first == second or 2 * shared > whole
