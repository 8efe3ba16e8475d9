"""The few questions that need a dialog. None blocks: each hands its answer to a function."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QLabel,
    QPlainTextEdit,
    QToolButton,
    QWidget,
)

from inspector.views.common.theme import icon
from inspector.views.common.widgets import column


def tr(text: str) -> str:
    return QCoreApplication.translate("Dialogs", text)


def _open(dialog: QDialog, title: str) -> None:
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # Qt's own file dialog has black arrows, even in a dark theme.
    for name, drawing in (("backButton", "previous"), ("forwardButton", "next"), ("toParentButton", "up")):
        for each in dialog.findChildren(QToolButton, name):
            each.setIcon(icon(drawing))
    dialog.open()


def ask_for_files(
    parent: QWidget, title: str, folder: str, filters: str, answer: Callable[[list[Path]], object]
) -> None:
    dialog = QFileDialog(parent.window(), title, folder, filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda names: answer([Path(name) for name in names]))
    _open(dialog, title)


def ask_for_folder(parent: QWidget, title: str, answer: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent.window(), title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda name: answer(Path(name)))
    _open(dialog, title)


def ask_for_new_folder(parent: QWidget, title: str, suggestion: Path, answer: Callable[[Path], object]) -> None:
    """For a folder that is still to be made, so there is no question about replacing anything."""
    dialog = QFileDialog(parent.window(), title, str(suggestion.parent))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.selectFile(suggestion.name)
    dialog.fileSelected.connect(lambda name: answer(Path(name)))
    _open(dialog, title)


def ask_where_to_save(
    parent: QWidget, title: str, suggestion: Path, kind: str, answer: Callable[[Path], object], *others: str
) -> None:
    """The dialog itself asks before an existing file is replaced. `others` are more kinds, as in `SVG (*.svg)`."""
    filters = ";;".join([f"{kind} (*{suggestion.suffix})", *others])
    dialog = QFileDialog(parent.window(), title, str(suggestion.parent), filters)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(chosen.rpartition("*")[2].rstrip(")")))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)
    dialog.selectFile(suggestion.name)
    dialog.fileSelected.connect(lambda name: answer(Path(name)))
    _open(dialog, title)


def ask_for_text(
    parent: QWidget,
    title: str,
    question: str,
    answer: Callable[[str], object],
    choices: Sequence[str] = (),
    only_choices: bool = False,
    text: str | None = None,
    may_be_empty: bool = False,
) -> None:
    dialog = QInputDialog(parent.window())
    dialog.setLabelText(question)
    for shown in dialog.findChildren(QLabel):
        shown.setTextFormat(Qt.TextFormat.PlainText)
        shown.setWordWrap(True)
        shown.setMinimumWidth(380)
    if choices:
        dialog.setComboBoxEditable(not only_choices)
        dialog.setComboBoxItems(choices)
        for box in dialog.findChildren(QComboBox):
            keep_what_is_typed(box)
    if text is not None:
        dialog.setTextValue(text)
    dialog.textValueSelected.connect(lambda given: (may_be_empty or given.strip()) and answer(given.strip()))
    _open(dialog, title)


def keep_what_is_typed(box: QComboBox) -> None:
    """Qt would complete `es` to Estonian and `1` to 10, and Enter would take that. The list still has them."""
    if field := box.lineEdit():
        field.setCompleter(None)  # type: ignore[arg-type]


def show_widget(parent: QWidget, title: str, content: QWidget, size: tuple[int, int] = (620, 380)) -> None:
    dialog = QDialog(parent.window())
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(content, buttons, margins=(14, 14, 14, 14), spacing=10, stretch=content))
    dialog.resize(*size)
    _open(dialog, title)


def show_lines(parent: QWidget, title: str, lines: Iterable[str]) -> None:
    text = QPlainTextEdit("\n\n".join(lines))
    text.setReadOnly(True)
    text.setAccessibleName(title)
    show_widget(parent, title, text)
