"""Two transcripts aligned in words and in graphemes, and what can be counted from that."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from inspector.backend.analysis.scoring.alignment import Alignment, Verdict, align
from inspector.backend.analysis.scoring.byte_cuts import count_byte_cuts
from inspector.backend.analysis.scoring.pairing import Kept
from inspector.backend.analysis.scoring.rates import Confused, Rates, Report
from inspector.backend.analysis.scoring.score import Score
from inspector.backend.analysis.scoring.units import Side, graphemes_of, words_of
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, Indexes

REFERENCE, HYPOTHESIS = 0, 1


@dataclass(frozen=True, eq=False)
class Comparison:
    transcripts: tuple[Transcript, Transcript]
    words: Alignment

    @classmethod
    def of(
        cls, reference: Transcript, hypothesis: Transcript, keep_punctuation: bool = False, kept: Kept | None = None
    ) -> "Comparison":
        words = words_of(reference, hypothesis, keep_punctuation, kept)
        return cls((reference, hypothesis), align(words, by_likeness=True))

    @cached_property
    def graphemes(self) -> Alignment:
        return align(graphemes_of(self.words.units), by_likeness=True)

    def side(self, which: int) -> tuple[Side, Indexes]:
        """A side's words, and for each column its place among them."""
        words = self.words
        return (words.units.hypothesis, words.hypothesis) if which else (words.units.reference, words.reference)

    def rows(self, which: int) -> Indexes:
        """For each column the row of its word in a transcript."""
        side, unit = self.side(which)
        return np.append(side.source, NO_ROW).astype(np.int32)[unit]

    def nearest_rows(self, which: int) -> Indexes:
        """As `rows`, but a column where that side has no word takes the nearer neighbour, by time or by segment."""
        side, unit = self.side(which)
        near = self.words.nearest(unit)
        source = np.append(side.source, NO_ROW).astype(np.int32)
        places = np.flatnonzero(unit != NO_ROW)
        lone = np.flatnonzero((unit == NO_ROW) & (near != NO_ROW) & (near + 1 < len(side)))
        lone = lone[(side.group[near[lone] + 1] == side.group[near[lone]]) & (places[near[lone]] < lone)]
        own = self.transcripts[which].words
        other = self.transcripts[1 - which].words
        rows = self.rows(1 - which)
        if all(each.is_timed for each in self.transcripts):
            middle = other.start[rows[lone]] // 2 + other.end[rows[lone]] // 2
            near[lone] += middle > own.end[source[near[lone]]] // 2 + own.start[source[near[lone] + 1]] // 2
        else:
            segment = np.append(other.segment, NO_ROW)[rows]
            before, after = segment[places[near[lone]]], segment[places[near[lone] + 1]]
            near[lone] += (segment[lone] == after) & (segment[lone] != before)
        nearest: Indexes = source[near]
        return nearest

    @cached_property
    def word_columns(self) -> Indexes:
        """For each column of graphemes, that of its word."""
        found = self.graphemes
        units = self.graphemes.units
        columns = [
            np.append(np.flatnonzero(self.side(which)[1] != NO_ROW)[side.source], NO_ROW)[unit]
            for which, (side, unit) in enumerate(
                ((units.reference, found.reference), (units.hypothesis, found.hypothesis))
            )
        ]
        chosen: Indexes = np.where(found.reference != NO_ROW, *columns).astype(np.int32)
        return chosen

    def report(self, tokenizer: Tokenizer | None = None) -> Report:
        words = self.words
        names = self.words.units.names
        speakers, speaker = self._speakers()
        report = Report(
            self._rates(np.zeros(len(words), np.int32), 1)[0],
            _with_words(speakers, self._rates(speaker, len(speakers))),
            _with_words(names, self._rates(words.group, len(names))),
            Counter(confused(words)[1]),
            Counter(confused(self.graphemes)[1]),
            warnings=list(words.units.warnings),
        )
        if not report.total.words.reference_units:
            report.warnings.append("The reference has no words to score, so there is no rate.")
        elif tokenizer:
            report.byte_cuts = count_byte_cuts(words, tokenizer)
        return report

    def _speakers(self) -> tuple[list[str | None], Indexes]:
        """The reference's or, if it names none, the hypothesis's."""
        which = REFERENCE if self.transcripts[REFERENCE].speakers else HYPOTHESIS
        transcript = self.transcripts[which]
        speaker = np.append(transcript.segments.speaker[transcript.words.segment], NO_ROW)[self.nearest_rows(which)]
        return [*transcript.speakers, None], np.where(speaker == NO_ROW, len(transcript.speakers), speaker)

    def _rates(self, owner: Indexes, owners: int) -> list[Rates]:
        def scores(verdict: NDArray[np.uint8], of: Indexes) -> list[Score]:
            counts = np.bincount(of * len(Verdict) + verdict, minlength=owners * len(Verdict))
            return [Score(a, b, c, d) for a, b, c, d in counts.reshape(owners, len(Verdict)).tolist()]

        marks = np.bincount(owner[self.words.marks_only], minlength=owners).tolist()
        characters = scores(self.graphemes.verdict, owner[self.word_columns])
        return list(map(Rates, scores(self.words.verdict, owner), characters, marks))


def _with_words(names: list[str | None], rates: list[Rates]) -> dict[str | None, Rates]:
    found = {name: each for name, each in zip(names, rates, strict=True) if each.words != Score()}
    return found if any(found) else {}


def confused(alignment: Alignment) -> tuple[list[int], list[Confused]]:
    """The columns that are errors, and what each side has there."""
    wrong = np.flatnonzero(alignment.verdict)
    keys = [*alignment.units.keys, ""]
    one, other = (map(keys.__getitem__, each[wrong].tolist()) for each in alignment.keys)
    return wrong.tolist(), list(zip(one, other, strict=True))
