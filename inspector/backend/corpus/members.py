"""Reading a corpus's transcripts as the window would, corrections included."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus.listing import Group, list_folder
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.storage.open_review import OpenRequest, resume
from inspector.backend.storage.review_file.load import fingerprint
from inspector.backend.storage.review_file.schema import SUFFIX, journal_of
from inspector.backend.tokenizer.hub import cache

_MOST_ROWS_KEPT = 8_000_000  # words and tokens: about 300 hours, and 400 MB
_KEPT_PER_REPORT = 50  # these pass so quickly that a report for each would flood the window


class Member(NamedTuple):
    group: Group
    request: OpenRequest
    stamp: str  # changes with anything that its transcript or findings depend on


@dataclass(frozen=True)
class Corpus:
    folder: Path
    members: Sequence[Member] = ()


_kept: dict[Path, tuple[str, Corrected]] = {}


def open_corpus(request: OpenRequest) -> Corpus:
    """The request's path is the folder, and its other fields hold for every file."""
    spare: list[Path] = []
    with suppress(OSError):
        spare = sorted(request.spare.iterdir())

    def member(group: Group) -> Member:
        name = group.name.rpartition("/")[2]
        journals = map(journal_of, group.reviews or [group.path.with_suffix(SUFFIX)])
        files = [*group.files, *journals, *(path for path in spare if path.name.startswith(name))]
        stamp = [request.tokenizer, request.encoding, *((path.name, fingerprint(path)) for path in files)]
        return Member(group, replace(request, path=group.path), ascii(stamp))

    return Corpus(request.path, list(map(member, list_folder(request.path))))


def read(member: Member) -> Corrected:
    """Quietly, as progress is told for the corpus and not for each file."""
    cache.ask_only_once()
    with progress.listening(lambda *_: None):
        return resume(member.request).transcript


def read_all(corpus: Corpus, activity: str, unread: list[str]) -> Iterator[tuple[int, Corrected]]:
    """Each member's place and transcript. They stay in this process, so that the next search need not read them."""
    wanted = {member.request.path: member.stamp for member in corpus.members}
    for path in [path for path, (stamp, _) in _kept.items() if wanted.get(path) != stamp]:
        del _kept[path]
    room = _MOST_ROWS_KEPT - sum(len(each.words) + len(each.tokens) for _, each in _kept.values())
    for place, member in enumerate(corpus.members):
        found = _kept.get(member.request.path)
        if not found or place % _KEPT_PER_REPORT == 0:
            progress.report(activity, place / len(corpus.members))
        if found:
            yield place, found[1]
            continue
        try:
            transcript = read(member)
        except InspectorError:
            unread.append(member.group.name)
            continue
        if (room := room - len(transcript.words) - len(transcript.tokens)) > 0:
            _kept[member.request.path] = member.stamp, transcript
        yield place, transcript
