"""Where errors are expected along a recording, in a form that is quick to draw."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.analysis.plan.model import Plan
from inspector.backend.base.sums import sums_before
from inspector.backend.transcript.tiers import SECOND, Floats, Times

_DENSE = 0.5  # errors a second; a file with fewer everywhere is drawn pale
_PEAK = 0.98  # the quantile that is drawn at full strength, so that one bad place does not hide the rest


class ErrorProfile(NamedTuple):
    """The start and end of each stretch of a plan in order of time, with the errors expected up to there."""

    recording: NDArray[np.int32] = np.zeros(0, np.int32)
    times: Floats = np.zeros(0)
    so_far: Floats = np.zeros(0)

    def strengths(self, edges: Times, recording: int) -> Floats:
        """How densely errors are expected between each edge and the next, from 0 to 1."""
        first, stop = self.recording.searchsorted(np.array([recording, recording + 1], np.int32))
        if first == stop or len(edges) < 2:
            return np.zeros(max(len(edges) - 1, 0))
        errors = np.diff(np.interp(edges, self.times[first:stop], self.so_far[first:stop]))
        rates = errors * SECOND / np.maximum(np.diff(edges), 1)
        peak = np.sort(rates)[int(_PEAK * (len(rates) - 1))]  # np.quantile would import numpy.ma at the first frame
        strengths: Floats = np.clip(rates / max(peak, _DENSE), 0, 1)
        return strengths


def profile_of(plan: Plan) -> ErrorProfile:
    """The profile of a whole plan."""
    rows = plan.rows
    if rows["timed"].any():  # the timeline then has no place for the others
        rows = rows[rows["timed"]]
    rows = rows[np.lexsort((rows["start"], rows["recording"]))]
    times = np.column_stack((rows["start"], rows["end"])).ravel().astype(float)
    so_far = sums_before(rows["expected_errors"].astype(float)).repeat(2)[1:-1]
    return ErrorProfile(rows["recording"].repeat(2), times, so_far)
