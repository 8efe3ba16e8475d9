from dataclasses import replace

import pytest

import inspector
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.document import Document
from inspector.backend.corrections.entries import Corrections
from tests.support import written


@pytest.fixture
def document_of(tmp_path):
    """A document that is kept in memory only. `source` sets fields of the transcript that was read."""

    def document_of(name, text, **source):
        original = replace(inspector.open_transcript(written(tmp_path, name, text)), **source)
        return Document(Corrected.untouched(original), Corrections())

    return document_of
