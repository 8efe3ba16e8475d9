import json

import pytest
from PySide6.QtGui import QAction, QKeySequence

from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import FORMATS
from inspector.viewmodels.review.exporter import ExportChoices
from inspector.views.shell.actions import default_keys
from inspector.views.shell.command import Command
from inspector.views.shell.command_ids import CommandId, SubmenuId
from inspector.views.shell.menus.bar import COMMANDS
from tests.backend.audio.sounds import noise, recorded, transcript_of
from tests.support import DATA

SEGMENTS = 0
RELEASED_KEYS = json.loads((DATA / "keys-0.1.0.json").read_text("utf-8"))


def enabled(user):
    return {id for id, action in user.window.commands.items() if action.isEnabled()}


def test_every_id_has_its_place_in_the_menus(user):
    assert set(user.window.commands) == set(CommandId)
    assert set(user.window.commands.menus) == set(SubmenuId)


def test_released_commands_keep_their_saved_names_and_their_keys():
    for name, keys in RELEASED_KEYS.items():
        assert set(keys) <= set(COMMANDS[CommandId(name)].keys), name


def test_keys_saved_by_an_earlier_release_still_work(user, tmp_path):
    user.window.close()
    (tmp_path / "settings.ini").write_text('[General]\nkeys="doubtful=F2", "=Ctrl+D", "page_fit=Ctrl+F4", "gone=F3"\n')
    user.start()
    user.drop(transcript_of(tmp_path / "talk.json", [("one", 0.5, 1)]))
    user.click_item(SEGMENTS, "one")
    user.press("F2", "Ctrl+D")
    assert user.session.review.transcript.status(0) == "doubtful"
    user.press("Ctrl+F4")  # on some systems a standard key for Close
    assert user.session.navigation.page == "fit"
    assert user.session.review.file
    assert "F3" in user.window.commands.keymap.keys_of(CommandId.FIND_NEXT)


def test_a_standard_key_is_added_only_where_it_is_free(qapp, monkeypatch):
    system_keys = [QKeySequence(key) for key in ("F3", "Ctrl+G", "Ctrl+F9", "Find")]
    monkeypatch.setattr(QKeySequence, "keyBindings", lambda _: system_keys)
    find_next = Command(CommandId.FIND_NEXT, "", run=print, keys=["F3"], standard_key=QKeySequence.StandardKey.FindNext)
    go_to = Command(CommandId.GO_TO, "", run=print, keys=["Ctrl+G"])
    assert default_keys([find_next, go_to]) == {"find_next": ["F3", "Ctrl+F9"], "go_to": ["Ctrl+G"]}


def test_only_quit_and_about_move_to_the_application_menu(user):
    roles = {id: action.menuRole() for id, action in user.window.commands.items()}
    moved = {id: role for id, role in roles.items() if role != QAction.MenuRole.NoRole}
    assert moved == {CommandId.QUIT: QAction.MenuRole.QuitRole, CommandId.ABOUT: QAction.MenuRole.AboutRole}


def test_commands_follow_the_file_the_selection_and_the_page(user, tmp_path):
    watched = {CommandId.EXPORT, CommandId.PLAY, CommandId.SPLIT, CommandId.UNDO, CommandId.REDO}
    assert enabled(user) & watched == set()
    recorded(tmp_path / "talk.wav", noise(2))
    user.drop(transcript_of(tmp_path / "talk.json", [("one", 0.5, 1)]))
    assert enabled(user) & watched == {CommandId.EXPORT, CommandId.PLAY}
    user.click_item(SEGMENTS, "one")
    user.press("Ctrl+D")
    assert enabled(user) & watched == watched - {CommandId.REDO}
    user.press("Ctrl+Z", "Ctrl+L")
    assert enabled(user) & watched == watched - {CommandId.UNDO}
    assert user.window.commands[CommandId.LOOP].isChecked()
    user.press("Ctrl+2")
    assert enabled(user) & watched == {CommandId.EXPORT}
    user.press("Ctrl+W")
    assert enabled(user) & watched == set()


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, ExportOptions("word", words=False, tokens=True, tier_names=(("words", "words"), ("tokens", "bits")))),
        ({"whole_corpus": True}, ExportOptions("word", words=False, tokens=True, tier_names=(("tokens", "bits"),))),
        ({"keep_own_tiers": True}, ExportOptions("word")),
        ({"format": FORMATS["csv"]}, ExportOptions("word")),
        (
            {"format": FORMATS["textgrid"], "tier_names": {}},
            ExportOptions("word", words=False, tokens=True, preset="mfa"),
        ),
    ],
)
def test_export_choices_count_only_where_the_format_has_them(changes, expected):
    controls = {
        "format": FORMATS["eaf"],
        "level": "word",
        "keep_own_tiers": False,
        "for_aligner": True,
        "ticked_tiers": {"tokens"},
        "tier_names": {"words": " ", "tokens": " bits "},
        "whole_corpus": False,
    }
    assert ExportChoices(**controls | changes).options() == expected
