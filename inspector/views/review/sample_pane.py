"""The random sample: the stretch to check, the error rates so far, and the method to copy."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFrame, QScrollArea, QWidget

from inspector.viewmodels.common.keymap import shown
from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.sample import summary
from inspector.viewmodels.sample.sampler import Sampler
from inspector.views.common.widgets import button, check_box, column, label, panel, row
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import CommandId


class SamplePane(QWidget):
    """The Sample tab beside the transcript."""

    def __init__(self, sampler: Sampler, actions: Actions) -> None:
        super().__init__()
        self._sampler = sampler
        self._actions = actions
        self.task = label(wrap=True)
        self.figures = [(label(size=1.6, bold=True), label(tone="muted")) for _ in range(2)]
        self.progress = label(tone="muted", wrap=True)
        self.warning = label(tone="warning", wrap=True)
        self.method = label(tone="muted", wrap=True)
        self.whole_folder = check_box(self.tr("Whole folder"), sampler.set_whole_folder)
        self.punctuation = check_box(self.tr("Count punctuation"), sampler.set_keep_punctuation)
        self._rates = panel(row(*(row(*each) for each in self.figures), None, spacing=20))
        parts = self.task, self._rates, self.progress, self.warning, self.method, self.punctuation, None
        scroller = QScrollArea()
        scroller.setWidget(panel(column(*parts, margins=(12, 8, 12, 8), spacing=6), "pane"))
        scroller.setWidgetResizable(True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setAccessibleName(self.tr("Random sample"))
        self.setLayout(column(scroller, self._bar(), stretch=scroller))
        self.setFocusProxy(scroller)
        sampler.changed.connect(self._follow)
        actions.keymap.changed.connect(self._follow)
        self._follow()

    def _bar(self) -> QWidget:
        self.start = button("", self._sampler.go, style="primary")
        self.check = button(self.tr("Checked, next"), self._sampler.check_and_go_on, style="primary")
        self.again = button(self.tr("Play again"), self._sampler.go)
        self.copy = button(self.tr("Copy the method"), self._copy, style="link")
        for each in (self.start, self.check, self.again, self.copy):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        bar = QFrame()
        bar.setObjectName("bar")
        parts = self.start, self.check, self.again, self.whole_folder, None, self.copy
        bar.setLayout(row(*parts, margins=(6, 2, 6, 2), spacing=6))
        return bar

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.method.text())

    def _follow(self) -> None:
        sampler = self._sampler
        estimate = sampler.estimate
        keys = self._actions.keymap.keys_of(CommandId.CHECK_NEXT)
        key = shown(keys[0]).replace("Return", "Enter") if keys else self.tr("“Checked, next”")
        for line, text in (
            (self.task, summary.task(sampler, key)),
            (self.progress, summary.progress(sampler)),
            (self.warning, summary.warnings(sampler)),
            (self.method, (estimate and estimate.method) or ""),
        ):
            line.setText(text)
            line.setVisible(bool(text))
        figures = summary.figures(sampler)
        self._rates.setVisible(bool(figures))
        for (value, title), figure in zip(self.figures, figures, strict=False):
            value.setText(figure.value)
            value.setAccessibleName(" ".join(figure))
            title.setText(f"{figure.title}\n{figure.interval}")
        self.punctuation.setVisible(bool(figures))
        self._follow_buttons()

    def _follow_buttons(self) -> None:
        sampler = self._sampler
        estimate = sampler.estimate
        self.start.setText(self.tr("Go on") if estimate and estimate.checked else self.tr("Start"))
        self.start.setVisible(not sampler.is_walking)
        self.start.setEnabled(not estimate or not estimate.is_exact)
        for control in (self.check, self.again):
            control.setVisible(sampler.is_walking)
            control.setEnabled(sampler.current is not None)
        for control in (self.start, self.again):
            control.setToolTip(self._actions[CommandId.SAMPLE].toolTip())
        self.copy.setVisible(bool(self.method.text()))
        folder = sampler.offered_folder
        self.whole_folder.setVisible(folder is not None)
        self.whole_folder.setChecked(sampler.folder is not None)
        self.whole_folder.setToolTip(plain_tip(self.tr("Draw the sample from all the files in {}").format(folder)))
