"""Whatever two windows, kills, backups and sync programs do, no saved correction is lost or hidden.

Each edit types a word that no other does. A word is accounted for if it, or a word that was typed over it, can be seen:
in the text that opens, or in one of the other files that the user is told of.
"""

import json
import os
import re
import shutil
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from inspector.backend.corrections.edits.text import retype
from inspector.backend.storage.open_review import OpenRequest, open_review
from inspector.backend.storage.store import Store
from tests.support import written

SEGMENTS = 3
TYPED = re.compile(r"typed\d+")
any_number = st.integers(0, 30)
has_window = precondition(lambda self: self.windows)


class Killed(BaseException):
    pass


class Window:
    def __init__(self, source, store):
        self.review = open_review(OpenRequest(source, store=store))
        self.writer = self.review.writer()

    @property
    def words(self):
        return set(filter(TYPED.fullmatch, self.review.transcript.segments.texts()))


def files_in(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.glob("*.review*"))}


def words_in(folder):
    """Found without the code under test: in each file's corrections, and in each whole line of a journal."""
    found = set()
    for name, data in files_in(folder).items():
        if name.endswith(".json"):
            found.update(TYPED.findall(str(json.loads(data)["corrections"])))
        else:
            found.update(TYPED.findall(data.decode().rpartition("\n")[0]))
    return found


class Events(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.root = Path(self.scratch.name)
        self.folder = self.root / "field"
        self.source = written(self.folder, "talk.txt", "heard\n" * SEGMENTS)
        self.store = Store(self.root / "data")
        self.numbers = count()
        self.windows = []
        self.backups = []
        self.typed_over = {}  # for each word, the one that it replaced
        self.promised = set()  # words that a window has called saved
        self.has_gone_elsewhere = False
        self.no_waiting_for_disk = mock.patch("os.fsync")
        self.no_waiting_for_disk.start()

    def teardown(self):
        self.no_waiting_for_disk.stop()
        self.scratch.cleanup()

    def window(self, number):
        return self.windows[number % len(self.windows)]

    def save(self, window, compact=False):
        window.writer.save(compact)
        self.promised |= window.words

    def accounted_for(self, source):
        review = open_review(OpenRequest(source, store=self.store))
        assert review.standing.problems == ()
        others = [open_review(OpenRequest(path, store=self.store)) for path in review.standing.others]
        seen = set()
        for word in (text for each in (review, *others) for text in each.transcript.segments.texts()):
            while word in self.typed_over:
                seen.add(word)
                word = self.typed_over[word]
        return seen

    def after_destruction(self):
        """What was only in a file that someone deleted cannot be owed. What an open window holds still is."""
        self.promised = set()
        for window in self.windows:
            self.save(window)

    @precondition(lambda self: len(self.windows) < 2)
    @rule()
    def open_window(self):
        self.windows.append(Window(self.source, self.store))

    @has_window
    @rule(number=any_number, row=st.integers(0, SEGMENTS - 1), then=st.sampled_from(["journal", "compact", "wait"]))
    def type(self, number, row, then):
        window = self.window(number)
        word = f"typed{next(self.numbers)}"
        self.typed_over[word] = window.review.transcript.segments.text(row)
        window.review.document.edit("typing", lambda transcript: retype(transcript, row, word))
        if then != "wait":
            self.save(window, compact=then == "compact")

    @has_window
    @rule(number=any_number, closes=st.booleans())
    def pause_or_close(self, number, closes):
        window = self.window(number)
        self.save(window, compact=True)
        if closes:
            self.windows.remove(window)

    @has_window
    @rule(number=any_number, steps=st.integers(0, 3), tears=st.booleans())
    def kill_while_saving(self, number, steps, tears):
        window = self.window(number)
        self.windows.remove(window)
        left = iter(range(steps))

        def sync(descriptor):
            if next(left, None) is None:
                with suppress(OSError):  # a folder
                    if tears:
                        os.ftruncate(descriptor, os.fstat(descriptor).st_size - 5)
                raise Killed

        with mock.patch("os.fsync", sync), suppress(Killed):
            self.save(window, compact=True)

    @has_window
    @rule(number=any_number)
    def save_elsewhere(self, number):
        window = self.window(number)
        window.writer.move_to(self.root / f"stick{next(self.numbers)}.review.json")
        self.save(window)
        self.has_gone_elsewhere = True

    @rule()
    def copy_folder(self):
        self.backups += files_in(self.folder).items()
        copy = shutil.copytree(self.folder, self.root / f"copy{next(self.numbers)}")
        owed = words_in(copy) if self.has_gone_elsewhere else words_in(copy) | self.promised
        assert owed <= self.accounted_for(copy / self.source.name)

    @precondition(lambda self: self.backups)
    @rule(number=any_number, as_conflict=st.booleans())
    def bring_back_one_file(self, number, as_conflict):
        name, data = self.backups[number % len(self.backups)]
        if as_conflict:
            written(self.folder, name.replace(".review", f".review (conflicted copy {next(self.numbers)})"), data)
        else:
            written(self.folder, "incoming", data).replace(self.folder / name)
            self.after_destruction()

    @precondition(lambda self: files_in(self.folder))
    @rule(number=any_number)
    def delete_one_file(self, number):
        names = list(files_in(self.folder))
        (self.folder / names[number % len(names)]).unlink()
        self.after_destruction()

    @precondition(lambda self: not self.windows)
    @rule()
    def rename_source(self):
        self.source = self.source.rename(self.folder / f"talk{next(self.numbers)}.txt")

    @invariant()
    def nothing_is_lost_or_hidden(self):
        assert self.promised | words_in(self.folder) <= self.accounted_for(self.source)


TestEvents = Events.TestCase
TestEvents.settings = settings(stateful_step_count=30)
