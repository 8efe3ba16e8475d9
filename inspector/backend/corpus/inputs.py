"""The transcripts that a command is given, as files or as folders."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from inspector.backend.corpus.listing import list_folder
from inspector.backend.corpus.members import Member, open_member
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.open_transcript import open_transcript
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
        files = []
        for path in paths:
            files += self._files_in(path) if os.path.isdir(path) else [path]  # noqa: PTH112 (Path.is_dir can raise)
        self.files = list(dict.fromkeys(files))

    def read(
        self,
        file: Path,
        tokenizer: Tokenizer | None = None,
        encoding: str | None = None,
        tier: str | Iterable[str] | None = None,
    ) -> Transcript:
        """One of `files`. Its warnings name any corrections that it leaves out."""
        tiers = tier if tier is None or isinstance(tier, str) else tuple(tier)
        if not (member := self._members.get(file)):
            return open_transcript(file, tokenizer, encoding, tiers)
        request = replace(member.request, tokenizer=tokenizer, encoding=encoding, tier=tiers)
        review = open_member(member._replace(request=request), self._finder)
        self.warnings[file] = review.warnings()
        transcript = review.transcript_with_warnings()
        if not review.is_saved:
            return replace(transcript.original, warnings=transcript.warnings)
        self.corrections_used[file] = review.saved.path
        return replace(transcript, path=file).without_replaced_tokens()

    def _files_in(self, folder: Path) -> list[Path]:
        files = []
        for group in list_folder(folder, self._finder):
            file = group.shown_path
            self._members[file] = Member(group, OpenRequest(group.path, store=self._store), "")
            self.by_name[group.name] = file
            files.append(file)
        return files
