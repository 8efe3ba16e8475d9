"""Reading a corpus's transcripts as the window would, corrections included."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from inspector.backend.audio.find_recording import find_recording
from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import fingerprint
from inspector.backend.corpus.listing import Group, list_folder
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.storage.catalogue import absolute
from inspector.backend.storage.open_review import OpenRequest, open_review
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.storage.review import OpenReview
from inspector.backend.storage.review_file.names import journal_of
from inspector.backend.storage.store import Finder
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.hub import cache


class Member(NamedTuple):
    """One recording of a corpus."""

    group: Group
    request: OpenRequest
    stamp: str  # changes with anything that its transcript or findings depend on


@dataclass(frozen=True)
class Corpus:
    """An open folder, and its recordings."""

    folder: Path
    members: Sequence[Member] = ()
    choice: ReadingChoice = NO_CHOICE  # as it is remembered for the folder

    @property
    def request(self) -> OpenRequest | None:
        """What lists the folder again, unless it holds no transcripts."""
        return replace(self.members[0].request, path=self.folder) if self.members else None


def open_corpus(request: OpenRequest) -> Corpus:
    """The request's path is the folder, and its other fields hold for every file."""
    finder = request.store.finder()

    def member(group: Group) -> Member:
        own = replace(request, path=group.path)
        return Member(group, own, _stamp(group, own, finder))

    members = list(map(member, list_folder(request.path, finder)))
    return Corpus(request.path, members, finder.choices.of(request.path))


def is_read_as_listed(member: Member, review: OpenReview, finder: Finder) -> bool:
    """False if a file or a choice has changed since the listing, so that the member's stamp is not this review's."""
    seen = review.saved.disk.seen
    read = {review.saved.path: seen.review, journal_of(review.saved.path): seen.journal}
    used = {absolute(path) for path, was_there in read.items() if was_there}
    is_listed = used <= set(map(absolute, member.group.files))
    return is_listed and member.stamp == _stamp(member.group, member.request, finder)


def _stamp(group: Group, request: OpenRequest, finder: Finder) -> str:
    """A journal that has gone since it was listed still counts, or the corrections would pass for none."""
    files = [(path.name, (found := fingerprint(path)) and found[:2]) for path in group.files]
    choices = request.choice, request.preferred, finder.choices.of(group.path)
    return ascii([request.tokenizer, choices, group.places, files, request.store.recordings().all_of(group.path)])


def open_quietly(request: OpenRequest, finder: Finder | None = None) -> OpenReview:
    """One file of a batch, which tells its own progress. A file whose corrections cannot be read is refused."""
    cache.ask_only_once()
    with progress.listening(lambda *_: None):
        review = open_review(request, finder)
    if review.standing.problems and not review.is_saved:  # the recogniser's text must not pass for the corrected one
        raise InspectorError(" ".join(review.standing.problems))
    return review


def open_member(member: Member, finder: Finder | None = None) -> OpenReview:
    """A member's transcript with its corrections. Those to its recording's other transcripts are named."""
    review = open_quietly(member.request, finder)
    if unused := [path.name for path in member.group.unused_reviews]:
        problem = f"The corrections in {listed(unused)} are to another transcript of this recording, and are not used."
        review.standing = replace(review.standing, problems=(*review.standing.problems, problem))
    return review


def with_chosen_recording(member: Member, transcript: Corrected) -> Corrected:
    """With the recording that the user chose in Review, which no review file names before the first correction."""
    if len(transcript.recordings) > 1:
        return transcript
    chosen = member.request.store.recordings().chosen(member.request.path, next(iter(transcript.recordings), None))
    return replace(transcript, audio=find_recording(transcript, chosen=chosen)) if chosen else transcript


def finder_for(members: Sequence[Member]) -> Finder | None:
    """One for a batch, so that a folder is not listed again for each file."""
    return members[0].request.store.finder() if members else None
