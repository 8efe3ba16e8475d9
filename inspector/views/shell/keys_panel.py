"""The list of keys, in which they can be changed."""

from PySide6.QtWidgets import QKeySequenceEdit, QWidget

from inspector.viewmodels.common.keymap import Keymap, shown
from inspector.viewmodels.common.system_keys import modifier_names, on_this_system
from inspector.views.common import dialogs
from inspector.views.common.widgets import Table, button, column, label, row


class KeysPanel(QWidget):
    def __init__(self, keymap: Keymap) -> None:
        super().__init__()
        self._keymap = keymap
        self.table = Table(keymap, self.tr("Keys"), [44])
        self.table.setObjectName("boxed")
        self.table.go_to_row(0)
        self.key = QKeySequenceEdit()
        self.key.setMaximumSequenceLength(1)
        self.key.setAccessibleName(self.tr("A new key"))
        self.key.editingFinished.connect(self._assign)
        self.table.activated.connect(lambda _: self.key.setFocus())
        self.remark = label(tone="warning", wrap=True)
        clear = button(self.tr("Remove its keys"), lambda: keymap.clear(self.table.currentIndex().row()))
        restore = button(self.tr("Restore all"), keymap.restore)
        for each in (clear, restore):
            each.setAutoDefault(False)
        fixed = self.tr(
            "Function keys, and keys with {ctrl} or {alt}, also work while you type. There, Enter finishes, "
            "Shift+Enter splits, Backspace at the start merges, Tab goes to the next tier, and {first} to {last} "
            "insert your letters. On the timeline, {ctrl} and the wheel zoom, and Shift extends the selection."
        ).format(**modifier_names(), first=shown(on_this_system("Alt+1")), last=shown(on_this_system("Alt+9")))
        change = row(label(self.tr("Add a key")), self.key, clear, restore, stretch=self.key)
        self.setLayout(
            column(self.table, change, self.remark, label(fixed, "muted", wrap=True), spacing=8, stretch=self.table)
        )

    def _assign(self) -> None:
        if key := self.key.keySequence().toString():
            self.key.clear()
            self.remark.setText(self._keymap.assign(self.table.currentIndex().row(), key))
            self.table.setFocus()


def show_keys(parent: QWidget, keymap: Keymap) -> None:
    dialogs.show_widget(parent, dialogs.tr("Keys"), KeysPanel(keymap), (720, 600))
