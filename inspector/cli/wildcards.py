"""Names such as `day1/*.json`, which the shells of Windows leave to the program."""

import glob
import sys
from typing import Any

from typer.core import TyperCommand

_IS_LEFT_TO_US = sys.platform == "win32"


class WithWildcards(TyperCommand):
    """A command whose list of files may have wildcards.

    Typer's own expansion takes every argument, so a text such as `*` or `%PATH%` would not stay as it was typed.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        rest = super().parse_args(ctx, args)
        for name in ("paths", "files") if _IS_LEFT_TO_US else ():
            if given := ctx.params.get(name):
                ctx.params[name] = tuple(type(each)(match) for each in given for match in _matches(str(each)))
        return rest


def _matches(name: str) -> list[str]:
    """Brackets are no wildcards on Windows. A name that matches nothing stays, so that the error names it."""
    if "*" not in name and "?" not in name:
        return [name]
    return sorted(glob.glob(name.replace("[", "[[]"), recursive=True)) or [name]  # noqa: PTH207 (it may be absolute)
