"""The clock, the playback buttons and the speed, with the dialogs of the Playback menu."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QComboBox, QWidget

from inspector.backend.base.media_files import SUFFIXES
from inspector.backend.text.wording import clock
from inspector.backend.transcript.tiers import SECOND
from inspector.viewmodels.audio.player import SPEEDS, Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.table import plain_tip
from inspector.views.common import dialogs
from inspector.views.common.theme import icon
from inspector.views.common.widgets import action_button, label, row
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import CommandId, SubmenuId


class PlaybackBar(QWidget):
    """The controls of the player. They are hidden while there is no recording."""

    def __init__(self, sound: RecordingState, player: Player, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._sound = sound
        self._player = player
        self.setAccessibleName(self.tr("Playback"))
        commands = (CommandId.PLAY, CommandId.PLAY_SELECTION, CommandId.LOOP)
        self.buttons = {command: action_button(actions[command]) for command in commands}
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
        sound.file_wanted.connect(self.choose_recording)
        player.moved.connect(self._show_time)
        player.changed.connect(self._show_state)
        self._show_recording()

    def _show_recording(self) -> None:
        sound = self._sound
        menu = self._actions.menus[SubmenuId.CHANNEL]
        count = sound.recording.info.channels if sound.recording else 0
        menu.clear()
        menu.setEnabled(count > 1)
        channels = [None, *range(count)] if count > 1 else []
        for channel in channels:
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

    def _show_state(self) -> None:
        self._actions[CommandId.PLAY].setIcon(icon("pause" if self._player.is_playing else "play"))
        self.speed.setCurrentIndex(SPEEDS.index(self._player.speed))

    def _show_time(self) -> None:
        self.time.setText(self._time_text(self._player.position))

    def _time_text(self, time: int) -> str:
        return f"{clock(time / SECOND)} / {clock((self._sound.duration_us or 0) / SECOND, 0)}"

    def choose_recording(self) -> None:
        filters = self.tr("Sound and video ({});;All files (*)").format(" ".join(f"*{each}" for each in SUFFIXES))
        title = self.tr("Choose the recording")
        folder = str(self._sound.folder)
        dialogs.ask_for_files(self, title, folder, filters, lambda paths: self._sound.attach(paths[0]))

    def save_clip(self) -> None:
        title = self.tr("Save the selection as WAV")
        sound = self._sound
        dialogs.ask_where_to_save(self, title, sound.suggested_clip(), self.tr("WAV sound"), sound.save_clip)

    def adjust_spectrogram(self) -> None:
        """In the lower corner, clear of the picture that it changes."""
        from inspector.views.review.spectrogram_form import SpectrogramForm

        form = SpectrogramForm(self._sound.spectrogram, self._sound.pitch)
        dialogs.show_widget(self, self.tr("Spectrogram and pitch"), form, (600, 0))
        dialog = form.window()
        dialog.move(self.window().geometry().bottomRight() - dialog.rect().bottomRight() - QPoint(16, 32))
