import multiprocessing

from PySide6.QtCore import QAbstractItemModel, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QSplitter

from inspector.backend.base import bundled
from inspector.viewmodels.common.table import plain_tip
from inspector.views.common.theme import DARK, THEME
from inspector.views.shell.export_dialog import ExportDialog
from tests.backend.formats.test_exchange import EAF
from tests.support import RECORDINGS, WHISPER, WHISPER_EN, published, read, stand_in, texts, written

SEGMENTS, WORDS, TOKENS = range(3)


def test_from_a_word_to_its_token_its_vocabulary_row_its_uses_and_encode(user, whisper, qtmodeltester):
    window = user.window
    user.drop(bundled.DEMO)
    user.click_item(WORDS, "soes")
    tree = window.review.details.facts
    assert [label for label, _ in user.facts(tree)["Tokens"]] == ["␣so", "es"]
    second_token = tree.model().index(1, 0, tree.model().index(2, 0))
    tree.scrollTo(second_token)
    user.click(tree.viewport(), tree.visualRect(second_token).center())
    assert dict(user.facts(tree)["Token"])["Id"] == "279"

    user.click(window.review.details.to_vocabulary)
    current = window.vocabulary.table.currentIndex()
    assert [current.siblingAtColumn(at).data() for at in (0, 1, 7)] == ["279", "es", "1"]
    user.click(window.vocabulary.uses)
    assert (user.session.navigation.page, user.selected) == ("review", "es")

    user.press("Alt+Up", "Ctrl+E")
    assert user.column(window.encode.table, 1) == ["Ġso", "es"]
    user.type(window.encode.text.edit, "maize")
    assert window.encode.ids.edit.toPlainText() == " ".join(map(str, whisper.encode("maize").ids))

    user.session.vocabulary.change(text="maize")  # the tester walks every row
    user.press("Ctrl+6")
    user.type(window.fit.sample.edit, "tʰa")
    user.press("Ctrl+6")
    for model in user.session.findChildren(QAbstractItemModel):
        qtmodeltester.check(model)


def test_elans_keys_move_through_the_lanes(user, whisper):
    user.drop(bundled.DEMO)
    user.click_item(WORDS, "Cusco")
    steps = {
        "Alt+Right": "Quature.",
        "Alt+Down": " Qu",
        "Right": "ature",
        "Alt+Up": "Quature.",
        "Shift+Left": "Cusco Quature.",
        "Ctrl+U": "soes",
    }
    for key, expected in steps.items():
        user.press(key)
        assert user.selected == expected
    viewport, (start, end) = user.session.review.viewport, user.session.review.span
    assert viewport.start <= start < end <= viewport.end
    user.press("Ctrl+G")
    user.answer("0:43.9")
    assert (user.selected, user.session.review.cursor) == ("The", 43_900_000)


def test_zooming_keeps_the_time_under_the_pointer(user, whisper):
    user.drop(bundled.DEMO)
    lanes, viewport = user.window.review.timeline.lanes, user.session.review.viewport
    user.press("Ctrl+0")
    assert (viewport.start, viewport.end) == (0, user.session.sound.duration_us)
    time = lanes.scale.time(700)
    for _ in range(40):
        turn = QWheelEvent(
            QPointF(700, 20),
            QPointF(700, 20),
            QPoint(),
            QPoint(0, 120),
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.ControlModifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(lanes, turn)
        lanes.repaint()
    assert viewport.length == 20_000
    assert abs(lanes.scale.time(700) - time) < 100


def test_search_ignores_accents_and_steps_through_its_matches(user, tmp_path):
    user.drop(written(tmp_path, "a.txt", "ọmọ ẹ̀kọ́\nkò sí\n"))
    user.press("Ctrl+F")
    search = user.window.review.search
    user.type(search.box.field, "ko")
    assert search.status.text() == "2 matches"
    user.press("Return")
    assert user.selected == "ẹ̀kọ́"
    user.press("F3")
    assert user.selected == "kò"
    user.click_item(WORDS, "sí")
    assert user.window.review.details.isVisible()


def test_arabic_starts_on_the_right_and_is_copied_in_logical_order(user, tmp_path):
    user.drop(written(tmp_path, "a.txt", "مرحبا بالعالم"))
    view = user.window.review.transcript
    area = view.visualRect(view.model().index(0, 1))
    user.click(view.viewport(), QPoint(area.right() - 28, area.center().y()))
    assert user.selected == "مرحبا"
    user.press("Shift+Left", "Ctrl+C")
    assert QApplication.clipboard().text() == "مرحبا بالعالم"


def test_a_bad_file_gets_a_banner_and_what_was_open_stays(user, tmp_path):
    user.drop(written(tmp_path, "good.txt", "one <s>"))
    user.drop(written(tmp_path, "cut.json", '{"segments": [{"te'))
    assert user.banners() == ["cut.json is cut off: its JSON stops early, at line 1. Copy or save the file again."]
    user.click_item(WORDS, "<s>")
    assert "&lt;s&gt;" in user.window.review.timeline.lanes.model.item_tip(user.session.review.selection)
    assert user.window.review.details.heading.toolTip() == plain_tip("<s>")


def test_a_wrong_tokenizer_offers_the_one_that_fits(user, whisper):
    user.drop(bundled.DEMO, published(WHISPER_EN).files.folder)
    assert f"does not fit this file. Use {WHISPER}" in " ".join(user.banners())
    user.accept_offer("Use the one that fits")
    assert user.window.header.chooser.currentText().startswith(f"{WHISPER} ·")


def test_offline_the_demo_works_on_every_page(offline, user):
    user.click(user.window.review.welcome.demo)
    assert user.window.review.tools.name.text() == "whisper-cpp.tiny.full.json"
    assert "synthesised" in user.banners()[0]
    user.click_item(TOKENS, "␣village")
    assert not user.window.review.details.to_vocabulary.isEnabled()
    for key, view in (
        ("Ctrl+4", user.window.encode.table),
        ("Ctrl+5", user.window.vocabulary.table),
        ("Ctrl+6", user.window.fit.graphemes),
    ):
        user.press(key)
        assert view.model().rowCount() > 10
    assert user.window.header.chooser.currentText().startswith("Sample tokenizer")
    assert user.session.review.transcript.tokenizer is None


def test_offline_a_banner_offers_to_locate_the_tokenizer(whisper, offline, user):
    user.drop(RECORDINGS / "jfk/openai-whisper.tiny.words.json")
    assert len(user.session.review.transcript.words) == 22
    user.accept_offer("Locate")
    user.answer(whisper.files.folder / "tokenizer.json")
    assert (user.banners(), user.session.review.transcript.tokens.text(1)) == ([], "␣And")


def test_bare_ids_ask_for_their_tokenizer_and_show_order(user, tmp_path):
    user.drop(written(tmp_path, "ids.json", [[300, 301, 302], [303]]))
    user.accept_offer("Locate")
    user.answer(stand_in("sai") / "tokenizer_config.json")
    assert (user.session.review.transcript.tokenizer, user.session.review.lanes.timed) == ("sai/tokenizer", False)
    user.choose(user.window.review.tools.recordings, "2")
    assert user.session.review.selected_id() == 303


def test_a_legacy_encoding_is_chosen_from_the_banner(user, tmp_path):
    user.drop(written(tmp_path, "a.txt", "привет".encode("cp1251")))
    user.accept_offer("Choose the encoding")
    user.answer("windows-1251")
    assert user.column(user.window.review.transcript, 1) == ["привет"]


def test_speakers_and_tiers_have_lanes_and_another_tier_can_be_chosen(user, tmp_path):
    user.drop(written(tmp_path, "a.eaf", EAF))
    lanes = user.window.review.timeline.lanes.model
    assert [lanes.index(at).data() for at in range(lanes.rowCount())] == ["A", "Words", "wd", "mb"]
    user.click_item(3, "ne")
    assert user.selected == "ne"
    menu = user.window.review.file.tiers.choices
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text() == "wd").trigger()  # in the place of its speaker's other tier
    user.wait()
    assert user.column(user.window.review.transcript, 1) == ["ɛ́ one"]


def test_export_from_the_window_lists_its_repairs(user, tmp_path):
    user.drop(written(tmp_path, "a.ctm", "r 1 0 1 a\nr 1 1 0 b\nr 1 1 1 c\n"))
    user.click(user.window.header.export)
    dialog = user.window.findChild(ExportDialog)
    dialog.format.setCurrentText("Praat TextGrid (.TextGrid)")
    dialog.names["words"].setText("mots")
    user.qtbot.mouseClick(dialog.go, Qt.MouseButton.LeftButton)
    user.answer(tmp_path / "out")
    assert "had no length" in user.session.notices.by_key["done"].lines[1]
    assert {tier["name"]: texts(tier["items"]) for tier in read(tmp_path / "out.TextGrid")["tiers"]}["mots"] == [
        "a",
        "b",
        "c",
    ]


def test_layout_theme_and_recent_files_are_remembered_and_no_worker_is_left(user, tmp_path):
    user.drop(written(tmp_path, "a.txt", "one"))
    user.window.findChild(QSplitter, "review-across").setSizes([300, 900])
    user.window.commands.menus["theme"].actions()[2].trigger()
    user.window.close()
    assert multiprocessing.active_children() == []
    THEME.set_mode("light")
    user.start()
    recent = user.window.commands.menus["recent"]
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    user.wait()
    left, right = user.window.findChild(QSplitter, "review-across").sizes()
    assert (THEME.colours, user.window.review.tools.name.text(), left < right) == (DARK, "a.txt", True)
