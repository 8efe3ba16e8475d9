"""For a longer run, set MONKEY_STEPS and MONKEY_SEED."""

import os

import pytest
from PySide6.QtCore import QAbstractItemModel
from PySide6.QtWidgets import QAbstractItemView, QComboBox

from inspector import open_transcript
from inspector.viewmodels.audio import output
from inspector.viewmodels.common.navigation import PAGES
from tests.end_to_end.monkey import Monkey, files_to_drop
from tests.end_to_end.test_listening import Ears
from tests.support import stand_in, written


@pytest.fixture(autouse=True)
def silent(monkeypatch):
    monkeypatch.setattr(output, "OutputDevice", lambda parent: Ears())


def test_random_use_raises_nothing_and_changes_no_source(user, tmp_path, qtlog):
    files = files_to_drop(tmp_path / "work")
    sources = {path: path.read_bytes() for path in files if path.is_file()}
    user.drop(tmp_path / "work" / "openai-whisper.tiny.words.json")
    user.click_item(1, "second")
    user.press("Del")
    monkey, log = Monkey(user.window, files, int(os.environ.get("MONKEY_SEED", "1"))), user.session.preferences.log
    with user.qtbot.captureExceptions() as raised:
        for _ in range(int(os.environ.get("MONKEY_STEPS", "600"))):
            monkey.step()
            if monkey.dice.random() < 0.1:  # mostly, the next action meets work that is still going on
                user.wait()
            if raised or log.exists() or any(not each.ignored for each in qtlog.records):
                pytest.fail("\n".join([*monkey.done[-25:], log.read_text("utf-8") if log.exists() else ""]))
        user.window.close()
    assert not raised
    assert {path: path.read_bytes() for path in sources} == sources
    saved = list((tmp_path / "work").glob("*.review.json"))
    assert saved
    assert all(open_transcript(path).to_dict()["format"] for path in saved)


def test_every_item_model_passes_qts_own_tests(user, tmp_path, qtmodeltester):
    (folder := tmp_path / "corpus").mkdir()
    talk = written(folder, "talk.ctm", "".join(f"r 1 {at} 1 {word}\n" for at, word in enumerate(["tʰa", *"ab" * 9])))
    user.drop(folder)
    user.drop(talk, stand_in("ctc_wav2vec2"))
    user.click_item(1, "tʰa")
    user.press("Ctrl+F", "A", "Ctrl+3")
    user.drop(written(tmp_path, "reference.txt", "tha a b"))
    user.session.links.encode("tʰa b")
    user.session.links.fit_transcript()
    for page in PAGES:
        user.session.navigation.show(page)
        user.wait()
    views = [*user.window.findChildren(QAbstractItemView), *user.window.findChildren(QComboBox)]
    owned = (each for owner in (user.window, user.session) for each in owner.findChildren(QAbstractItemModel))
    models = {each for each in (*owned, *(view.model() for view in views)) if "inspector" in type(each).__module__}
    assert {type(each).__name__ for each in models if each.rowCount()} >= {
        "ConfusionsModel", "CorpusTable", "FactModel", "GraphemesModel", "Keymap", "LaneModel", "SearchModel",
        "LoadedTokenizers", "TokenModel", "TranscriptModel", "VocabularyModel",
    }  # fmt: skip
    for model in models:
        qtmodeltester.check(model)
