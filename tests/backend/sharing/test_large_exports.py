"""Large exports, which the review remembers unread."""

import json
import shutil

import pytest

import inspector
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import FORMATS
from inspector.backend.sharing import unread
from inspector.backend.sharing.reading_back import read_back
from inspector.backend.sharing.sending import send
from inspector.backend.sharing.work import Work
from inspector.backend.storage.open_review import OpenRequest, open_review
from tests.backend.sharing.editing_outside import LINES, column, retype_in_eaf, talk


@pytest.fixture(autouse=True)
def every_export_is_large(monkeypatch):
    monkeypatch.setattr(unread, "LARGE_BYTES", 0)


@pytest.fixture
def source(tmp_path):
    """A corrected transcript, closed after its export to talk.eaf."""
    with inspector.open_review(path := talk(tmp_path)) as review:
        review.set_text(0, "bàbá mi dé")
        review.set_note(0, "ft", "my father came")
        review.export(tmp_path / "talk.eaf")
    return path


@pytest.mark.parametrize("name", ["eaf", "textgrid", "srt", "vtt", "ctm", "csv", "tsv", "flextext", "json"])
def test_reading_later_gives_what_reading_at_once_would(source, tmp_path, name):
    review = open_review(OpenRequest(source))
    work = Work.of(review.document, review.writer())
    path = tmp_path / f"out{FORMATS[name].suffix}"
    record = send(work, path, FORMATS[name], ExportOptions()).export
    at_once = read_back(work, path).export
    path.unlink()
    later = unread.as_read(work, record)
    assert record.segments == ()
    assert record.format == at_once.format
    assert len(later.segments) == 3
    for field in ("sha256", "segments", "speech_tiers", "note_tiers", "other_tiers"):
        assert getattr(later, field) == getattr(at_once, field)


@pytest.mark.parametrize("name", ["talk.eaf", "from Adé.eaf"])
def test_an_edit_comes_back_after_reopening_and_takes_no_later_correction_back(source, tmp_path, name):
    path = shutil.move(tmp_path / "talk.eaf", tmp_path / name)
    retype_in_eaf(path, "utterances", 1, "ó lọ sí oko")
    with inspector.open_review(source) as review:
        review.set_text(0, "bàbá wa dé")
        assert review.merge(path) == []
        assert column(review, "text") == ["bàbá wa dé", "ó lọ sí oko", LINES[2]]
        assert column(review, "notes")[0] == {"ft": "my father came"}


def test_only_a_changed_file_is_reported_and_kept_from_overwriting(source, tmp_path):
    with inspector.open_review(source) as review:
        assert review.changed_exports() == []
        retype_in_eaf(tmp_path / "talk.eaf", "utterances", 1, "ó lọ sí oko")
        assert review.changed_exports() == ["talk.eaf was changed elsewhere: the text of 1 segment."]
        with pytest.raises(inspector.InspectorError, match="Merge it first"):
            review.export(tmp_path / "talk.eaf")


def test_a_damaged_copy_in_the_review_file_counts_as_no_record(source, tmp_path):
    file = tmp_path / "talk.review.json"
    contents = json.loads(file.read_text("utf-8"))
    kept = contents["exports"][0]["unread"]
    kept["deflated"] = kept["deflated"][:40]
    file.write_text(json.dumps(contents), "utf-8")
    retype_in_eaf(tmp_path / "talk.eaf", "utterances", 1, "ó lọ sí oko")
    with inspector.open_review(source) as review:
        assert review.merge(tmp_path / "talk.eaf") == []
        assert column(review, "text") == ["bàbá mi dé", "ó lọ sí oko", LINES[2]]
