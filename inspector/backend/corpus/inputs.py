"""The transcripts that a command is given, as files or as folders."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from inspector.backend.corpus.listing import list_folder
from inspector.backend.corpus.members import Member, open_member, with_chosen_recording
from inspector.backend.storage.chosen_reading import read_as_chosen
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.open_transcript import open_review_file
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.storage.review import OpenReview
from inspector.backend.storage.review_file.names import is_review
from inspector.backend.storage.store import Store
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.transcript.model import Transcript


class Inputs:
    """A file means that very file. A folder gives each of its recordings as the window would, corrections included."""

    def __init__(self, paths: Iterable[Path], store: Store | None = None) -> None:
        self._store = store or Store()
        self._finder = self._store.finder()
        self._members: dict[Path, Member] = {}
        self.by_name: dict[str, Path] = {}  # those that were found in folders, by their recording's name
        self.corrections_used: dict[Path, Path] = {}  # for those of them that have been read, their review file
        self.warnings: dict[Path, list[str]] = {}  # and what must be said of their corrections
        self.last_review: OpenReview | None = None  # of the file that was last read, unless that was a bare source
        files = []
        for path in paths:
            files += self._files_in(path) if os.path.isdir(path) else [path]  # noqa: PTH112 (Path.is_dir can raise)
        self.files = list(dict.fromkeys(files))

    def read(
        self,
        file: Path,
        tokenizer: Tokenizer | None = None,
        choice: ReadingChoice = NO_CHOICE,
        preferred: ReadingChoice = NO_CHOICE,
    ) -> Transcript:
        """One of `files`. Its warnings name any corrections that it leaves out, and any preferred choice not met."""
        self.last_review = None
        if not (member := self._members.get(file)):
            if is_review(file):
                self.last_review, transcript = open_review_file(file)
                return transcript
            return _read_alone(file, tokenizer, choice, preferred)
        request = replace(member.request, tokenizer=tokenizer, choice=choice.for_many(), preferred=preferred)
        review = open_member(member._replace(request=request), self._finder)
        self.last_review = review
        self.warnings[file] = review.warnings()
        transcript = with_chosen_recording(member, review.transcript_with_warnings())
        if not review.is_saved:
            return replace(transcript.original, warnings=transcript.warnings, audio=transcript.audio)
        self.corrections_used[file] = review.saved.path
        return replace(transcript, path=file).without_replaced_tokens()

    def _files_in(self, folder: Path) -> list[Path]:
        files = []
        for group in list_folder(folder, self._finder):
            # A remembered choice may set the review file aside.
            file = group.path if self._finder.choices.of(group.path) else group.shown_path
            self._members[file] = Member(group, OpenRequest(group.path, store=self._store), "")
            self.by_name[group.name] = file
            files.append(file)
        return files


def _read_alone(file: Path, tokenizer: Tokenizer | None, choice: ReadingChoice, preferred: ReadingChoice) -> Transcript:
    transcript, _, unmet = read_as_chosen(file, tokenizer, choice, preferred)
    return replace(transcript, warnings=[*unmet, *transcript.warnings]) if unmet else transcript
