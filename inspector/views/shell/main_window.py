"""The window: it makes the views, and hands each the view models that it uses."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QSplitter, QStackedWidget, QWidget

from inspector.viewmodels.session import Session
from inspector.views.common import reading_menu
from inspector.views.common.widgets import column, panel, without_mnemonics
from inspector.views.review.page import ReviewPage
from inspector.views.review.proposal_dialog import ProposalDialog
from inspector.views.shell.actions import Actions
from inspector.views.shell.appearance import Appearance
from inspector.views.shell.banners import Banners
from inspector.views.shell.command_ids import SubmenuId
from inspector.views.shell.header import Header
from inspector.views.shell.menus import conditions
from inspector.views.shell.menus.bar import MENUS
from inspector.views.shell.model_dialog import ModelDialog
from inspector.views.shell.prompts import Prompts
from inspector.views.shell.status_bar import StatusBar

if TYPE_CHECKING:
    from inspector.views.compare.page import ComparePage
    from inspector.views.corpus.page import CorpusPage
    from inspector.views.encode.page import EncodePage
    from inspector.views.fit.page import FitPage
    from inspector.views.vocabulary.page import VocabularyPage

PageView: TypeAlias = "ReviewPage | CorpusPage | ComparePage | EncodePage | VocabularyPage | FitPage"
_View = TypeVar("_View", bound=QWidget)
_FIRST_SIZE = QSize(1360, 840)
_FRAME = QSize(16, 48)  # room for the title bar and borders


class MainWindow(QMainWindow):
    """The menus, the header, one page at a time, a banner and the status bar."""

    # What the commands in `menus` reach for.
    session: Session
    commands: Actions
    prompts: Prompts
    appearance: Appearance
    banners: Banners
    review: ReviewPage

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.commands = Actions(self, MENUS)
        self._make_frame()
        self._make_review_page()
        self.header = Header(
            session.navigation, session.review, session.tokenizer_choice, self.review.tools, self.commands
        )
        self.setCentralWidget(panel(column(self.header, self.pages, self.banners, stretch=self.pages)))
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self._fill_when_shown(SubmenuId.RECENT, "recent", lambda path: session.router.open_paths([Path(path)]))
        self._fill_when_shown(SubmenuId.RECENT_TOKENIZERS, "recent_tokenizers", session.tokenizer_choice.add)
        reading_menu.fill_when_shown(self.commands.menus[SubmenuId.READ_AS], session.opener.reading_menu)
        session.local_model.choice_wanted.connect(self.choose_model)
        session.proposal.began.connect(lambda: ProposalDialog(self, session.proposal).open())
        self.review.details.visibility_changed.connect(session.opinion.set_in_view)
        session.navigation.changed.connect(self._show_page)
        session.review.opened.connect(self._show_title)
        for signal in conditions.signals(session):
            signal.connect(self._refresh_commands)
        self._restore_layout()
        self._show_page()
        self._show_title()
        self._refresh_commands()

    @property
    def current_page(self) -> PageView:
        view: PageView = getattr(self, self.session.navigation.page)
        return view

    # The pages other than Review are imported and built on first use, so that the window starts sooner.

    @cached_property
    def corpus(self) -> "CorpusPage":
        from inspector.views.corpus.page import CorpusPage

        session = self.session
        page = CorpusPage(session.corpus, session.replacements, session.replacer, session.planner, self.commands)
        return self._add_page(page)

    @cached_property
    def compare(self) -> "ComparePage":
        from inspector.views.compare.page import ComparePage

        session = self.session
        return self._add_page(ComparePage(session.comparer, session.sound, session.player, self.commands))

    @cached_property
    def encode(self) -> "EncodePage":
        from inspector.views.encode.page import EncodePage

        return self._add_page(EncodePage(self.session.encoder, self.session.links))

    @cached_property
    def vocabulary(self) -> "VocabularyPage":
        from inspector.views.vocabulary.page import VocabularyPage

        session = self.session
        page = VocabularyPage(session.vocabulary, session.loaded_tokenizers, session.links, session.messages)
        return self._add_page(page)

    @cached_property
    def fit(self) -> "FitPage":
        from inspector.views.fit.page import FitPage

        session = self.session
        models = session.fitter, session.mender, session.encoder, session.review, session.links, session.messages
        return self._add_page(FitPage(*models, self.commands))

    def start_search(self) -> None:
        """Go to the search field of the page in view or, if it has none, to the transcript's."""
        navigation = self.session.navigation
        if navigation.page == "vocabulary":
            self.vocabulary.take_focus()
        elif navigation.page == "corpus":
            self.corpus.start_search()
        elif self.session.review.file:
            navigation.show("review")
            self.review.start_search()

    def start_replacing(self) -> None:
        (self.corpus if self.session.navigation.page == "corpus" else self.review).start_replacing()

    def choose_model(self) -> None:
        ModelDialog(self, self.session.local_model, self.session.jobs).open()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.session.opener.may_leave(self.close):
            event.ignore()
            return
        self._save_layout()
        self.session.close()
        super().closeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.session.watch.look()  # the user may be back from ELAN or Praat
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        self.session.router.open_paths(paths, are_dropped=True)
        event.acceptProposedAction()

    def _make_frame(self) -> None:
        """The views that stay as the pages change."""
        session = self.session
        self.prompts = Prompts(
            self,
            router=session.router,
            review=session.review,
            save_status=session.save_status,
            tokenizer_choice=session.tokenizer_choice,
            figures=session.figures,
            messages=session.messages,
        )
        self.status = StatusBar(
            session.review, session.editor, session.save_status, session.navigation, session.jobs, session.notices
        )
        self.appearance = Appearance(self, session.preferences, self.commands.menus[SubmenuId.THEME])
        # It goes below the page, so that the buttons just used stay under the pointer.
        self.banners = Banners(session.notices, session.navigation)
        self.banners.left.connect(lambda: self.current_page.take_focus())

    def _make_review_page(self) -> None:
        session = self.session
        self.review = ReviewPage(
            self.commands,
            review=session.review,
            sound=session.sound,
            heat_map=session.heat_map,
            video=session.video,
            player=session.player,
            editor=session.editor,
            text_input=session.text_input,
            letters=session.letters,
            completer=session.completer,
            other_readings=session.other_readings,
            findings=session.findings,
            walk=session.walk,
            search=session.search,
            offer=session.elsewhere.offer,
            sampler=session.sampler,
            arrangement=session.arrangement,
            tokenizer_choice=session.tokenizer_choice,
            opener=session.opener,
            router=session.router,
        )
        session.links.uses_listed.connect(self.review.show_uses)
        self.review.details.visibility_changed.connect(session.right_spelling.set_in_view)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.review)

    def _add_page(self, page: _View) -> _View:
        self.pages.addWidget(page)
        self._restore_splitters(page)
        return page

    def _fill_when_shown(self, id: SubmenuId, key: str, reopen: Callable[[str], object]) -> None:
        menu = self.commands.menus[id]
        menu.aboutToShow.connect(partial(self._list_recent, menu, key, reopen))

    def _list_recent(self, menu: QMenu, key: str, reopen: Callable[[str], object]) -> None:
        menu.clear()
        for item in self.session.preferences.texts(key):
            menu.addAction(without_mnemonics(item), partial(reopen, item))
        if menu.isEmpty():
            menu.addAction(self.tr("Nothing yet")).setEnabled(False)

    def _show_page(self) -> None:
        self.pages.setCurrentWidget(self.current_page)
        if not self.header.tabs.hasFocus():
            self.current_page.take_focus()

    def _show_title(self) -> None:
        review = self.session.review
        self.setWindowTitle(f"{review.transcript.path.name} – Token Inspector" if review.file else "Token Inspector")

    def _refresh_commands(self) -> None:
        """A slot of the window's own, so that Qt disconnects it when the window goes."""
        self.commands.refresh()

    def _restore_layout(self) -> None:
        preferences = self.session.preferences
        if not self.restoreGeometry(preferences.state("layout/window")):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - _FRAME))
        self._restore_splitters(self)

    def _restore_splitters(self, within: QWidget) -> None:
        for split in within.findChildren(QSplitter):
            split.restoreState(self.session.preferences.state(f"layout/{split.objectName()}"))

    def _save_layout(self) -> None:
        preferences = self.session.preferences
        preferences.put("layout/window", self.saveGeometry())
        for split in self.findChildren(QSplitter):
            preferences.put(f"layout/{split.objectName()}", split.saveState())
