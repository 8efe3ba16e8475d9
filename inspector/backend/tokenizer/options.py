"""A family's options, described once for validation, the command line and the window's controls."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from inspector.backend.base.errors import InspectorError
from inspector.backend.text.characters import from_visible, visible
from inspector.backend.text.wording import listed

_EXPECTED: dict[str, tuple[type | tuple[type, ...], str]] = {
    "flag": (bool, "true or false"),
    "text": (str, "a text"),
    "token": ((str, dict, type(None)), "a text"),
    "tokens": ((list, tuple, type(None)), "a list of texts"),
    "settings": ((dict, type(None)), "a JSON object"),
}


@dataclass(frozen=True)
class Option:
    name: str
    kind: Literal["flag", "choice", "text", "token", "tokens", "settings"]
    default: Any
    help: str
    choices: tuple[str | None, ...] = ()
    no_effect: bool = False  # upstream accepts it and does nothing with it

    def ignored(self) -> "Option":
        return replace(self, no_effect=True)

    def check(self, value: Any, owner: str) -> None:
        """Refuse a value of the wrong type. Choices are left to the family, since they depend on other options."""
        types, wanted = _EXPECTED.get(self.kind, ((str, type(None)), "a text"))
        if not isinstance(value, types):
            raise InspectorError(f"{owner}: {self.name} must be {wanted}, not {value!r:.60}.")

    def choose(self, value: Any, owner: str) -> Any:
        if value not in self.choices:
            valid = listed(filter(None, self.choices), most=100, last="or")
            raise InspectorError(f"{owner}: {self.name} cannot be {value!r:.60}. Use {valid}.")
        return value


def check_names(given: Iterable[str], options: Iterable[Option], family: str) -> None:
    known = [option.name for option in options]
    if unknown := [name for name in given if name not in known]:
        raise InspectorError(f"The {family} family has no option {unknown[0]!r}. It has {listed(known, most=40)}.")


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """`name=value` as typed on the command line. A value is JSON if it can be, and otherwise text."""
    options = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InspectorError(f"The option {assignment!r} has no value. Write it as name=value.")
        try:
            options[name.strip()] = json.loads(value.lower() if value in ("True", "False") else value)
        except ValueError:
            options[name.strip()] = value
    return options


def shown_value(value: str | list[str] | None) -> str:
    """A text or token option as it stands in a field, where a space could not be seen."""
    return " ".join(map(visible, value)) if isinstance(value, list) else visible(value or "")


def typed_value(option: Option, text: str) -> str | list[str] | None:
    if option.kind == "tokens":
        return list(map(from_visible, text.split()))
    return from_visible(text) or (None if option.kind == "token" else "")
