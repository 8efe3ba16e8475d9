"""The commands that correct, and their bar under the transcript: undo, marks, progress and special letters."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from inspector.backend.display.before_correction import progress_line
from inspector.viewmodels.session import Session
from inspector.views.common import dialogs
from inspector.views.common.widgets import ElidedLabel, action_button, row
from inspector.views.review.letter_palette import LetterPalette
from inspector.views.review.typing_field import TypingField
from inspector.views.shell.actions import Actions


class CorrectingBar(QFrame):
    def __init__(self, session: Session, actions: Actions, field: TypingField) -> None:
        super().__init__()
        self.setObjectName("bar")
        self._session = session
        self._actions = actions
        self._editor = session.editor
        self.progress = ElidedLabel("muted")
        self.letters = LetterPalette(session, field)
        self.buttons = {name: action_button(actions[name]) for name in ("undo", "redo", "doubtful", "check_next")}
        self.buttons["check_next"].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        actions["check_next"].setIconText(self.tr("Check"))
        buttons = row(*self.buttons.values(), spacing=0)
        self.setLayout(row(buttons, self.progress, self.letters, margins=(6, 2, 6, 2), stretch=self.progress))
        for signal in (session.review.opened, session.review.edited, session.navigation.changed):
            signal.connect(self._follow)
        self._tiers: tuple[str, ...] | None = None
        self._follow()

    def handlers(self) -> dict[str, Callable[[], object]]:
        editor = self._editor
        text_input = self._session.text_input
        return {
            "undo": editor.undo,
            "redo": editor.redo,
            "type": text_input.start,
            "letters": self.letters.show_all,
            "insert": text_input.insert,
            "split": text_input.split,
            "merge": text_input.merge,
            "delete": editor.delete,
            "revert": editor.revert,
            "start_earlier": partial(editor.nudge, "start", -1),
            "start_later": partial(editor.nudge, "start", 1),
            "end_earlier": partial(editor.nudge, "end", -1),
            "end_later": partial(editor.nudge, "end", 1),
            "start_here": partial(editor.nudge, "start", None),
            "end_here": partial(editor.nudge, "end", None),
            "check_next": text_input.check_and_go_on,
            "checked": partial(editor.toggle, "checked"),
            "doubtful": partial(editor.toggle, "doubtful"),
            "speaker": self._ask_speaker,
            "rename_speaker": self._ask_name,
            "add_tier": self._ask_tier,
        }

    def _follow(self) -> None:
        review, (undo, redo) = self._session.review, self._editor.step_names()
        reviewing = self._session.navigation.page == "review"
        self._actions.enable(undo=reviewing and bool(undo), redo=reviewing and bool(redo))
        self._actions["undo"].setText(self.tr("&Undo {}").format(undo or "").strip())
        self._actions["redo"].setText(self.tr("&Redo {}").format(redo or "").strip())
        self.progress.setText(progress_line(review.transcript) if review.file else "")
        if (tiers := review.transcript.own_tiers if review.file else ()) != self._tiers:
            self._tiers = tiers
            for name, act in (("rename_tier", self._ask_tier_name), ("remove_tier", self._editor.remove_tier)):
                menu = self._actions.menus[name]
                for action in menu.actions():  # not `clear`: one of them may be what is running
                    menu.removeAction(action)
                    action.deleteLater()
                menu.setEnabled(bool(tiers))
                for tier in tiers:
                    menu.addAction(tier.replace("&", "&&"), partial(act, tier))

    def _ask_speaker(self) -> None:
        nobody = self.tr("(no speaker)")
        editor = self._editor
        dialogs.ask_for_text(
            self,
            self.tr("Set the speaker"),
            self.tr("Who speaks in the selected segments? Choose a name, or type a new one."),
            lambda name: editor.set_speaker(None if name == nobody else name),
            [*self._session.review.transcript.speakers, nobody],
            text=editor.speaker or "",
        )

    def _ask_name(self) -> None:
        old = self._editor.speaker
        question = (
            self.tr("A new name for {}").format(old) if old else self.tr("A name for all segments that have no speaker")
        )
        dialogs.ask_for_text(self, self.tr("Rename the speaker"), question, self._editor.rename_speaker, text=old)

    def _ask_tier(self) -> None:
        question = self.tr(
            "Each segment gets a line for it, such as a translation or notes. Tab moves between the lines. Its name:"
        )
        dialogs.ask_for_text(
            self, self.tr("Add a tier"), question, self._session.text_input.add_tier, text=self.tr("translation")
        )

    def _ask_tier_name(self, old: str) -> None:
        rename = partial(self._editor.rename_tier, old)
        dialogs.ask_for_text(
            self, self.tr("Rename the tier"), self.tr("A new name for {}").format(old), rename, text=old
        )
