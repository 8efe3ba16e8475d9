"""Ids as people paste them: a Python or JSON list, a printed tensor or array, or bare numbers."""

import re

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import check_ids
from inspector.backend.text.wording import shortened

_NAMED_LIST = re.compile(r"""["']?(?:input_ids|sequences|ids|tokens)["']?\s*[:=]\s*((?:[\w.]+\()?\[[^a-zA-Z]*\])""")
_WRAPPING = re.compile(
    r"""(?:shape|size)=\([\d, ]*\)|(?:dtype|device|requires_grad|grad_fn)=(?:'[^']*'|"[^"]*"|[\w.<>]+)|numpy=|"""
    r"<?(?<![\w.])(?:\w+\.)*(?:\w*[Tt]ensor:?|[Aa]rray|u?int\d+)(?=[( ])|>\s*$"
)
_ID = re.compile(r"[-+]?\d{1,100}(?:\.0*)?", re.ASCII)


def parse_ids(text: str) -> list[int]:
    """The ids in order. The rows of a batch follow one another."""
    named = _NAMED_LIST.search(text)
    items = re.findall(r"[^\s,;()\[\]]+", _WRAPPING.sub(" ", named[1] if named else text).replace("−", "-"))
    for place, item in enumerate(items, 1):
        if item in ("...", "…"):
            raise InspectorError(
                "The list was printed with “...” in place of some ids. Print it with .tolist() instead."
            )
        if not _ID.fullmatch(item):
            raise InspectorError(
                f"Item {place:,} of the list, “{shortened(item, 20)}”, is not an id. Ids are whole numbers."
            )
    ids = [int(item.partition(".")[0]) for item in items]
    check_ids(ids, "The list")
    return ids
