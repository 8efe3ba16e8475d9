"""The status bar: the selection, routine news, and background work with its progress."""

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from inspector.backend.display import selection_details
from inspector.viewmodels.common.jobs import Jobs
from inspector.viewmodels.common.navigation import Navigation
from inspector.viewmodels.common.notices import Notices
from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.save_status import SaveStatus
from inspector.viewmodels.review.state import ReviewState
from inspector.views.common import dialogs
from inspector.views.common.theme import icon
from inspector.views.common.widgets import ElidedLabel, button, icon_button, label, panel, row, set_tone

_QUIET_MS = 200  # work that ends sooner is not worth a flicker


class News(QWidget):
    """The newest routine notice."""

    def __init__(self, notices: Notices, navigation: Navigation) -> None:
        super().__init__()
        self._notices = notices
        self._navigation = navigation
        self._lines: tuple[str, ...] = ()
        sign = icon_button("info", self.tr("Read the whole message"), self._show_lines)
        sign.setIcon(icon("info", "accent"))
        sign.setIconSize(QSize(14, 14))
        self.message = ElidedLabel()
        self.more = button("", self._show_lines, style="link")
        self.setLayout(row(sign, self.message, self.more, spacing=2))
        self.hide()
        for signal in (notices.changed, navigation.changed):
            signal.connect(self._follow)

    def _follow(self) -> None:
        key = self._notices.news(self._navigation.page)
        self.setVisible(key is not None)
        if key:
            notice = self._notices.by_key[key]
            self._lines = notice.lines
            self.message.setText(notice.lines[0])
            self.more.setText(notice.more or self.tr("Details…"))
            self.more.setVisible(len(notice.lines) > 1)

    def _show_lines(self) -> None:
        dialogs.show_lines(self, self.tr("Details"), self._lines)


class StatusBar(QStatusBar):
    def __init__(
        self,
        review: ReviewState,
        editor: Editor,
        save_status: SaveStatus,
        navigation: Navigation,
        jobs: Jobs,
        notices: Notices,
    ) -> None:
        super().__init__()
        self._review = review
        self._save_status = save_status
        self._navigation = navigation
        self._jobs = jobs
        self.setSizeGripEnabled(False)
        self.selection = ElidedLabel("muted")
        self.activity = ElidedLabel()
        self.selection.setContentsMargins(10, 2, 0, 2)
        self.bar = QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setFixedWidth(120)
        self.bar.setAccessibleName(self.tr("Progress"))
        self.cancel = button(self.tr("Cancel"), jobs.cancel, style="link")
        self.work = panel(row(self.activity, self.bar, self.cancel, margins=(0, 0, 6, 0)))
        self.news = News(notices, navigation)
        self.addWidget(panel(row(self.selection, None, self.news, spacing=12)), 1)
        self.saved = label(tone="muted")
        self.saved.setContentsMargins(8, 0, 10, 0)
        self.addPermanentWidget(self.work)
        self.addPermanentWidget(self.saved)
        self.setMinimumHeight(self.work.sizeHint().height() + 6)
        self.work.hide()
        self._delay = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._delay.timeout.connect(self.work.show)
        jobs.changed.connect(self._show_work)
        review.selection_changed.connect(self._show_selection)
        navigation.changed.connect(self._show_selection)
        save_status.changed.connect(self._show_saved)
        editor.refused.connect(self._say)

    def _say(self, text: str, tone: str = "warning") -> None:
        self.selection.setText(text)
        set_tone(self.selection, tone)

    def _show_saved(self) -> None:
        state = self._save_status.state
        texts = {"saving": self.tr("Saving…"), "saved": self.tr("Saved"), "failed": self.tr("Not saved")}
        self.saved.setText(texts.get(state.phase, "") if state else "")
        self.saved.setToolTip(plain_tip(state.problem or str(state.path)) if state else "")
        set_tone(self.saved, "alert" if state and state.phase == "failed" else "muted")

    def _show_selection(self) -> None:
        review = self._review
        if self._navigation.page != "review" or not (review.selection or review.span):
            self._say("", "muted")
        elif review.selection:
            self._say(selection_details.one_line(review.transcript, review.selection), "muted")
        elif review.span:
            self._say(
                self.tr("{} · type to say what was said here").format(selection_details.stretch_line(*review.span)),
                "muted",
            )

    def _show_work(self) -> None:
        if not (activity := self._jobs.activity):
            self._delay.stop()
            self.work.hide()
            return
        text, fraction, cancellable = activity
        self.activity.setText(text)
        self.bar.setRange(0, 0 if fraction is None else 100)
        self.bar.setValue(round((fraction or 0) * 100))
        self.cancel.setVisible(cancellable)
        if self.work.isHidden() and not self._delay.isActive():
            self._delay.start()
