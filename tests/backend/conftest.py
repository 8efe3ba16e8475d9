import shutil

import pytest

from inspector.backend.base import bundled
from inspector.backend.corrections.edits.text import retype
from inspector.backend.storage.open_review import OpenRequest, open_review
from inspector.backend.storage.reading_choice import ReadingChoice


class Desk:
    """What one window does with a file, without the window."""

    def __init__(self, path, tier=None, **options):
        self.review = open_review(OpenRequest(path, choice=ReadingChoice.of(tier=tier), **options))
        self.document = self.review.document
        self.autosave = self.review.save_as_you_go()

    @property
    def transcript(self):
        return self.document.transcript

    @property
    def texts(self):
        return self.transcript.segments.texts()

    def edit(self, function, *arguments):
        assert self.document.edit("step", lambda found: function(found, *arguments))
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
def opened():
    desks = []

    def opened(path, **options):
        desks.append(Desk(path, **options))
        return desks[-1]

    yield opened
    for desk in desks:
        desk.close()
