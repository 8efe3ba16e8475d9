"""Finds the controls that have no accessible name, or that the keys cannot reach."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QRadioButton,
    QTabBar,
    QTabWidget,
    QWidget,
)

BY_SECTION = QHeaderView, QTabBar  # a screen reader is given the titles of their parts


def controls(window):
    """Those in sight that a user can work, without the parts that they are made of."""
    for each in filter(QWidget.isVisible, window.findChildren(QWidget)):
        is_part = isinstance(each.parent(), QComboBox | QAbstractSpinBox | QLineEdit) or isinstance(each, BY_SECTION)
        takes_keys = each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy()
        is_control = takes_keys or isinstance(each, QAbstractButton | QAbstractItemView)
        if is_control and not is_part and each.window() is window:
            yield each


def name_of(control):
    labels = [each.text() for each in control.window().findChildren(QLabel) if each.buddy() is control]
    return control.accessibleName() or (isinstance(control, QAbstractButton) and control.text()) or "".join(labels)


def reached_by_keys(user, window):
    """From where the focus is. In the timeline and the transcript Tab plays, and Ctrl+Tab leaves them."""
    review = user.window.review
    reached, waiting = set(), [window.focusWidget()]
    while waiting:
        if (start := waiting.pop()) in reached:
            continue
        reached.add(start)
        plays = start in (review.timeline.lanes, review.transcript)
        for key in ["Ctrl+Tab"] if plays else ["Tab", "Shift+Backtab"]:
            start.setFocus()
            QTest.keyClick(start, QKeySequence(key)[0].key(), QKeySequence(key)[0].keyboardModifiers())
            waiting.append(window.focusWidget())
    groups = [each for each in reached if isinstance(each, QAbstractButton) and each.group()]  # arrows move in these
    return reached | {button for each in groups for button in each.group().buttons()}


def faults_of(user, window):
    """In each of its tabs. The letters under the transcript are also in the chart, which has a key."""
    shown = user.window.current_page if window is user.window else window
    for tabs in shown.findChildren(QTabWidget) or [QTabWidget()]:
        for tab in range(max(tabs.count(), 1)):
            tabs.setCurrentIndex(tab)
            reached = reached_by_keys(user, window)
            for each in controls(window):
                place = f"{each.metaObject().className()} in {each.parent().metaObject().className()}"
                if not name_of(each):
                    yield f"{place} has no name"
                is_letter = user.window.review.correcting.letters.isAncestorOf(each)
                is_radio = isinstance(each, QRadioButton) and not each.isChecked()
                if each.isEnabled() and each not in reached and not (is_letter or is_radio):
                    yield f"{place}, {name_of(each)}, cannot be reached"


def faults_of_dialog(user, dialog):
    with user.qtbot.waitActive(dialog):
        dialog.activateWindow()
    too_tall = ["it is too tall for a small screen"] if dialog.minimumSizeHint().height() > 660 else []
    return [*too_tall, *faults_of(user, dialog)]
