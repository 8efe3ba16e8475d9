"""The corrected segments and words, planned into speech tiers in one of three ways."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from inspector.backend.export.in_place.plan import Annotation, Plan, PlannedTier, Stretches
from inspector.backend.export.repair import RepairedRows, SpeakerTrack
from inspector.backend.transcript import tier_names
from inspector.backend.transcript.build.byte_alignment import without_markers
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.pause_labels import is_pause
from inspector.backend.transcript.tier_links import Span, TierLinks
from inspector.backend.transcript.tiers import NO_ROW, TierInfo


class Placed(NamedTuple):
    """A corrected segment, as it stands on its tier."""

    row: int
    span: Span
    continues: int | None  # the source's segment, for the first of those that it became


class Speech(NamedTuple):
    """A tier of speech once it is planned, as the tiers of notes need to know it."""

    tier: PlannedTier
    speaker: str | None
    segments: list[Placed]
    follows: int | None  # the place of the source's speech tier whose tiers of notes it takes over
    has_notes: frozenset[str] = frozenset()  # the names of the notes that were planned with it


class SpeechPlanner:
    """Puts one transcript's speech into a plan."""

    def __init__(self, plan: Plan, transcript: Transcript, links: TierLinks) -> None:
        self._plan = plan
        self._transcript = transcript
        self._source = transcript.original
        self._links = links

    @cached_property
    def _spoken(self) -> set[Span]:
        """The times of the source's segments and words. A label there is no pause, whatever it looks like."""
        return {*self._source.segments.spans(), *self._source.words.spans()}

    def retype(self) -> list[Speech] | None:
        """Change only texts, or give None if they do not fit. The segments must be the source's."""
        spelt_in = {place: list(segments) for place, segments in self._links.segments_in.items()}
        word_tiers = self._links.words_by_speaker()
        for segment in self._links.homes:
            if (place := word_tiers.get(self._source.speaker(segment))) is not None:
                spelt_in.setdefault(place, []).append(segment)
        for place, segments in spelt_in.items():
            tier = self._plan.own[place]
            changed = self._retyped_rows(place, segments)
            if changed is None:
                return None
            if changed:
                items = tier.source_items()
                tier.put(item._replace(text=changed.get(row, item.text)) for row, item in enumerate(items))
        spans = self._source.segments.spans()
        found = []
        for place, segments in self._links.segments_in.items():
            placed = [Placed(segment, spans[segment], segment) for segment in segments]
            found.append(Speech(self._plan.own[place], self._source.speaker(segments[0]), placed, place))
        return found

    def _retyped_rows(self, place: int, segments: list[int]) -> dict[int, str] | None:
        """A tier's new texts by their row. A tier of words can take only a word for a word."""
        text = self._transcript.segments.text
        changed = [segment for segment in segments if text(segment) != self._source.segments.text(segment)]
        if place not in self._links.word_tiers:
            return {self._links.homes[segment].row: text(segment) for segment in changed}
        tier = self._source.tiers[place]
        rows = {span: row for row, span in enumerate(tier.spans())}
        words = self._source.words
        found = {}
        for segment in changed:
            before = self._source.words_of(segment)
            after = self._transcript.words_of(segment)
            if len(before) != len(after):
                return None
            for old, new in zip(before, after, strict=True):
                row = rows.get((int(words.start[old]), int(words.end[old])))
                is_moved = self._transcript.words.seconds(new) != words.seconds(old)
                if row is None or is_moved:
                    return None
                if self._transcript.words.text(new) != words.text(old):
                    found[row] = self._transcript.words.text(new)
        return found

    def rewrite(self, tracks: list[SpeakerTrack], resolution: int) -> list[Speech]:
        """Bring the speech tiers of one of our own exports up to date, with their words, tokens and confidence."""
        has_words = any(tier.is_speech and tier_names.is_words(tier.name) for tier in self._source.tiers)
        places = self._predecessors(tracks)
        found = []
        for track, place in zip(tracks, places, strict=True):
            if place is None:
                found.append(self._add(track, None, has_words))
            else:
                self._rename_after_speaker(place, track)
                found.append(self._fill(place, track, resolution))
        for place in self._links.segments_in:
            if place not in places and not tier_names.is_words(self._plan.own[place].name):
                found.append(self._fill(place, SpeakerTrack.empty(), resolution))
        return found

    def add_beside(self, tracks: list[SpeakerTrack]) -> list[Speech]:
        """Put the speech in new tiers, and leave the source's speech as it was."""
        for tier in self._plan.own:
            if tier_names.speech_name(tier.name) and tier.source:
                self._plan.supersede(tier)
        places = self._predecessors(tracks)
        return [self._add(track, place, with_words=True) for track, place in zip(tracks, places, strict=True)]

    def _predecessors(self, tracks: list[SpeakerTrack]) -> list[int | None]:
        """For each track, the source's tier of that speaker or, if they were renamed, of the speaker they were."""
        free: dict[tuple[str | None, int], int] = {}
        for place, segments in self._links.segments_in.items():
            name = tier_names.speech_name(self._source.tiers[place].name)
            overlap = tier_names.split_owner(name.owner)[1] if name else 0
            free.setdefault((self._source.speaker(segments[0]), overlap), place)
        places = [free.pop((track.speaker, track.overlap), None) for track in tracks]
        for at, track in enumerate(tracks):
            continued = (each.continues for each in self._placed(track) if each.continues is not None)
            if places[at] is None and (first := next(continued, None)) is not None:
                earlier = self._source.speaker(first)
                if earlier not in self._transcript.speakers:
                    places[at] = free.pop((earlier, track.overlap), None)
        return places

    def _placed(self, track: SpeakerTrack) -> Iterator[Placed]:
        seen = {NO_ROW}
        for start, end, row in track.segments.items():
            segment = int(self._transcript.segments.row_id[row])
            yield Placed(row, (start, end), None if segment in seen else segment)
            seen.add(segment)

    def _add(self, track: SpeakerTrack, follows: int | None, with_words: bool) -> Speech:
        placed = list(self._placed(track))
        info = TierInfo(tier_names.tier_name(track.owner, "utterances"), track.speaker)
        tier = self._plan.add(info, is_speech=True)
        tier.put(Annotation(each.span, self._transcript.segments.text(each.row)) for each in placed)
        if with_words:
            info = TierInfo(tier_names.tier_name(track.owner, "words"), track.speaker, tier.name, "included")
            words = self._plan.add(info, is_speech=True)
            words.put(self._word_items(track.words, {}))
        return Speech(tier, track.speaker, placed, follows)

    def _family(self, utterances: PlannedTier) -> dict[PlannedTier, str]:
        """The source's tiers whose names have the same owner as this one, each with its role."""
        name = tier_names.speech_name(utterances.name)
        assert name
        roles = {tier: tier_names.role_in(tier.name, name.owner) for tier in self._plan.own}
        return {tier: role for tier, role in roles.items() if role}

    def _rename_after_speaker(self, place: int, track: SpeakerTrack) -> None:
        if self._source.speaker(self._links.segments_in[place][0]) == track.speaker:
            return
        notes = {self._plan.own[note.place]: note.name for note in self._links.note_tiers if note.speech == place}
        for tier, role in (notes | self._family(self._plan.own[place])).items():
            if tier in notes or role.lower() in ("utterances", "words") or tier_names.is_about_words(role):
                self._plan.claim(tier, tier_names.tier_name(track.owner, role))
                tier.info = tier.info._replace(speaker=track.speaker)

    def _fill(self, place: int, track: SpeakerTrack, resolution: int) -> Speech:
        tier = self._plan.own[place]
        placed = list(self._placed(track))
        items = []
        for each in placed:
            home = None if each.continues is None else self._links.homes.get(each.continues)
            was = home.row if home and home.place == place else None
            items.append(Annotation(each.span, self._transcript.segments.text(each.row), was))
        items += _unspoken(tier, items, self._spoken)
        tier.put(items)
        family = self._family(tier)
        words = next((each for each in family if tier_names.is_words(each.name)), None)
        if words and words.source is not None and (words.source.is_speech or not len(words.source)):
            self._fill_words(words, track, Stretches(item.span for item in items))
            notes = {note.place for note in self._links.note_tiers}
            for follower, role in family.items():
                if tier_names.is_about_words(role) and follower.place not in notes and words.items is not None:
                    follower.put(_following(follower, words, resolution))
        return Speech(tier, track.speaker, placed, place)

    def _fill_words(self, tier: PlannedTier, track: SpeakerTrack, utterances: Stretches) -> None:
        items = self._word_items(track.words, {item.span: row for row, item in enumerate(tier.source_items())})
        unspoken = _unspoken(tier, items, self._spoken)
        pauses = [item for item in unspoken if tier.info.relation == "root" or utterances.hold(item.span)]
        tier.put(items + pauses)

    def _word_items(self, placed: RepairedRows, free_rows: dict[Span, int]) -> list[Annotation]:
        """A word continues the item that it was read from or, if it was typed, one whose times it has taken over."""
        words = self._transcript.words.take(placed.rows)
        was: list[int | None] = [None] * len(words)
        if free_rows:
            source_words = self._source.words
            for at, word in enumerate(words.row_id.tolist()):
                if word != NO_ROW:
                    was[at] = free_rows.pop((int(source_words.start[word]), int(source_words.end[word])), None)
            for at, span in enumerate(words.spans()):
                if was[at] is None:
                    was[at] = free_rows.pop(span, None)
        spans = zip(placed.start.tolist(), placed.end.tolist(), strict=True)
        return list(map(Annotation, spans, words.texts(), was))


def _unspoken(tier: PlannedTier, items: list[Annotation], spoken: set[Span]) -> list[Annotation]:
    """The source's items that gave no speech, such as empty ones, as far as the new items leave room for them."""
    taken = Stretches(item.span for item in items)
    silent = [
        item
        for item in tier.source_items()
        if not without_markers(item.text).strip() or (is_pause(item.text) and item.span not in spoken)
    ]
    return [item for item in silent if not taken.overlap(item.span)]


def _following(tier: PlannedTier, words: PlannedTier, resolution: int) -> Iterator[Annotation]:
    """A tier of tokens or confidence, moved with its words. What was said of a word that is gone goes too."""
    before = words.source_items()
    starts = [word.span[0] for word in before]
    now = {word.was: word for word in words.items or ()}
    for item in tier.source_items():
        row = bisect_right(starts, item.span[0]) - 1
        if row in now and now[row].text == before[row].text.strip():
            start, end = (_moved(time, before[row].span, now[row].span, resolution) for time in item.span)
            if start < end:
                yield item._replace(span=(start, end))


def _moved(time: int, old: Span, new: Span, resolution: int) -> int:
    """The time that lies in the new span as this one did in the old."""
    if old == new:
        return time
    share = min((time - old[0]) / max(old[1] - old[0], 1), 1)
    return new[0] + round(share * (new[1] - new[0]) / resolution) * resolution
