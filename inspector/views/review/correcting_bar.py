"""The bar under the transcript: undo, marks, progress and special letters."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from inspector.backend.display.before_correction import progress_line
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput
from inspector.views.common import dialogs
from inspector.views.common.widgets import ElidedLabel, action_button, row, without_mnemonics
from inspector.views.review.letter_palette import LetterPalette
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import CommandId, SubmenuId


class CorrectingBar(QFrame):
    """Buttons for the commonest corrections, and the questions that the Correct menu asks."""

    letters: LetterPalette

    def __init__(
        self, review: ReviewState, editor: Editor, text_input: TextInput, letters: LetterPalette, actions: Actions
    ) -> None:
        super().__init__()
        self.setObjectName("bar")
        self._actions = actions
        self._review = review
        self._editor = editor
        self._text_input = text_input
        self.progress = ElidedLabel("muted")
        self.letters = letters
        commands = (CommandId.UNDO, CommandId.REDO, CommandId.DOUBTFUL, CommandId.CHECK_NEXT)
        self.buttons = {command: action_button(actions[command]) for command in commands}
        self.buttons[CommandId.CHECK_NEXT].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        actions[CommandId.CHECK_NEXT].setIconText(self.tr("Check"))
        buttons = row(*self.buttons.values(), spacing=0)
        self._row = row(buttons, self.progress, self.letters, margins=(6, 2, 6, 2), stretch=self.progress)
        self.setLayout(self._row)
        for signal in (review.opened, review.edited):
            signal.connect(self._follow)
        self._tiers: tuple[str, ...] | None = None
        self._follow()

    def add_link(self, link: QWidget) -> None:
        """Put it between the progress and the letters."""
        self._row.insertWidget(self._row.indexOf(self.letters), link)

    def ask_for_speaker(self) -> None:
        """A numbered menu of the known names, so that a digit picks one."""
        editor = self._editor
        if not editor.speakers:
            self._ask_for_new_speaker()
            return
        menu = QMenu(self)
        menu.setAccessibleName(self.tr("Speakers"))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for number, name in enumerate(editor.speakers, 1):
            key = f"&{number}" if number <= 9 else str(number)
            choice = menu.addAction(f"{key}   {without_mnemonics(name)}", partial(editor.set_speaker, name))
            if name == editor.speaker:
                menu.setDefaultAction(choice)
                menu.setActiveAction(choice)
        menu.addSeparator()
        menu.addAction(self.tr("&0   No speaker"), partial(editor.set_speaker, None))
        menu.addAction(self.tr("&New speaker…"), self._ask_for_new_speaker)
        menu.popup(self.mapToGlobal(QPoint(8, -menu.sizeHint().height())))

    def _ask_for_new_speaker(self) -> None:
        question = self.tr("Who speaks in the selected segments?")
        dialogs.ask_for_text(self, self.tr("Set the speaker"), question, self._editor.set_speaker)

    def ask_to_rename_speaker(self) -> None:
        old = self._editor.speaker
        question = (
            self.tr("A new name for {}").format(old) if old else self.tr("A name for all segments that have no speaker")
        )
        names = self._editor.speakers if self._editor.corpus_speakers else []
        rename = self._editor.rename_speaker
        dialogs.ask_for_text(self, self.tr("Rename the speaker"), question, rename, names, text=old or "")

    def ask_for_tier(self) -> None:
        question = self.tr(
            "Each segment gets a line for it, such as a translation or notes. Tab moves between the lines. Its name:"
        )
        dialogs.ask_for_text(
            self, self.tr("Add a tier"), question, self._text_input.add_tier, text=self.tr("translation")
        )

    def _follow(self) -> None:
        review = self._review
        undo, redo = self._editor.step_names()
        self._actions[CommandId.UNDO].setText(self.tr("&Undo {}").format(undo or "").strip())
        self._actions[CommandId.REDO].setText(self.tr("&Redo {}").format(redo or "").strip())
        self.progress.setText(progress_line(review.transcript) if review.file else "")
        tiers = review.transcript.own_tiers if review.file else ()
        if tiers != self._tiers:
            self._tiers = tiers
            self._list_tiers(SubmenuId.RENAME_TIER, tiers, self._ask_tier_name)
            self._list_tiers(SubmenuId.REMOVE_TIER, tiers, self._editor.remove_tier)

    def _list_tiers(self, submenu: SubmenuId, tiers: tuple[str, ...], act: Callable[[str], object]) -> None:
        menu = self._actions.menus[submenu]
        for action in menu.actions():  # not `clear`: one of them may be what is running
            menu.removeAction(action)
            action.deleteLater()
        menu.setEnabled(bool(tiers))
        for tier in tiers:
            menu.addAction(without_mnemonics(tier), partial(act, tier))

    def _ask_tier_name(self, old: str) -> None:
        rename = partial(self._editor.rename_tier, old)
        dialogs.ask_for_text(
            self, self.tr("Rename the tier"), self.tr("A new name for {}").format(old), rename, text=old
        )
