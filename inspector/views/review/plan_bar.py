"""The listening plan's controls: the question of how much time there is, and the line above the findings."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.findings.planner import Planner
from inspector.viewmodels.findings.queue import FindingsModel
from inspector.views.common import dialogs
from inspector.views.common.dialogs import tr
from inspector.views.common.widgets import ElidedLabel, button, column, label, row, set_tone
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import CommandId

_MINUTES = ("5", "10", "20", "30", "60")


def ask_for_time(parent: QWidget, planner: Planner, for_corpus: bool) -> None:
    """Ask how long the user has, and plan for that."""
    none = tr("No plan")
    subject = tr("the whole corpus") if for_corpus else tr("this recording")
    question = tr(
        "How many minutes of {} can you listen to? “Next finding” then goes through the serious findings, and on "
        "to the stretches where the most errors are expected. Typing takes time on top."
    )
    begin = partial(planner.begin, for_corpus=for_corpus)
    dialogs.ask_for_text(
        parent,
        tr("Plan your listening"),
        question.format(subject),
        lambda answer: planner.end() if answer == none else begin(answer),
        [*_MINUTES, none] if planner.sitting else _MINUTES,
        text="30" if for_corpus else "10",
    )


class PlanBar(QFrame):
    """One line with the file's verdict and the plan's progress. A plan with no scores says below what it rests on."""

    def __init__(self, findings: FindingsModel, planner: Planner, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("heading-bar")
        self._findings = findings
        self._planner = planner
        self.verdict = label()
        self.status = ElidedLabel("muted")
        self.basis = label(tone="muted", wrap=True)
        self.plan = button("", actions[CommandId.PLAN].trigger, self.tr("Say how much time you have"), style="link")
        self.plan.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        line = row(self.verdict, self.status, self.plan, spacing=10, stretch=self.status)
        self.setLayout(column(line, self.basis, margins=(12, 2, 6, 2)))
        for signal in (findings.changed, planner.changed):
            signal.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        planner = self._planner
        verdict = self._findings.verdict
        self.verdict.setVisible(verdict is not None)
        if verdict:
            self.verdict.setText(verdict.title)
            self.verdict.setToolTip(plain_tip(verdict.reason))
            set_tone(self.verdict, "warning" if verdict.advice == "retype" else "")
        is_planned = planner.open_name is not None
        status = planner.status if is_planned else ""
        self.status.setText(status)
        self.status.setToolTip(plain_tip(f"{status}\n{planner.basis}" if is_planned else ""))
        self.plan.setText(self.tr("Plan…") if is_planned else self.tr("Plan your listening…"))
        self.basis.setText(planner.basis)
        self.basis.setVisible(is_planned and planner.lacks_scores)
