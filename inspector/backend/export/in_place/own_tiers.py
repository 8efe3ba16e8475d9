"""Any corrections, planned into tiers that someone else laid out.

Each segment is a branch: its annotation on the top tier of its speaker's family, with all that depends on it. The
branches of the segments that changed are cut, joined, moved and retyped. The others are not touched.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict

from inspector.backend.export.in_place.branches import Branch, Forest, at_time, middle, shared_time, start_of
from inspector.backend.export.in_place.families import Families, Family
from inspector.backend.export.in_place.fitting import fit, holds_text, settled
from inspector.backend.export.in_place.heirs import heirs_of, shares_by_spelling
from inspector.backend.export.in_place.notes import name_beside, note_texts, was_read
from inspector.backend.export.in_place.plan import Annotation, DoesNotFitError, Plan, PlannedTier
from inspector.backend.export.in_place.seating import Origin, Seating, rounded_time
from inspector.backend.export.in_place.speech import Placed, Speech
from inspector.backend.export.in_place.word_tier import emptied, word_annotations, word_spans
from inspector.backend.formats.exchange.textgrid import Grid
from inspector.backend.transcript import tier_names
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tier_links import Span, TierLinks
from inspector.backend.transcript.tiers import TierInfo, Timing


class OwnTierPlanner:
    """Puts one transcript's speech, and the notes that are tied to it, into a plan. Raises DoesNotFitError."""

    def __init__(self, plan: Plan, transcript: Transcript, links: TierLinks, resolution: int) -> None:
        self._plan = plan
        self._transcript = transcript
        self._source = transcript.original
        self._links = links
        self._resolution = resolution
        self._forest = Forest(plan)
        self._families = Families(plan, has_participants=not isinstance(self._source.source_document, Grid))
        self._heirs = heirs_of(transcript)
        self._spans_before = self._source.segments.spans()
        self._word_spans_before = self._source.words.spans()
        self._rows_of_words = {word: row for row, word in enumerate(transcript.words.row_id.tolist())}
        self._family_before: dict[int, Family] = {}  # for each of the source's segments
        self._continues: dict[int, int] = {}  # for a row, the source's segment whose annotation it keeps
        self._branches: dict[int, Branch] = {}  # for each row
        self._old_words: defaultdict[int, dict[int, Branch]] = defaultdict(dict)  # for a row, by the source's word
        # By the tier, for the top of each spine and for each independent tier of words:
        self._unused: dict[PlannedTier, dict[Span, Branch]] = {}
        self._wanted: defaultdict[PlannedTier, list[Branch]] = defaultdict(list)

    def write(self) -> list[Speech]:
        """Plan it all, and say where each segment went."""
        self._read()
        self._follow_renaming()
        origins = {
            row: Origin(self._family_before[segment], self._spans_before[segment])
            for row, segment in self._continues.items()
        }
        self._seating = Seating(self._plan, self._families, self._transcript, origins)
        self._seating.seat(self._resolution)
        self._whole = {tier for family in self._families.all for tier in family.spine}
        changed = self._changed_rows()
        for segment, rows in enumerate(self._heirs):
            self._bequeath(segment, rows, is_changed=not rows or not changed.isdisjoint(rows))
        for row in sorted(changed):
            self._correct(row)
        texts = note_texts(self._transcript, [])
        for family in self._families.all:
            self._write_notes(family, texts)
            self._gather(family)
        self._forest.write()
        return [self._speech_of(family, texts) for family in self._families.all]

    def _read(self) -> None:
        if (self._transcript.segments.timing == Timing.NONE).any():
            raise DoesNotFitError("some segments have no times")
        self._families.read(self._links, list(map(self._source.speaker, range(len(self._source.segments)))))
        if not self._families.all:
            raise DoesNotFitError("the file has no tier of speech")
        for family in self._families.all:
            for root in self._families.roots_of(family):
                self._forest.add(root)
            for tier in self._outer_tiers(family):
                self._unused[tier] = {branch.span: branch for branch in self._forest.on[tier]}
            for tier in filter(None, (family.text, family.words)):
                segments = self._links.segments_in.get(-1 if tier.place is None else tier.place, ())
                self._family_before.update(dict.fromkeys(segments, family))
        for segment, rows in enumerate(self._heirs):
            if segment not in self._family_before:
                raise DoesNotFitError(f"the segment at {at_time(self._spans_before[segment][0])} has no annotation")
            if (row := next((row for row in rows if row not in self._continues), None)) is not None:
                self._continues[row] = segment

    def _word_path(self, family: Family) -> list[PlannedTier]:
        """From the tier that cuts the words apart down to the one that spells them."""
        lineage = self._families.lineage(family.words) if family.words else []
        first = max((at for at, tier in enumerate(lineage) if tier.info.relation != "associated"), default=0)
        return lineage[first:]

    def _words_holder(self, family: Family) -> list[PlannedTier] | None:
        """The path from the top of the spine to the words' parent, or None if they do not hang under the spine."""
        if not family.words or not family.spine or family.spine[0] not in self._families.lineage(family.words):
            return None
        path = self._families.path(family.spine[0], self._word_path(family)[0])[:-1]
        if any(tier not in family.spine and tier.info.relation != "associated" for tier in path):
            raise DoesNotFitError(f"another tier cuts up the segments above “{family.words.name}”")
        return path

    def _outer_tiers(self, family: Family) -> list[PlannedTier]:
        """The top of the spine, and the tier of words if it does not hang under that."""
        return family.spine[:1] + (self._word_path(family)[:1] if self._words_holder(family) is None else [])

    def _follow_renaming(self) -> None:
        """Tiers all of whose segments have gone to one new speaker become that speaker's."""
        speakers: defaultdict[Family, set[str | None]] = defaultdict(set)
        for row, segment in self._continues.items():
            speakers[self._family_before[segment]].add(self._transcript.speaker(row))
        for family, (speaker, *others) in speakers.items():
            if not others and all(each.speaker != speaker for each in self._families.all):
                notes = [self._plan.own[note.place] for note in self._links.note_tiers if note.speech == family.place]
                self._families.rename(family, speaker, notes)

    def _changed_rows(self) -> set[int]:
        """The rows that differ from their source in more than notes and marks, or share it with another row."""
        changed = set(range(len(self._transcript.segments))) - set(self._continues)
        word_spans_now = self._transcript.words.spans()
        for segment, rows in enumerate(self._heirs):
            if len(rows) != 1 or self._continues.get(rows[0]) != segment:
                changed.update(rows)
                continue
            row = rows[0]
            before = self._source.words_of(segment)
            now = self._transcript.words_of(row)
            if (
                self._seating.spans[row] != self._spans_before[segment]
                or self._seating.family_of[row] is not self._family_before[segment]
                or self._transcript.segments.text(row) != self._source.segments.text(segment)
                or word_spans_now[now.start : now.stop] != self._word_spans_before[before.start : before.stop]
            ):
                changed.add(row)
        return changed

    def _bequeath(self, segment: int, rows: list[int], is_changed: bool) -> None:
        """Hand a source segment's annotations to the rows that it became."""
        family = self._family_before[segment]
        span = self._spans_before[segment]
        branch = self._unused[family.spine[0]].pop(span, None) if family.spine else None
        if not is_changed:
            if branch:
                self._branches[rows[0]] = branch
            return
        words = self._take_words(segment, family, branch)
        if not rows:
            self._delete(family, branch, list(words.values()))
            return
        for word, each in words.items():
            now = self._rows_of_words.get(word)
            row = self._nearest(rows, each.span) if now is None else int(self._transcript.words.segment[now])
            self._families.hand_over(each, self._seating.family_of[row])
            self._old_words[row][word] = each
        if branch is None:
            return
        self._follow_word_times(segment, branch)
        keeper = next((row for row in rows if self._continues.get(row) == segment), rows[0])
        for row, part in self._cut(segment, branch, rows, keeper).items():
            self._families.hand_over(part, self._seating.family_of[row])
            earlier = self._branches.setdefault(row, part)
            if earlier is not part and self._continues.get(row) == segment:
                part.absorb(earlier, self._whole)
                self._branches[row] = part
            elif earlier is not part:
                earlier.absorb(part, self._whole)

    def _take_words(self, segment: int, family: Family, branch: Branch | None) -> dict[int, Branch]:
        """Take the annotations of a segment's words off their tier, and give them by the source's word."""
        if not family.words:
            return {}
        tier = self._word_path(family)[0]
        path = self._words_holder(family)
        holder = branch.find(path) if branch and path is not None else None
        free = {each.span: each for each in holder.below.get(tier, ())} if holder else self._unused.get(tier, {})
        found = {word: free.pop(self._word_spans_before[word], None) for word in self._source.words_of(segment)}
        if holder:
            holder.below[tier] = list(free.values())
        return {word: each for word, each in found.items() if each}

    def _delete(self, family: Family, branch: Branch | None, words: list[Branch]) -> None:
        """Drop a segment. Its annotations stay, emptied, if something that the user never saw depends on them."""
        path = self._word_path(family)
        words = emptied(words, path)
        holder = self._words_holder(family)
        if branch and holder is not None:
            below = branch.reach(holder).below
            below[path[0]] = sorted([*below.get(path[0], ()), *words], key=start_of)
        elif words:
            self._unused[path[0]].update((each.span, each) for each in words)
        if branch is None:
            return
        seen = {tier for name, tier in family.notes.items() if was_read(self._source, name)}
        for each in branch.walk():
            if each.tier in seen or each.tier is family.text:
                each.text = ""
        if holds_text(branch, apart_from=self._whole):
            fit(branch, self._whole, self._resolution)
            self._unused[branch.tier][branch.span] = branch

    def _follow_word_times(self, segment: int, branch: Branch) -> None:
        """Move the dependants that gave words their times, where the user has moved those words."""
        words = self._transcript.words
        moved = {}
        for word in self._source.words_of(segment):
            now = self._rows_of_words.get(word)
            if now is not None and words.timing[now] == Timing.EDITED:
                start, end = (rounded_time(int(edge[now]), self._resolution) for edge in (words.start, words.end))
                moved[self._word_spans_before[word]] = (start, end)
        for each in branch.walk():
            if each.tier.info.relation in ("included", "time_subdivision") and each.span in moved:
                each.span = moved[each.span]
                each.is_estimated = False

    def _cut(self, segment: int, branch: Branch, rows: list[int], keeper: int) -> dict[int, Branch]:
        """A branch for each row that gets any of a segment's parts, such as its words. `keeper` gets the rest."""
        parts = {keeper: branch}
        holders = [branch] if len(rows) > 1 else []
        for holder in holders:
            for tier, children in list(holder.below.items()):
                if tier in self._whole or tier.info.relation == "associated":
                    holders += children
                    continue
                holder.below[tier] = []
                path = self._families.path(branch.tier, holder.tier)
                for child, row in zip(children, self._rows_for(segment, children, rows), strict=True):
                    part = parts.setdefault(row, Branch(branch.tier, self._seating.spans[row]))
                    part.reach(path).below.setdefault(tier, []).append(child)
        return parts

    def _rows_for(self, segment: int, children: list[Branch], rows: list[int]) -> list[int]:
        """The row for each of a split segment's dependants on one tier: by its spelling, or else by its time."""
        shares = None
        if children and children[0].tier.info.relation != "included":
            texts = list(map(self._transcript.segments.text, rows))
            shares = shares_by_spelling([each.text for each in children], self._source.segments.text(segment), texts)
        return [rows[at] for at in shares] if shares else [self._nearest(rows, each.span) for each in children]

    def _nearest(self, rows: list[int], span: Span) -> int:
        return max(rows, key=lambda row: shared_time(self._seating.spans[row], span))

    def _correct(self, row: int) -> None:
        """Give a row's annotations their text, times and words."""
        family = self._seating.family_of[row]
        span = self._seating.spans[row]
        branch = None
        if family.spine:
            branch = self._branches.get(row) or self._vacant(family.spine[0], span) or Branch(family.spine[0], span)
            self._branches[row] = branch
            branch.span = span
            branch.is_estimated = False
            spoken = branch.reach(family.spine[1:])
            text = self._transcript.segments.text(row)
            if family.text and spoken.text.strip() != text:
                spoken.text = text
        if family.words:
            self._correct_words(row, family, branch)
        if branch:
            fit(branch, self._whole, self._resolution)

    def _vacant(self, tier: PlannedTier, span: Span) -> Branch | None:
        """Take an annotation that stood ready at just these times, with no speech in it."""
        return self._unused.get(tier, {}).pop(span, None)

    def _correct_words(self, row: int, family: Family, branch: Branch | None) -> None:
        path = self._word_path(family)
        segment = self._seating.spans[row]
        spans = word_spans(self._transcript, row, segment, self._resolution)
        if branch is None and self._transcript.segments.timing[row] == Timing.EDITED:  # only words can hold its edges
            spans[0] = (segment[0], spans[0][1])
            spans[-1] = (spans[-1][0], segment[1])
        old = self._old_words[row]
        words = word_annotations(self._transcript, row, spans, old, path)
        gone = emptied(list(old.values()), path)
        holder = self._words_holder(family)
        if branch and holder is not None:
            below = branch.reach(holder).below
            others = [each for each in [*below.get(path[0], ()), *gone] if _has_place(each, segment)]
            below[path[0]] = settled(words, others, self._whole, self._resolution)
            return
        for word in words:
            fit(word, self._whole, self._resolution)
        self._wanted[path[0]] += words
        self._unused.setdefault(path[0], {}).update((each.span, each) for each in gone)

    def _write_notes(self, family: Family, texts: dict[str, list[str]]) -> None:
        for name, tier in family.notes.items():
            path = self._families.path(family.spine[0], tier)
            is_shown = was_read(self._source, name)
            for row in self._seating.rows_of(family):
                text = texts[name][row] if name in texts else ""
                branch = self._branches.get(row)
                note = branch and (branch.reach(path) if text else branch.find(path))
                if note and note.text.strip() != text and (text or is_shown):
                    note.text = text

    def _gather(self, family: Family) -> None:
        """Put a family's corrected annotations on their tiers, among those that held no speech."""
        if family.spine:
            rows = self._seating.rows_of(family)
            self._wanted[family.spine[0]] = [self._branches[row] for row in rows if row in self._branches]
        for tier in self._outer_tiers(family):
            wanted = sorted(self._wanted[tier], key=start_of)
            others = list(self._unused.get(tier, {}).values())
            self._hang(tier, settled(wanted, others, self._whole, self._resolution))

    def _hang(self, tier: PlannedTier, branches: list[Branch]) -> None:
        """Put annotations under those of a tier that groups them, such as paragraphs. These grow to hold them."""
        if tier.info.parent is None:
            self._forest.roots[tier] = branches
            return
        above = self._families.lineage(tier)[-2]
        parents = self._forest.on.get(above, [])
        starts = list(map(start_of, parents))
        ends = [each.span[1] for each in parents]
        for parent in parents:
            parent.below[tier] = []
        added = []
        for branch in branches:
            around = parents[bisect_right(ends, branch.span[0]) : bisect_left(starts, branch.span[1])]
            if len(around) > 1:
                raise DoesNotFitError(f"the segment at {at_time(branch.span[0])} crosses a boundary of “{above.name}”")
            if not around:
                added.append(Branch(above, branch.span))
            (around or added)[-1].below.setdefault(tier, []).append(branch)
        parents = sorted([*parents, *added], key=start_of)
        for parent in parents:
            self._enclose(parent, tier)
        self._hang(above, parents)

    def _enclose(self, parent: Branch, tier: PlannedTier) -> None:
        spans = [each.span for each in parent.below[tier]]
        if not spans:
            return
        if tier.info.relation == "included":
            parent.span = (min(parent.span[0], spans[0][0]), max(parent.span[1], spans[-1][1]))
        else:
            parent.span = (spans[0][0], spans[-1][1])
        fit(parent, self._whole - {tier}, self._resolution)
        if spans != [each.span for each in parent.below[tier]]:
            raise DoesNotFitError(
                f"“{tier.name}” subdivides “{parent.tier.name}”, and cannot take the times near {at_time(spans[0][0])}"
            )

    def _speech_of(self, family: Family, notes: dict[str, list[str]]) -> Speech:
        rows = self._seating.rows_of(family)
        placed = [Placed(row, self._seating.spans[row], self._continues.get(row)) for row in rows]
        has_notes = any(texts[row] for texts in notes.values() for row in rows)
        if not family.spine and (has_notes or self._is_regrouped(rows)):
            self._add_sentences(family, placed)
        return Speech(family.speech, family.speaker, placed, family.place, frozenset(family.notes))

    def _is_regrouped(self, rows: list[int]) -> bool:
        """Whether any of these rows was split off, joined or inserted."""
        wanted = set(rows)
        heirs = [each for each in self._heirs if not wanted.isdisjoint(each)]
        return sorted(heirs) != [[row] for row in sorted(rows)]

    def _add_sentences(self, family: Family, placed: list[Placed]) -> None:
        """A tier for the segments of a file that has only words."""
        role = "utterances" if tier_names.speech_name(family.speech.name) else "sentences"
        name = self._plan.free_name(name_beside(family.speech.name, family.speaker, role))
        tier = PlannedTier(TierInfo(name, family.speech.info.speaker))
        tier.put(Annotation(each.span, self._transcript.segments.text(each.row)) for each in placed)
        self._plan.new_copies.append(tier)
        self._plan.messages.append(
            f"“{family.speech.name}” holds only words, so “{name}” says where the segments start and end."
        )


def _has_place(branch: Branch, segment: Span) -> bool:
    """Whether an annotation that is no word stays under a segment. A pause goes once it is outside."""
    return holds_text(branch) or segment[0] <= middle(branch.span) < segment[1]
