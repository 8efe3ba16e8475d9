"""Two transcripts aligned in words and in graphemes, and what can be counted from that."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from inspector.backend.analysis.arrays import looked_up
from inspector.backend.analysis.scoring.alignment import Alignment, Verdict, align
from inspector.backend.analysis.scoring.byte_cuts import count_byte_cuts
from inspector.backend.analysis.scoring.pairing import Kept
from inspector.backend.analysis.scoring.rates import Confused, Rates, Report
from inspector.backend.analysis.scoring.score import Score
from inspector.backend.analysis.scoring.units import Side, graphemes_of, words_of
from inspector.backend.analysis.scoring.word_costs import count_word_costs
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, Indexes

# The sides of a comparison, as indexes into its pairs.
REFERENCE = 0
HYPOTHESIS = 1


def other_side(which: int) -> int:
    """HYPOTHESIS for REFERENCE, and the reverse."""
    return HYPOTHESIS if which == REFERENCE else REFERENCE


@dataclass(frozen=True, eq=False)
class Comparison:
    """A reference and a hypothesis, with their words aligned."""

    transcripts: tuple[Transcript, Transcript]
    words: Alignment

    @classmethod
    def of(
        cls, reference: Transcript, hypothesis: Transcript, keep_punctuation: bool = False, kept: Kept | None = None
    ) -> "Comparison":
        """Align two transcripts. `kept` limits it to some of their words."""
        words = words_of(reference, hypothesis, keep_punctuation, kept)
        return cls((reference, hypothesis), align(words, by_likeness=True))

    @cached_property
    def graphemes(self) -> Alignment:
        """The same texts aligned in graphemes, for the character error rate."""
        return align(graphemes_of(self.words.units), by_likeness=True)

    def side(self, which: int) -> tuple[Side, Indexes]:
        """A side's words, and for each column its place among them."""
        return _side(self.words, which)

    def rows(self, which: int) -> Indexes:
        """For each column the row of its word in a side's transcript, or NO_ROW."""
        side, unit = self.side(which)
        return looked_up(side.source, unit).astype(np.int32)

    def nearest_rows(self, which: int) -> Indexes:
        """As `rows`, but a column where that side has no word takes the nearer neighbour, by time or by segment."""
        side, unit = self.side(which)
        near = self.words.nearest(unit)
        column_of = np.flatnonzero(unit != NO_ROW)

        # The columns that lie between two of this side's words, and so have a choice.
        lone = np.flatnonzero((unit == NO_ROW) & (near != NO_ROW) & (near + 1 < len(side)))
        has_next = side.group[near[lone] + 1] == side.group[near[lone]]
        has_previous = column_of[near[lone]] < lone
        lone = lone[has_next & has_previous]
        previous = near[lone]
        following = previous + 1

        own = self.transcripts[which].words
        other = self.transcripts[other_side(which)].words
        other_rows = self.rows(other_side(which))
        if all(each.is_timed for each in self.transcripts):
            # Halved first, since two missing times would overflow.
            middle = other.start[other_rows[lone]] // 2 + other.end[other_rows[lone]] // 2
            middle_of_gap = own.end[side.source[previous]] // 2 + own.start[side.source[following]] // 2
            goes_with_next = middle > middle_of_gap
        else:
            segment = looked_up(other.segment, other_rows)
            with_previous = segment[lone] == segment[column_of[previous]]
            goes_with_next = (segment[lone] == segment[column_of[following]]) & ~with_previous
        near[lone] = np.where(goes_with_next, following, previous)
        return looked_up(side.source, near).astype(np.int32)

    @cached_property
    def word_columns(self) -> Indexes:
        """For each column of graphemes, that of its word."""

        def through(which: int) -> Indexes:
            _, word = self.side(which)
            graphemes, grapheme = _side(self.graphemes, which)
            column_of_word = np.flatnonzero(word != NO_ROW)
            return looked_up(column_of_word[graphemes.source], grapheme)

        in_reference = self.graphemes.reference != NO_ROW
        return np.where(in_reference, through(REFERENCE), through(HYPOTHESIS)).astype(np.int32)

    def report(self, tokenizer: Tokenizer | None = None) -> Report:
        """The rates and confusions. With a tokenizer, also the errors by how it writes each word."""
        words = self.words
        names = self.words.units.names
        speakers, speaker = self._speakers()
        report = Report(
            total=self._rates(np.zeros(len(words), np.int32), 1)[0],
            speakers=_with_words(speakers, self._rates(speaker, len(speakers))),
            recordings=_with_words(names, self._rates(words.group, len(names))),
            words=Counter(confused(words)[1]),
            graphemes=Counter(confused(self.graphemes)[1]),
            warnings=words.units.all_warnings,
        )
        if not report.total.words.reference_units:
            report.warnings.append("The reference has no words to score, so there is no rate.")
        elif tokenizer:
            report.byte_cuts = count_byte_cuts(words, tokenizer)
            report.word_costs = count_word_costs(words, tokenizer)
        return report

    def _speakers(self) -> tuple[list[str | None], Indexes]:
        """The speakers, and each column's among them. They are the reference's, unless it names none."""
        which = REFERENCE if self.transcripts[REFERENCE].speakers else HYPOTHESIS
        transcript = self.transcripts[which]
        speaker = looked_up(transcript.segments.speaker[transcript.words.segment], self.nearest_rows(which))
        return [*transcript.speakers, None], np.where(speaker == NO_ROW, len(transcript.speakers), speaker)

    def _rates(self, owner: Indexes, owners: int) -> list[Rates]:
        """The rates of each speaker or recording, where `owner` says whose each column of words is."""

        def scores(verdict: NDArray[np.uint8], of: Indexes) -> list[Score]:
            counts = np.bincount(of * len(Verdict) + verdict, minlength=owners * len(Verdict))
            rows = counts.reshape(owners, len(Verdict)).tolist()
            return [Score(right, wrong, deleted, inserted) for right, wrong, deleted, inserted in rows]

        marks = np.bincount(owner[self.words.marks_only], minlength=owners).tolist()
        characters = scores(self.graphemes.verdict, owner[self.word_columns])
        return list(map(Rates, scores(self.words.verdict, owner), characters, marks))


def _side(alignment: Alignment, which: int) -> tuple[Side, Indexes]:
    if which == REFERENCE:
        return alignment.units.reference, alignment.reference
    return alignment.units.hypothesis, alignment.hypothesis


def _with_words(names: list[str | None], rates: list[Rates]) -> dict[str | None, Rates]:
    """The rates by name, without those that have no words. Empty if none of the rest has a name."""
    found = {name: each for name, each in zip(names, rates, strict=True) if each.words != Score()}
    return found if any(found) else {}


def confused(alignment: Alignment) -> tuple[list[int], list[Confused]]:
    """The columns that are errors, and what each side has there."""
    wrong = np.flatnonzero(alignment.verdict)
    keys = [*alignment.units.keys, ""]  # the last is for NO_ROW
    one, other = (map(keys.__getitem__, each[wrong].tolist()) for each in alignment.keys)
    return wrong.tolist(), list(zip(one, other, strict=True))
