"""The recogniser's error rate in a file or a folder, from the random sample that has been checked in it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from inspector.backend.analysis.sample.estimate import Estimate, estimate
from inspector.backend.analysis.sample.interval import FEWEST
from inspector.backend.analysis.sample.tally import Tally, tally
from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import PathLike
from inspector.backend.corpus.members import Member, finder_for, open_corpus, open_member
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.storage.open_review import OpenRequest, open_review
from inspector.backend.storage.reading_choice import ReadingChoice
from inspector.backend.storage.review import OpenReview
from inspector.backend.storage.review_file.saved import Fingerprints
from inspector.backend.storage.store import Finder
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.loading import load_tokenizer
from inspector.backend.transcript.model import Transcript

Tallies = dict[Path, tuple[str, Tally]]  # by file, each with the stamp of what it was made from


def estimate_error_rate(
    source: Transcript | PathLike,
    keep_punctuation: bool = False,
    *,
    ahead: int = FEWEST,
    tokenizer: Tokenizer | PathLike | None = None,
    encoding: str | None = None,
    tier: str | Sequence[str] | None = None,
    format: str | None = None,
) -> Estimate:
    """The recogniser's word and character error rates with 95% intervals, from a random sample checked by ear.

        estimate = inspector.estimate_error_rate("fieldwork")
        print(estimate.method or f"Check {estimate.needed} more stretches.")

    `source` is a transcript, a file or a folder. A file's saved corrections are found as the window finds them. The
    sample is checked in the window, or with `Review.mark_stretch`; `to_check` lists the next `ahead` stretches. The
    other keywords are those of `open_transcript`.
    """
    if not isinstance(ahead, int) or ahead < 0:
        raise InspectorError(f"`ahead` is a number of stretches, and cannot be {ahead!r}.")
    if isinstance(source, Transcript):
        transcript = source if isinstance(source, Corrected) else Corrected.untouched(source)
        return estimate([tally(transcript, keep_punctuation)], keep_punctuation, ahead)
    if not isinstance(source, str | os.PathLike):
        raise InspectorError(f"An estimate takes a transcript, a file or a folder, not a {type(source).__name__}.")
    if tokenizer is not None and not isinstance(tokenizer, Tokenizer):
        tokenizer = load_tokenizer(tokenizer)
    request = OpenRequest(Path(source), tokenizer, ReadingChoice.of(format, tier, encoding))
    if os.path.isdir(request.path):  # noqa: PTH112 (Path.is_dir can raise)
        return estimate_folder(replace(request, choice=request.choice.for_many()), keep_punctuation, ahead, {}, {})
    return estimate([_tally_of(open_review(request), keep_punctuation)], keep_punctuation, ahead)


def estimate_folder(
    request: OpenRequest, keep_punctuation: bool, ahead: int, kept: Tallies, opened: Mapping[Path, Corrected]
) -> Estimate:
    """One sample across all the files of a folder.

    Those in `opened` are taken as they stand there. Those in `kept` are read again only if they have changed.
    """
    members = open_corpus(request).members
    if not members:
        raise InspectorError(f"{request.path} holds no transcripts. Choose another folder.")
    finder = finder_for(members)
    tallies = []
    errors = []
    for done, member in enumerate(members):
        path = member.request.path
        stamp = f"{keep_punctuation} {member.stamp}"
        try:
            if path in opened:
                tallies.append(_named(tally(opened[path], keep_punctuation), member))
                continue
            if path not in kept or kept[path][0] != stamp:
                progress.report("Drawing the sample", done / len(members))
                kept[path] = stamp, _named(_tally_of(_read(member, finder), keep_punctuation), member)
            tallies.append(kept[path][1])
        except InspectorError as error:
            errors.append(f"{member.group.name} is left out. {error}")
    return replace(estimate(tallies, keep_punctuation, ahead), errors=tuple(errors))


def _read(member: Member, finder: Finder | None) -> OpenReview:
    """A file that the window has just closed may be caught while its journal goes into its review file."""
    review = open_member(member, finder)
    if review.saved.disk.seen != Fingerprints.of(review.saved.path):
        return open_member(member)
    return review


def _tally_of(review: OpenReview, keep_punctuation: bool) -> Tally:
    found = tally(review.transcript, keep_punctuation)
    return found._replace(warnings=(*review.warnings(), *found.warnings))


def _named(found: Tally, member: Member) -> Tally:
    """Under the name and path by which the corpus knows the file."""
    stretches = [replace(each, path=member.request.path) for each in found.stretches]
    return found._replace(name=member.group.name, stretches=stretches)
