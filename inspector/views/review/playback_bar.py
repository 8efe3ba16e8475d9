"""The playback commands and their bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QComboBox, QWidget

from inspector.backend.audio.find_recording import SUFFIXES
from inspector.backend.text.wording import clock
from inspector.backend.transcript.tiers import SECOND
from inspector.viewmodels.audio.player import SPEEDS, STEP
from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.session import Session
from inspector.views.common import dialogs
from inspector.views.common.theme import icon
from inspector.views.common.widgets import action_button, label, row
from inspector.views.review.spectrogram_form import SpectrogramForm
from inspector.views.shell.actions import Actions


class PlaybackBar(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._actions = actions
        self._sound, self._player = sound, player = session.sound, session.player
        self.setAccessibleName(self.tr("Playback"))
        self.buttons = {name: action_button(actions[name]) for name in ("play", "play_selection", "loop")}
        self.speed = QComboBox()
        self.speed.addItems([self.tr("{:g}×").format(speed) for speed in SPEEDS])
        self.speed.setAccessibleName(self.tr("Speed"))
        self.speed.setToolTip(self.tr("Speed. The pitch stays the same."))
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.activated.connect(lambda at: player.set_speed(SPEEDS[at]))
        self.time = label(tone="muted")
        self.time.setAccessibleName(self.tr("Time"))
        self.time.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(self.time, row(*self.buttons.values(), spacing=0), self.speed, margins=(0, 0, 8, 0)))
        self._channels = QActionGroup(self)
        sound.changed.connect(self._show_recording)
        sound.file_wanted.connect(self._choose_recording)
        player.moved.connect(self._show_time)
        for signal in (player.changed, sound.waveform.visibility_changed, sound.spectrogram.visibility_changed):
            signal.connect(self._show_state)
        for signal in (session.navigation.changed, session.review.selection_changed):
            signal.connect(self._enable)
        self._show_recording()

    def handlers(self) -> dict[str, Callable[[], object]]:
        sound = self._sound
        player = self._player
        return {
            "play": player.toggle,
            "stop": player.stop,
            "play_selection": player.play_selection,
            "play_context": partial(player.play_selection, context=True),
            "play_segment": player.play_segment,
            "back": partial(player.skip, -STEP),
            "forward": partial(player.skip, STEP),
            "loop": player.toggle_loop,
            "slower": partial(player.step_speed, -1),
            "faster": partial(player.step_speed, 1),
            "waveform": sound.waveform.toggle,
            "spectrogram": sound.spectrogram.toggle,
            "spectrogram_settings": self._adjust_spectrogram,
            "choose_recording": self._choose_recording,
            "save_clip": self._save_clip,
        }

    def _show_recording(self) -> None:
        sound = self._sound
        menu = self._actions.menus["channel"]
        count = sound.recording.info.channels if sound.recording else 0
        menu.clear()
        menu.setEnabled(count > 1)
        for channel in (None, *range(count)) if count > 1 else ():
            action = menu.addAction(sound.channel_name(channel), partial(sound.choose_channel, channel))
            action.setCheckable(True)
            action.setChecked(channel == sound.channel)
            self._channels.addAction(action)
        if sound.recording and sound.path:
            widest = "".join("0" if each.isdigit() else each for each in self._time_text(sound.recording.end_us))
            self.time.setFixedWidth(self.time.fontMetrics().horizontalAdvance(widest) + 4)
            self.time.setToolTip(plain_tip(self.tr("{}, {:,} Hz").format(sound.path, sound.recording.info.rate)))
        self.setHidden(not sound.recording)
        self._show_state()
        self._show_time()
        self._enable()

    def _show_state(self) -> None:
        self._actions["play"].setIcon(icon("pause" if self._player.is_playing else "play"))
        self._actions["loop"].setChecked(self._player.loop)
        self._actions["waveform"].setChecked(self._sound.waveform.wanted)
        self._actions["spectrogram"].setChecked(self._sound.spectrogram.wanted)
        self.speed.setCurrentIndex(SPEEDS.index(self._player.speed))

    def _show_time(self) -> None:
        self.time.setText(self._time_text(self._player.position))

    def _time_text(self, time: int) -> str:
        return f"{clock(time / SECOND)} / {clock((self._sound.duration_us or 0) / SECOND, 0)}"

    def _enable(self) -> None:
        """The other pages need Space and Tab for themselves."""
        reviewing = self._session.navigation.page == "review"
        self._actions.enable(sound=reviewing and bool(self._sound.recording), clip=reviewing and self._sound.can_clip)

    def _choose_recording(self) -> None:
        filters = self.tr("Sound and video ({});;All files (*)").format(" ".join(f"*{each}" for each in SUFFIXES))
        title = self.tr("Choose the recording")
        folder = str(self._sound.folder)
        dialogs.ask_for_files(self, title, folder, filters, lambda paths: self._sound.attach(paths[0]))

    def _save_clip(self) -> None:
        title = self.tr("Save the selection as WAV")
        sound = self._sound
        dialogs.ask_where_to_save(self, title, sound.suggested_clip(), self.tr("WAV sound"), sound.save_clip)

    def _adjust_spectrogram(self) -> None:
        """In the lower corner, clear of the picture that it changes."""
        form = SpectrogramForm(self._sound.spectrogram)
        dialogs.show_widget(self, self.tr("Spectrogram settings"), form, (340, 0))
        dialog = form.window()
        dialog.move(self.window().geometry().bottomRight() - dialog.rect().bottomRight() - QPoint(16, 32))
