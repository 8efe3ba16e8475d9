"""Reading a corpus's transcripts as the window would, corrections included."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from inspector.backend.audio.find_recording import find_recording
from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import fingerprint
from inspector.backend.corpus.listing import Group, list_folder
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.storage.open_review import OpenRequest, open_review
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.storage.review import OpenReview
from inspector.backend.storage.store import Finder
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.hub import cache

_MOST_ROWS_KEPT = 8_000_000  # words and tokens: about 300 hours, and 400 MB
_KEPT_PER_REPORT = 50  # these pass so quickly that a report for each would flood the window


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


class _Kept(NamedTuple):
    stamp: str
    transcript: Corrected
    warnings: list[str]


_kept: dict[Path, _Kept] = {}


def open_corpus(request: OpenRequest) -> Corpus:
    """The request's path is the folder, and its other fields hold for every file."""
    finder = request.store.finder()
    recordings = request.store.recordings()

    def member(group: Group) -> Member:
        files = [(path.name, found[:2]) for path in group.files if (found := fingerprint(path))]
        choices = request.choice, request.preferred, finder.choices.of(group.path)
        stamp = ascii([request.tokenizer, choices, group.places, files, recordings.all_of(group.path)])
        return Member(group, replace(request, path=group.path), stamp)

    members = list(map(member, list_folder(request.path, finder)))
    return Corpus(request.path, members, finder.choices.of(request.path))


def open_member(member: Member, finder: Finder | None = None) -> OpenReview:
    """Quietly, as progress is told for the corpus and not for each file."""
    cache.ask_only_once()
    with progress.listening(lambda *_: None):
        review = open_review(member.request, finder)
    problems = review.standing.problems
    if problems and not review.is_saved:
        raise InspectorError(" ".join(problems))  # the recogniser's text must not pass for the corrected one
    if unused := [path.name for path in member.group.unused_reviews]:
        problem = f"The corrections in {listed(unused)} are to another transcript of this recording, and are not used."
        review.standing = replace(review.standing, problems=(*problems, problem))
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


def read_all(
    corpus: Corpus, activity: str, unread: list[str], told: dict[str, list[str]] | None = None
) -> Iterator[tuple[int, Corrected]]:
    """Each member's place and transcript. They stay in this process, so that the next search need not read them.

    `told` is given, by each one's name, why it cannot be read or what must be said of its corrections.
    """
    told = {} if told is None else told
    wanted = {member.request.path: member.stamp for member in corpus.members}
    for path in [path for path, each in _kept.items() if wanted.get(path) != each.stamp]:
        del _kept[path]
    room = _MOST_ROWS_KEPT - sum(len(each.transcript.words) + len(each.transcript.tokens) for each in _kept.values())
    finder = finder_for(corpus.members)
    for place, member in enumerate(corpus.members):
        found = _kept.get(member.request.path)
        if not found or place % _KEPT_PER_REPORT == 0:
            progress.report(activity, place / len(corpus.members))
        if not found:
            try:
                review = open_member(member, finder)
            except InspectorError as error:
                unread.append(member.group.name)
                told[member.group.name] = [str(error)]
                continue
            found = _Kept(member.stamp, review.transcript, review.warnings())
            if (room := room - len(found.transcript.words) - len(found.transcript.tokens)) > 0:
                _kept[member.request.path] = found
        if found.warnings:
            told[member.group.name] = found.warnings
        yield place, found.transcript
