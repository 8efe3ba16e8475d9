import doctest
import re
import shlex
import shutil

import pytest
from PySide6.QtCore import QPoint, QUrl

from inspector import cli
from inspector.backend.base import bundled
from inspector.backend.base.bundled import MANUAL
from inspector.views.shell.manual import Manual
from inspector.views.shell.menus.bar import COMMANDS
from tests.support import WAV2VEC2, published, toned_text

PAGES = [*sorted(MANUAL.glob("*.md")), MANUAL.parent / "README.md"]
ALL_TEXT = " ".join(word for page in PAGES for word in page.read_text("utf-8").split())


@pytest.fixture
def examples(whisper, tmp_path, monkeypatch):
    for name, own in {
        "talk.json": bundled.DEMO.name,
        "talk.flac": "audio.flac",
        "talk.txt": "reference.txt",
        "other.json": "openai-whisper.base.words.json",
    }.items():
        shutil.copy(bundled.DEMO.with_name(own), tmp_path / name)
    (tmp_path / "story.txt").write_text(toned_text(), "utf-8")
    published(WAV2VEC2)
    monkeypatch.chdir(tmp_path)


def test_the_commands_print_what_the_manual_shows(examples, in_process):
    blocks = re.findall(r"(?s)```console\n(.*?)```", (MANUAL / "command-line.md").read_text("utf-8"))
    runs = [each.splitlines() for block in blocks for each in block.split("$ token-inspector ")[1:]]
    assert {command.split()[0] for command, *_ in runs} == set(cli.COMMANDS) - {"open"}
    for command, *shown in runs:
        printed = in_process(*shlex.split(command)).out
        assert [line for line in shown if line not in printed] == [], printed


def test_the_python_examples_hold(examples):
    result = doctest.testfile(str(MANUAL / "python.md"), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted > 10) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name == 'docs'}-{page.name}")
def test_links_lead_somewhere_and_keys_exist(page):
    text = page.read_text("utf-8")
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / (target or page.name)
        assert linked.exists()
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in titles]
    bound = {key.replace("Return", "Enter") for command in COMMANDS.values() for key in command.keys}
    named = set(re.findall(r"(?:(?:Ctrl|Alt|Shift)\+)+(?:\w+|[^\w\s])|\bF\d+\b", text))
    assert named - bound - {"Alt+1", "Alt+9", "Shift+click", "Ctrl+wheel"} == set()


def test_the_source_files_that_the_manual_names_exist():
    named = set(re.findall(r"`((?:inspector|packaging|tests)/[\w/.-]+)`", ALL_TEXT))
    assert named
    assert [path for path in named if not (MANUAL.parent / path).exists()] == []


def test_the_menu_items_that_the_manual_names_exist(user):
    def title(action):
        return action.text().replace("&", "").removesuffix("…").removesuffix(" Token Inspector")

    menus = {title(each): each.menu() for each in user.window.menuBar().actions()}
    offered = {(name, title(item)) for name, menu in menus.items() for item in menu.actions()}
    named = set(re.findall(rf"\*\*({'|'.join(menus)}), (.+?)\*\*", ALL_TEXT))
    assert ("File", "Export") in named
    assert named - offered == set()


def test_help_opens_the_manual_with_its_pictures(user):
    user.press("Shift+F1")
    pages = user.window.findChild(Manual).pages
    assert "ten-minute tour" in pages.toPlainText()
    pages.setSource(QUrl("tour.md"))
    document = pages.document()
    assert document.resource(document.ResourceType.ImageResource, QUrl("images/review.png")).width() > 500
    pages.setSource(QUrl("formats.md#encodings"))
    assert pages.cursorForPosition(QPoint(30, 5)).block().text() == "Encodings"
