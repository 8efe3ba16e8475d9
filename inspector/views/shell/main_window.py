"""The window: it holds the pages and connects the commands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from inspector.backend.transcript.selection import SEGMENTS
from inspector.viewmodels.common.navigation import PAGES
from inspector.viewmodels.session import Session
from inspector.views.common.widgets import column, panel
from inspector.views.compare.page import ComparePage
from inspector.views.corpus.page import CorpusPage
from inspector.views.encode.page import EncodePage
from inspector.views.fit.page import FitPage
from inspector.views.review.page import ReviewPage
from inspector.views.shell.about import AboutDialog
from inspector.views.shell.actions import Actions
from inspector.views.shell.appearance import Appearance
from inspector.views.shell.banners import Banners
from inspector.views.shell.export_dialog import ExportDialog
from inspector.views.shell.header import Header
from inspector.views.shell.manual import Manual
from inspector.views.shell.prompts import Prompts
from inspector.views.shell.status_bar import StatusBar
from inspector.views.vocabulary.page import VocabularyPage

_FRAME = QSize(16, 48)  # room for the title bar and borders


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.commands = Actions(self, session.preferences)
        self.prompts = Prompts(self, session)
        self.header = Header(session, self.commands)
        self.status = StatusBar(session)
        self.appearance = Appearance(self, session.preferences, self.commands.menus["theme"])
        # News of finished work goes below, so that the buttons just used stay under the pointer.
        self.banners = Banners(session, lambda key: key != "done")
        self.news = Banners(session, lambda key: key == "done")
        self.review = ReviewPage(session, self.commands)
        self.encode = EncodePage(session)
        self.vocabulary = VocabularyPage(session)
        self.fit = FitPage(session, self.commands)
        self.compare = ComparePage(session, self.commands)
        self.corpus = CorpusPage(session, self.commands)
        self.pages = QStackedWidget()
        for page in PAGES:
            self.pages.addWidget(getattr(self, page))
        self.setCentralWidget(panel(column(self.header, self.banners, self.pages, self.news, stretch=self.pages)))
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        for name, handler in self._handlers().items():
            self.commands[name].triggered.connect(lambda _=False, handler=handler: handler())
        self._fill_menus()
        session.navigation.changed.connect(self._show_page)
        review = session.review
        for signal in (
            review.opened,
            review.selection_changed,
            session.loaded_tokenizers.changed,
            session.corpus.table.listed,
        ):
            signal.connect(self._follow)
        self._restore_layout()
        self._show_page()

    def _handlers(self) -> dict[str, Callable[[], object]]:
        session = self.session
        review = self.session.review
        prompts = self.prompts
        return {
            "open": prompts.open,
            "demo": session.opener.open_demo,
            "export": lambda: ExportDialog(self, session).open(),
            "open_folder": prompts.open_folder,
            "export_corpus": lambda: ExportDialog(self, session, whole_corpus=True).open(),
            "next_file": partial(session.corpus.step, 1),
            "previous_file": partial(session.corpus.step, -1),
            "close": session.opener.close_transcript,
            "quit": self.close,
            "find": self._find,
            "find_next": partial(self.review.search.step, 1),
            "find_previous": partial(self.review.search.step, -1),
            "to_encode": session.links.encode_selection,
            "to_vocabulary": session.links.look_up_selection,
            **{f"page_{page}": partial(session.navigation.show, page) for page in PAGES},
            "zoom_in": partial(review.zoom, 2),
            "zoom_out": partial(review.zoom, 0.5),
            "zoom_selection": review.zoom_to_selection,
            "zoom_all": review.viewport.show_all,
            "previous": partial(review.step, -1),
            "next": partial(review.step, 1),
            "up": partial(review.climb, -1),
            "down": partial(review.climb, 1),
            "next_unsure": review.next_unsure,
            "previous_unsure": partial(review.next_unsure, -1),
            "go_to": prompts.go_to,
            "save": session.save_status.save_now,
            "save_elsewhere": prompts.save_elsewhere,
            **self.review.handlers(),
            "tokenizer_file": prompts.tokenizer_file,
            "tokenizer_folder": prompts.tokenizer_folder,
            "tokenizer_name": prompts.tokenizer_name,
            "tokenizer_save": prompts.save_tokenizer,
            "tokenizer_remove": session.loaded_tokenizers.remove_current,
            **self.appearance.handlers(),
            "figure": lambda: prompts.figure(getattr(self, session.navigation.page).figure()),
            "manual": lambda: Manual(self).show(),
            "keys": partial(prompts.keys, self.commands),
            "about": lambda: AboutDialog(self).open(),
        }

    def _fill_menus(self) -> None:
        menus = self.commands.menus
        session = self.session
        menus["recent"].aboutToShow.connect(
            partial(self._list_recent, "recent", lambda path: session.router.open_paths([Path(path)]))
        )
        menus["recent_tokenizers"].aboutToShow.connect(
            partial(self._list_recent, "recent_tokenizers", session.tokenizer_choice.add)
        )

    def _list_recent(self, key: str, reopen: Callable[[str], object]) -> None:
        menu = self.commands.menus[key]
        menu.clear()
        for item in self.session.preferences.texts(key):
            menu.addAction(item.replace("&", "&&"), partial(reopen, item))
        if menu.isEmpty():
            menu.addAction(self.tr("Nothing yet")).setEnabled(False)

    def _find(self) -> None:
        if self.session.navigation.page == "vocabulary":
            self.vocabulary.take_focus()
        elif self.session.navigation.page == "corpus":
            self.corpus.start_search()
        elif self.session.review.file:
            self.session.navigation.show("review")
            self.review.start_search()

    def _show_page(self) -> None:
        page = getattr(self, self.session.navigation.page)
        self.pages.setCurrentWidget(page)
        if not self.header.tabs.hasFocus():
            page.take_focus()
        self._follow()

    def _follow(self) -> None:
        review = self.session.review
        loaded_tokenizers = self.session.loaded_tokenizers
        reviewing = bool(review.file) and self.session.navigation.page == "review"
        self.commands.enable(
            file=bool(review.file),
            corpus=self.session.corpus.table.size() > 0,
            review=reviewing,
            selection=reviewing and bool(review.selection),
            span=reviewing and bool(review.span),
            segment=reviewing and bool(review.related(SEGMENTS)),
            token=reviewing and bool(review.transcript.tokenizer) and review.selected_id() is not None,
            tokenizer=bool(loaded_tokenizers.items),
            tokenizers=len(loaded_tokenizers.items) > 1 and not reviewing,
        )
        self.setWindowTitle(f"{review.transcript.path.name} – Token Inspector" if review.file else "Token Inspector")

    def _restore_layout(self) -> None:
        preferences = self.session.preferences
        if not self.restoreGeometry(preferences.state("layout/window")):
            self.resize(QSize(1360, 840).boundedTo(self.screen().availableSize() - _FRAME))
        for split in self.findChildren(QSplitter):
            split.restoreState(preferences.state(f"layout/{split.objectName()}"))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.session.opener.may_leave(self.close):
            event.ignore()
            return
        preferences = self.session.preferences
        preferences.put("layout/window", self.saveGeometry())
        for split in self.findChildren(QSplitter):
            preferences.put(f"layout/{split.objectName()}", split.saveState())
        self.session.close()
        super().closeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.session.router.open_paths(
            [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        )
        event.acceptProposedAction()
