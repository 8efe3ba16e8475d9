import shutil

import pytest

from inspector.backend.base import bundled
from inspector.backend.corrections.document import Document
from inspector.backend.corrections.edits.text import retype
from inspector.backend.storage.autosave import Autosave
from inspector.backend.storage.open_review import OpenRequest, resume


class Desk:
    """What one window does with a file, without the window."""

    def __init__(self, path, spare, **options):
        self.work = resume(OpenRequest(path, spare=spare, **options))
        self.document = Document(self.work.transcript, self.work.saved.corrections)
        self.autosave = Autosave(self.work.saved, self.transcript.original, self.work.shape, spare)

    @property
    def transcript(self):
        return self.document.transcript

    @property
    def texts(self):
        return self.transcript.segments.texts()

    def edit(self, function, *arguments):
        self.autosave.record(self.document.edit("step", lambda found: function(found, *arguments)).change)
        return self

    def type(self, row, text):
        return self.edit(retype, row, text)

    def close(self):
        self.autosave.close()
        return self.autosave.state


@pytest.fixture
def talk(tmp_path):
    (tmp_path / "field").mkdir()
    return shutil.copyfile(bundled.OFFLINE_DEMO, tmp_path / "field" / "talk.json")


@pytest.fixture
def opened(tmp_path):
    desks = []

    def opened(path, **options):
        desks.append(Desk(path, tmp_path / "spare", **options))
        return desks[-1]

    yield opened
    for desk in desks:
        desk.close()
