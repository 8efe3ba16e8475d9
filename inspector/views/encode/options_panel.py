"""The current tokenizer's family and options, as controls that act at once."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QScrollArea, QWidget

from inspector.backend.tokenizer.explain.summary import TokenizerSummary
from inspector.backend.tokenizer.families import FAMILIES
from inspector.backend.tokenizer.families.shared.sentencepiece_model import ENCODING_FLAGS
from inspector.backend.tokenizer.options import Option, shown_value, typed_value
from inspector.backend.tokenizer.whisper_layouts import LANGUAGE_NAMES
from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.tokenizers.encode import Encoder
from inspector.views.common.widgets import Part, button, check_box, column, label, panel, row, set_tone


class OptionsPanel(QScrollArea):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self._encoder = encoder
        self._loaded_tokenizers = encoder.loaded_tokenizers
        self._built_for: object = None
        self.controls: dict[str, QWidget] = {}
        self._updates: list[Callable[[TokenizerSummary], object]] = []
        self.setWidgetResizable(True)
        self.setMinimumWidth(270)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._loaded_tokenizers.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        if not (summary := self._loaded_tokenizers.current):
            return
        # Rebuilding would take the focus from a control that is being typed in.
        if self._built_for != (key := (summary.spec.source, summary.family)):
            self._built_for = key
            self._build(summary)
        for update in self._updates:
            update(summary)

    def _build(self, summary: TokenizerSummary) -> None:
        self.controls = {}
        self._updates = []
        reason = label(tone="muted", wrap=True)
        warnings = label(tone="warning", wrap=True)
        notes = label(tone="muted", wrap=True)
        self.warnings = warnings
        self.notes = notes
        self._updates += [
            lambda now: reason.setText(self.tr("Read as {} because {}.").format(now.family, now.reason)),
            lambda now: _show_lines(warnings, now.warnings),
            lambda now: _show_lines(notes, now.notes),
        ]
        tokens = [each for each in summary.option_specs if each.kind in ("token", "tokens")]
        parts: list[Part] = [
            label(self.tr("Family"), bold=True),
            self._family(),
            reason,
            warnings,
            label(self.tr("Options"), bold=True),
        ]
        parts += [self._control(each) for each in summary.option_specs if each not in tokens]
        if tokens:
            folded = panel(column(*map(self._control, tokens), spacing=6))
            folded.hide()
            opener = button(self.tr("Special tokens…"), lambda: folded.setVisible(folded.isHidden()), style="link")
            parts += [row(opener, None), folded]
        if old := self.takeWidget():
            old.deleteLater()  # one of its controls may be the sender
        self.setWidget(panel(column(*parts, notes, None, margins=(14, 12, 12, 12), spacing=7)))

    def _family(self) -> QComboBox:
        box = self._combo("family", [(self.tr("Recognise from the files"), None), *((name, name) for name in FAMILIES)])
        box.activated.connect(lambda: self._loaded_tokenizers.set_family(box.currentData()))
        self._updates.append(lambda now: box.setCurrentIndex(max(box.findData(now.spec.family), 0)))
        return box

    def _combo(self, name: str, choices: list[tuple[str, str | None]]) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(name)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMaxVisibleItems(16)
        for text, value in choices:
            box.addItem(text, value)
        self.controls[name] = box
        return box

    def _control(self, option: Option) -> Part:
        change = partial(self._loaded_tokenizers.set_option, option.name)
        if option.kind == "flag":
            box = self.controls[option.name] = check_box(option.name, change, option.help)
            self._updates += [
                lambda now: _set_checked(box, now.options[option.name]),
                partial(self._title, option.name, box),
            ]
            return column(box, self._help(option, indent=22))
        title = label(option.name)
        title.setToolTip(plain_tip(option.help))
        self._updates.append(partial(self._title, option.name, title))
        if option.kind == "settings":
            return column(title, self._help(option), self._model_settings(option), spacing=4)
        field = self._chooser(option, change) if option.kind == "choice" else self._line(option, change)
        field.setToolTip(plain_tip(option.help))
        if option.kind in ("token", "tokens"):
            return column(title, field, spacing=2)
        return column(title, field, self._help(option), spacing=2)

    def _help(self, option: Option, indent: int = 0) -> QWidget:
        explanation = label(option.help, "muted", wrap=True, size=0.9)
        explanation.setIndent(indent)
        return explanation

    def _title(self, name: str, widget: Any, now: TokenizerSummary) -> None:
        ignored = next(each.no_effect for each in now.option_specs if each.name == name)
        widget.setText(self.tr("{} (no effect)").format(name) if ignored else name)
        set_tone(widget, "muted" if ignored else "")

    def _chooser(self, option: Option, change: Callable[[Any], None]) -> QComboBox:
        names = LANGUAGE_NAMES if option.name == "language" else {}
        choices = [
            (f"{names[each]} ({each})" if each in names else each or self.tr("not set"), each)
            for each in option.choices
        ]
        box = self._combo(option.name, sorted(choices) if names else choices)
        box.activated.connect(lambda: change(box.currentData()))
        self._updates.append(lambda now: box.setCurrentIndex(max(box.findData(now.options[option.name]), 0)))
        return box

    def _line(self, option: Option, change: Callable[[Any], None]) -> QLineEdit:
        line = QLineEdit()
        line.setAccessibleName(option.name)
        line.textEdited.connect(lambda text: change(typed_value(option, text)))
        self._updates.append(
            lambda now: None if line.hasFocus() else line.setText(shown_value(now.options[option.name]))
        )
        self.controls[option.name] = line
        return line

    def _model_settings(self, option: Option) -> Part:
        def change(*_: object) -> None:
            settings: dict[str, Any] = {name: True for name, box in boxes.items() if box.isChecked()}
            extra = {"nbest_size": -1, "alpha": alpha.value()} if settings.get("enable_sampling") else {}
            self._loaded_tokenizers.set_option(option.name, settings | extra)

        def update(now: TokenizerSummary) -> None:
            for name, box in boxes.items():
                _set_checked(box, (now.options[option.name] or {}).get(name, False))
            sampling.setVisible(now.is_sampling)

        boxes = {name: check_box(name, change) for name in (*ENCODING_FLAGS, "enable_sampling")}
        boxes["enable_sampling"].setToolTip(self.tr("Cut the text at random, as is sometimes done in training."))
        alpha = QDoubleSpinBox(minimum=0.01, maximum=1, singleStep=0.05, value=0.1, prefix="alpha ")
        alpha.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        alpha.setAccessibleName("alpha")
        alpha.valueChanged.connect(change)
        again = button(self.tr("Sample again"), self._encoder.sample_again)
        sampling = panel(row(alpha, again, None))
        self.controls |= {**boxes, "sample_again": again}
        self._updates.append(update)
        return column(*boxes.values(), sampling, margins=(12, 0, 0, 0), spacing=4)


def _set_checked(box: QCheckBox, checked: bool) -> None:
    with QSignalBlocker(box):
        box.setChecked(checked)


def _show_lines(widget: Any, lines: tuple[str, ...]) -> None:
    widget.setText("\n\n".join(lines))
    widget.setVisible(bool(lines))
