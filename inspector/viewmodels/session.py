"""The view models of one window, and how they are linked."""

from functools import partial
from typing import Protocol

from PySide6.QtCore import QObject

from inspector.viewmodels.audio.audition import Audition
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.audio.video import VideoState
from inspector.viewmodels.common.figures import FigureSaver
from inspector.viewmodels.common.jobs import Jobs
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.common.navigation import Navigation, Page
from inspector.viewmodels.common.notices import Notices
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.compare.state import Comparer
from inspector.viewmodels.corpus.dataset import DatasetExporter
from inspector.viewmodels.corpus.settings import CorpusSettingsState
from inspector.viewmodels.corpus.settings_editor import SettingsEditor
from inspector.viewmodels.corpus.state import CorpusState
from inspector.viewmodels.findings.planner import Planner
from inspector.viewmodels.findings.queue import FindingsModel
from inspector.viewmodels.findings.walk import Walk
from inspector.viewmodels.links import PageLinks
from inspector.viewmodels.merging.author import Author
from inspector.viewmodels.merging.conflicts import Conflicts
from inspector.viewmodels.merging.merger import Merger
from inspector.viewmodels.merging.watch import Watch
from inspector.viewmodels.model.choice import LocalModel
from inspector.viewmodels.model.opinion import ModelOpinion
from inspector.viewmodels.model.proposal import Proposal
from inspector.viewmodels.model.timing import WordTiming
from inspector.viewmodels.opener import Opener
from inspector.viewmodels.replacing.elsewhere import Elsewhere
from inspector.viewmodels.replacing.proposals import ProposalModel
from inspector.viewmodels.replacing.replacer import Replacer
from inspector.viewmodels.resume import Resume
from inspector.viewmodels.review.arrangement import Arrangement
from inspector.viewmodels.review.completer import Completer
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.exporter import Exporter
from inspector.viewmodels.review.heat_map import HeatMapPicture
from inspector.viewmodels.review.letters import Letters
from inspector.viewmodels.review.other_readings import OtherReadings
from inspector.viewmodels.review.right_spelling import RightSpelling
from inspector.viewmodels.review.save_status import SaveStatus
from inspector.viewmodels.review.search_model import SearchModel
from inspector.viewmodels.review.speaker_turns import SpeakerTurns
from inspector.viewmodels.review.standing_notices import StandingNotices
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput
from inspector.viewmodels.router import FileRouter
from inspector.viewmodels.sample.sampler import Sampler
from inspector.viewmodels.tokenizers.choice import TokenizerChoice
from inspector.viewmodels.tokenizers.encode import Encoder
from inspector.viewmodels.tokenizers.fit import Fitter
from inspector.viewmodels.tokenizers.loaded import LoadedTokenizers
from inspector.viewmodels.tokenizers.mender import Mender
from inspector.viewmodels.tokenizers.vocabulary import VocabularyModel


class _PageState(Protocol):
    """A page's view model, which works only while its page is in view."""

    active: bool

    def refresh(self) -> None: ...


class Session(QObject):
    """Makes each view model, hands it those that it depends on, and connects their signals.

    They hear a signal in the order in which they are made, and before any view does.
    """

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.jobs = Jobs(self)
        self.notices = Notices(self)
        self.navigation = Navigation(self)
        self.navigation.changed.connect(self._enter_page)
        self.messages = Messages(self.notices, self.navigation, preferences.log)
        self.figures = FigureSaver(self.navigation, self.jobs, self.messages)

        self.review = ReviewState(self)
        self.sound = RecordingState(self.review, self.jobs, self.notices, preferences)
        self.heat_map = HeatMapPicture(self.review, self.jobs, preferences)

        self.arrangement = Arrangement([self.sound.waveform, self.sound.spectrogram, self.heat_map], preferences, self)
        self.right_spelling = RightSpelling(self.review, self.jobs)
        self.player = Player(self.review, self.sound, self.jobs, self.notices, preferences)
        self.video = VideoState(self.review, self.sound, self.player, self.jobs, self.notices, preferences)
        self.editor = Editor(self.review, self.player)
        self.text_input = TextInput(self.review, self.editor, self.player)
        self.other_readings = OtherReadings(self.review, self.editor, self.text_input, self)
        self.local_model = LocalModel(self.review, self.jobs, self.notices, self.messages, preferences)
        self.timing = WordTiming(
            self.review,
            self.sound,
            self.editor,
            self.text_input,
            self.other_readings,
            self.local_model,
            self.jobs,
            self.messages,
        )
        self.opinion = ModelOpinion(self.review, self.sound, self.local_model, self.other_readings, self.right_spelling)
        self.proposal = Proposal(
            self.review, self.sound, self.player, self.editor, self.text_input, self.local_model, self.timing
        )
        self.speaker_turns = SpeakerTurns(
            self.review, self.editor, self.text_input, self.jobs, self.notices, self.messages
        )
        self.letters = Letters(preferences, self)
        self.author = Author(self.review, preferences)
        self.save_status = SaveStatus(self.review, self.sound, self.notices)
        self.merger = Merger(
            self.review,
            self.editor,
            self.text_input,
            self.save_status,
            self.navigation,
            self.jobs,
            self.notices,
            self.messages,
        )
        self.watch = Watch(self.review, self.save_status, self.jobs)
        self.standing_notices = StandingNotices(self.review, self.watch, self.merger, self.jobs, self.notices)
        self.comparer = Comparer(self.review, self.player, self.jobs, self.notices, preferences)
        self.findings = FindingsModel(
            self.review,
            self.editor,
            self.text_input,
            self.player,
            self.sound,
            self.comparer,
            self.jobs,
            self.notices,
            preferences,
        )
        self.corpus = CorpusState(
            self.review, self.sound, self.player, self.jobs, self.notices, lambda: self.findings.settings.own
        )
        self.corpus_settings = CorpusSettingsState(
            self.review,
            self.corpus.table,
            self.findings.settings,
            self.letters,
            self.editor,
            self.text_input,
            self.jobs,
            self.notices,
        )
        self.settings_editor = SettingsEditor(
            self.corpus_settings,
            self.findings.settings,
            self.letters,
            self.review,
            self.corpus.table,
            self.navigation,
            self.jobs,
        )
        self.completer = Completer(
            self.review, self.text_input, self.corpus.table, self.findings.settings, self.jobs, preferences
        )
        self.planner = Planner(self.review, self.findings, self.corpus.table, self.jobs, self.notices, preferences)
        self.conflicts = Conflicts(self.review, self.editor, self.text_input, self.findings)
        self.walk = Walk(
            self.review,
            self.editor,
            self.text_input,
            self.findings,
            self.conflicts,
            self.planner,
            self.navigation,
            self.jobs,
        )
        self.sampler = Sampler(
            self.review, self.editor, self.text_input, self.player, self.sound, self.corpus, self.navigation, self.jobs
        )
        self.search = SearchModel(self.review, self.editor, self.jobs)
        self.audition = Audition(self.player, self.navigation, self.jobs, preferences)
        self.replacer = Replacer(
            self.review, self.text_input, self.save_status, self.corpus.table, self.jobs, self.notices, preferences
        )
        proposals = partial(ProposalModel, self.review, self.corpus.table, self.replacer, self.audition, self.jobs)
        self.replacements = proposals()
        self.elsewhere = Elsewhere(self.review, self.editor, self.text_input, proposals(is_offer=True))
        self.exporter = Exporter(
            self.review,
            self.sound,
            self.save_status,
            self.merger,
            self.watch,
            self.jobs,
            self.notices,
            self.messages,
            preferences,
        )
        self.dataset = DatasetExporter(
            self.review, self.sound, self.corpus, self.text_input, self.save_status, self.jobs, self.notices
        )

        self.loaded_tokenizers = LoadedTokenizers(self.jobs, self)
        self.encoder = Encoder(self.loaded_tokenizers, self.jobs, self)
        self.vocabulary = VocabularyModel(self.loaded_tokenizers, self.review, self.jobs)
        self.fitter = Fitter(self.loaded_tokenizers, self.jobs, preferences.store, self)
        self.tokenizer_choice = TokenizerChoice(
            self.loaded_tokenizers, self.review, self.navigation, self.jobs, self.notices, self.messages, preferences
        )
        self.mender = Mender(self.fitter, self.tokenizer_choice, self.jobs, self.messages)

        self.links = PageLinks(
            self.review,
            self.search,
            self.tokenizer_choice,
            self.encoder,
            self.vocabulary,
            self.fitter,
            self.navigation,
            self.notices,
            self.messages,
        )
        self.opener = Opener(
            self.review,
            self.text_input,
            self.save_status,
            self.corpus,
            self.replacer,
            self.loaded_tokenizers,
            self.navigation,
            self.jobs,
            self.notices,
            self.messages,
            preferences,
        )
        self.router = FileRouter(
            self.opener,
            self.review,
            self.sound,
            self.comparer,
            self.tokenizer_choice,
            self.links,
            self.navigation,
            self.messages,
            preferences,
        )
        self.resume = Resume(
            self.review,
            self.opener,
            self.corpus.table,
            self.loaded_tokenizers,
            self.fitter,
            self.links,
            self.navigation,
            self.jobs,
            preferences,
        )
        self._connect()

    def close(self) -> None:
        """Stop the sound and the workers, once all that is being written is on the disk."""
        self.player.close()
        self.video.close()
        self.audition.stop()
        self.save_status.close()
        self.resume.close()
        self.jobs.close()
        self.preferences.flush()

    def _connect(self) -> None:
        folders = self.comparer.folders
        for asker in (self.save_status, self.standing_notices, self.corpus, self.walk, self.tokenizer_choice, folders):
            asker.open_wanted.connect(self.opener.open)
        for page_state in (self.comparer, self.corpus):
            page_state.review_wanted.connect(partial(self.navigation.show, "review"))
        folders.page_wanted.connect(partial(self.navigation.show, "compare"))
        folders.about_to_read.connect(self.save_status.flush)
        self.merger.open_wanted.connect(self.opener.open)
        self.merger.conflicts_wanted.connect(self.conflicts.begin)
        self.opener.demo_opened.connect(partial(self.arrangement.arrange_for, "inspecting"))  # as the tour has it
        self.conflicts.visited.connect(partial(self.notices.dismiss, "done"))  # both sides need the room
        self.sampler.open_wanted.connect(self.opener.open)
        self.comparer.encoding_wanted.connect(self.messages.encoding_wanted)
        self.opener.started.connect(self.sound.expect_transcript)
        self.opener.turns_found.connect(self.speaker_turns.offer)
        self.opener.demo_opened.connect(self.links.offer_demo_texts)
        self.fitter.encode_wanted.connect(self.links.encode_with)
        self.replacer.finished.connect(self.corpus.concordance.expect_changes)
        self.replacer.finished.connect(self.corpus.refresh)
        self.corpus.table.listed.connect(self.replacements.renew)
        self.jobs.failed.connect(self.messages.report)

    def _enter_page(self) -> None:
        page = self.navigation.page
        if page != "review":
            self.player.pause()  # sound must not go on where the keys that stop it are off
        if self.navigation.on_tokenizer_page and self.jobs.is_idle:
            self.loaded_tokenizers.ensure_one()
        if page == "corpus":
            self.text_input.finish()
            self.save_status.flush()  # the corpus is read from the disk
        states: dict[Page, _PageState] = {
            "corpus": self.corpus,
            "compare": self.comparer,
            "encode": self.encoder,
            "vocabulary": self.vocabulary,
            "fit": self.fitter,
        }
        for name, state in states.items():
            state.active = name == page
            state.refresh()
