"""macOS's own keys. There, Qt's Ctrl is the Command key, Alt is Option, and Meta is Control."""

import re
import sys

IS_MAC = sys.platform == "darwin"
_ON_MAC = {
    "Ctrl+Space": "Meta+Space",  # Spotlight
    "Ctrl+Shift+Space": "Meta+Shift+Space",
    "Ctrl+Tab": "Meta+Tab",  # switches programs
    "Ctrl+H": "Ctrl+Alt+F",  # hides the program
    "Ctrl+M": "Meta+M",  # minimises the window
    "F11": "Ctrl+]",  # shows the desktop
    "Shift+F11": "Ctrl+[",
}
_TYPES_A_LETTER = re.compile(r"Alt\+(.)")  # Option+N is the dead key for ñ, and Option+O is ø


def on_this_system(key: str) -> str:
    """The key that stands for one of the program's default keys here."""
    if not IS_MAC:
        return key
    if typed := _TYPES_A_LETTER.fullmatch(key):
        return f"Meta+{typed[1]}"
    return _ON_MAC.get(key, key)


def modifier_names() -> dict[str, str]:
    """What sentences call the two keys that most commands are held with."""
    return {"ctrl": "Command", "alt": "Control"} if IS_MAC else {"ctrl": "Ctrl", "alt": "Alt"}
