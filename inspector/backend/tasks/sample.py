"""What the window asks a worker for: the error rates from the random sample of a file or a folder."""

from pathlib import Path

from inspector.backend.analysis.sample.estimate import Estimate
from inspector.backend.corpus.error_rate import Tallies, estimate_error_rate, estimate_folder
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.storage.open_review import OpenRequest

_kept: Tallies = {}  # so that the files are not all read again after each stretch


def estimate_sample(folder: OpenRequest | None, opened: dict[Path, Corrected], keep_punctuation: bool) -> Estimate:
    """The estimate for a folder or else for the open transcript, with the one stretch that is next.

    `opened` has the open transcript, if there is one, by the path that it was opened with.
    """
    if not folder:
        (transcript,) = opened.values()
        return estimate_error_rate(transcript, keep_punctuation, ahead=1)
    for path in [path for path in _kept if path in opened or not path.is_relative_to(folder.path)]:
        del _kept[path]
    return estimate_folder(folder, keep_punctuation, 1, _kept, opened)
