"""Where another recogniser heard something else."""

from collections.abc import Iterator

import numpy as np

from inspector.backend.analysis.arrays import looked_up
from inspector.backend.analysis.findings.model import Finding, Severity
from inspector.backend.analysis.scoring.alignment_layout import Columns
from inspector.backend.analysis.scoring.comparison import Comparison
from inspector.backend.analysis.words import checked_segments
from inspector.backend.text.wording import shortened
from inspector.backend.transcript.build.words import join_words, letters
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, NO_TIME, Mask

KIND = "disagreement"
_MANY = 12  # letters; a longer disagreement is more than a word misheard


def disagreements(comparison: Comparison, columns: Columns, transcript: Transcript) -> list[Finding]:
    """A finding for each run of words in which the two differ. None is `high`, since either may be right."""
    name = shortened(comparison.transcripts[columns.theirs].path.name, 50)
    unsettled = _unsettled(comparison, columns, transcript).tolist()
    mine = columns.sides[columns.mine].texts()
    theirs = columns.sides[columns.theirs].texts()
    rows = columns.row.tolist()
    found: list[Finding] = []
    for run in _within_segments(comparison, columns):
        own_columns = [at for at in run if rows[at] != NO_ROW]
        if not any(unsettled[at] for at in own_columns or run):
            continue
        here = join_words(mine[run.start : run.stop])
        there = join_words(theirs[run.start : run.stop])
        if _run_together(here) == _run_together(there):
            continue
        own = [rows[at] for at in own_columns]
        near = int(columns.near[run.start])
        if own:
            words = range(min(own), max(own) + 1)
        elif columns.timed:
            words = range(0)
        else:  # with no times, only a neighbour can give it a place
            words = range(near, near + 1)
        severity: Severity = "medium" if max(len(letters(here)), len(letters(there))) > _MANY else "low"
        start, end = _span(columns, run, bool(own))
        recording = None if near == NO_ROW else transcript.recording(int(transcript.words.segment[near]))
        found.append(Finding(KIND, severity, start, end, _reason(name, here, there), recording, words))
    return found


def _unsettled(comparison: Comparison, columns: Columns, transcript: Transcript) -> Mask:
    """The columns that are still worth a listen. What the user has typed or checked is settled."""
    words = transcript.words
    checked = looked_up(checked_segments(transcript)[words.segment], columns.near, missing=len(words) > 0)
    typed = looked_up(words.row_id == NO_ROW, columns.row, missing=False)
    # The other file says nothing about a recording that it does not have.
    other_words, _ = comparison.side(columns.theirs)
    in_both = np.isin(columns.group, other_words.group) | (len(columns.names) == 1)
    unsettled: Mask = ~checked & ~typed & in_both
    return unsettled


def _within_segments(comparison: Comparison, columns: Columns) -> Iterator[range]:
    for run in comparison.words.runs():
        cuts = [at for at in run[1:] if columns.opens[at]]
        yield from map(range, [run.start, *cuts], [*cuts, run.stop])


def _run_together(text: str) -> str:
    """`ill disposed` and `ill-disposed` sound the same, so listening would settle nothing."""
    return "".join(text.casefold().replace("-", " ").split()).strip(".,;:!?")


def _span(columns: Columns, run: range, has_words: bool) -> tuple[int | None, int | None]:
    side = columns.sides[columns.mine if has_words else columns.theirs]
    times = side.start[run.start : run.stop].tolist() + side.end[run.start : run.stop].tolist()
    times = [each for each in times if each != NO_TIME]
    return (min(times), max(times)) if columns.timed and times else (None, None)


def _reason(name: str, here: str, there: str) -> str:
    return f"Where this has {_quoted(here)}, {name} has {_quoted(there)}."


def _quoted(text: str) -> str:
    return f"“\u2068{shortened(text, 60)}\u2069”" if text else "nothing"
