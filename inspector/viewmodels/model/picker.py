"""What the dialog for choosing a model says about the one that is named in it."""

from PySide6.QtCore import QObject, QTimer, Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.model import library
from inspector.backend.model.files.model_folder import size_text
from inspector.backend.model.files.prepare import DEFAULT, SUGGESTED
from inspector.backend.tasks.ask_model import Availability, availability
from inspector.backend.tokenizer.whisper_layouts import LANGUAGE_NAMES
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.model.choice import LocalModel

_KEY = "model's size"
_AFTER_KEY_MS = 200


class ModelPicker(QObject):
    """Nothing is fetched until its size has been shown, and Hugging Face is not asked for that unless the user says."""

    changed = Signal()
    finished = Signal()

    def __init__(self, model: LocalModel, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model
        self._jobs = jobs
        self.names = list(dict.fromkeys((*model.recent, *SUGGESTED)))
        self.languages = sorted(name.title() for name in LANGUAGE_NAMES.values())
        self.language = model.language
        self.can_stop = bool(model.source)
        self.source = ""
        self.about = ""
        self.is_problem = False
        self._found: Availability | None = None
        self._timer = QTimer(self, interval=_AFTER_KEY_MS, singleShot=True)
        self._timer.timeout.connect(self._look)
        self.name(model.source or DEFAULT)

    @property
    def can_go(self) -> bool:
        return self._found is not None

    @property
    def step(self) -> str:
        """The text of the button that goes on."""
        if not self._found or self._found.is_here:
            return self.tr("Use this model")
        if self._found.size is None:
            return self.tr("Look it up")
        return self.tr("Fetch {}").format(size_text(self._found.size))

    def name(self, source: str) -> None:
        self.source = source.strip()
        self._jobs.cancel(_KEY, at_once=False)
        self._timer.stop()
        if not library.is_installed():
            self._say(library.NOT_INSTALLED, is_problem=True)
        elif self.source:
            self._say("")
            self._timer.start()
        else:
            self._say(self.tr("Name a model on Hugging Face, or choose a folder."))

    def go(self, language: str) -> None:
        if not self._found:
            return
        if not self._found.is_here and self._found.size is None:
            self._say(self.tr("Asking Hugging Face for its size…"))
            self._look(may_look_up=True)
            return
        self._model.choose(self.source, language.strip(), may_fetch=not self._found.is_here)
        self.finished.emit()

    def use_none(self) -> None:
        self._model.choose("", self.language)
        self.finished.emit()

    def close(self) -> None:
        self._timer.stop()
        self._jobs.cancel(_KEY, at_once=False)

    def _look(self, may_look_up: bool = False) -> None:
        self._jobs.submit(
            Queue.BATCH, _KEY, availability, self.source, may_look_up, done=self._looked, failed=self._failed
        )

    def _looked(self, found: Availability) -> None:
        if found.is_here:
            about = self.tr("It is on this computer.")
        elif found.size is None:
            about = self.tr("It is not on this computer. Look it up on Hugging Face to see its size.")
        else:
            about = self.tr("It is not on this computer. It takes {} from Hugging Face, once, and then works offline.")
            about = about.format(size_text(found.size))
        self._say(about, found)

    def _failed(self, error: InspectorError) -> None:
        self._say(str(error), is_problem=True)

    def _say(self, about: str, found: Availability | None = None, is_problem: bool = False) -> None:
        self.about = about
        self._found = found
        self.is_problem = is_problem
        self.changed.emit()
