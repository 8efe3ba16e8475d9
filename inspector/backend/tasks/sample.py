"""What the window asks a worker for: the error rates from the random sample of a file or a folder."""

from inspector.backend.analysis.sample.estimate import Estimate
from inspector.backend.corpus.error_rate import Tallies, estimate_error_rate, estimate_folder
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.storage.open_review import OpenRequest

_kept: Tallies = {}  # so that after each stretch only its own file is read again


def estimate_sample(source: Corrected | OpenRequest, keep_punctuation: bool) -> Estimate:
    """The estimate for the open transcript or for a folder, with the one stretch that is next."""
    if isinstance(source, Corrected):
        return estimate_error_rate(source, keep_punctuation, ahead=1)
    for path in [path for path in _kept if not path.is_relative_to(source.path)]:
        del _kept[path]
    return estimate_folder(source, keep_punctuation, 1, _kept)
