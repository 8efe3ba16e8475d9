"""Where another recogniser heard something else."""

from collections.abc import Iterator

import numpy as np

from inspector.backend.analysis.findings.model import Finding
from inspector.backend.analysis.scoring.alignment_layout import Columns
from inspector.backend.analysis.scoring.comparison import Comparison
from inspector.backend.analysis.words import checked_segments
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.text.wording import shortened
from inspector.backend.transcript.build.words import join_words, letters
from inspector.backend.transcript.tiers import NO_ROW, NO_TIME

KIND = "disagreement"
_MANY = 12  # letters; a longer disagreement is more than a word misheard


def disagreements(comparison: Comparison, columns: Columns, transcript: Corrected) -> list[Finding]:
    """Never `high`, since either may be right. What the user has typed or checked is settled."""
    words = transcript.words
    name = shortened(comparison.transcripts[1 - columns.mine].path.name, 50)
    checked = np.append(checked_segments(transcript)[words.segment], bool(len(words)))[columns.near]
    typed = np.append(words.row_id == NO_ROW, False)[columns.row]
    # The other file says nothing about a recording that it does not have.
    shared = np.isin(columns.group, comparison.side(1 - columns.mine)[0].group) | (len(columns.names) == 1)
    is_open = (~checked & ~typed & shared).tolist()
    mine, theirs = (columns.sides[which].texts() for which in (columns.mine, 1 - columns.mine))
    rows = columns.row.tolist()
    found: list[Finding] = []
    for run in _within_segments(comparison, columns):
        part = slice(run.start, run.stop)
        own = [row for row in rows[part] if row != NO_ROW]
        if not any(is_open[at] for at in run if rows[at] != NO_ROW or not own):
            continue
        here = join_words(mine[part])
        there = join_words(theirs[part])
        if _run_together(here) == _run_together(there):
            continue
        near = int(columns.near[run.start])
        found.append(
            Finding(
                KIND,
                "medium" if max(len(letters(here)), len(letters(there))) > _MANY else "low",
                *_span(columns, run, bool(own)),
                _reason(name, here, there),
                None if near == NO_ROW else transcript.recording(int(words.segment[near])),
                range(min(own), max(own) + 1) if own else range(0) if columns.timed else range(near, near + 1),
            )
        )
    return found


def _within_segments(comparison: Comparison, columns: Columns) -> Iterator[range]:
    for run in comparison.words.runs():
        cuts = [at for at in run[1:] if columns.opens[at]]
        yield from map(range, [run.start, *cuts], [*cuts, run.stop])


def _run_together(text: str) -> str:
    """`ill disposed` and `ill-disposed` sound the same, so listening would settle nothing."""
    return "".join(text.casefold().replace("-", " ").split()).strip(".,;:!?")


def _span(columns: Columns, run: range, has_words: bool) -> tuple[int | None, int | None]:
    side = columns.sides[columns.mine if has_words else 1 - columns.mine]
    times = [each for column in (side.start, side.end) for each in column[run.start : run.stop].tolist()]
    times = [each for each in times if each != NO_TIME]
    return (min(times), max(times)) if columns.timed and times else (None, None)


def _reason(name: str, here: str, there: str) -> str:
    ours, theirs = (f"“\u2068{shortened(each, 60)}\u2069”" if each else "nothing" for each in (here, there))
    return f"Where this has {ours}, {name} has {theirs}."
