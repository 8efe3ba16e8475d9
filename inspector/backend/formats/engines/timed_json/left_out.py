"""The fields that a reader did not take, although they may hold text, speakers or times."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from inspector.backend.formats.engines.timed_json import keys
from inspector.backend.formats.json_tree import Json
from inspector.backend.text.wording import listed, shortened

_OF_TEXT = re.compile(r"text|transcript|translat|word|^tokens|sentence|gloss|phon|speaker|spk|diari[sz]")
_OF_TIME = re.compile(r"time|^(start|end|stop|begin|offset|t$)")
_ABOUT_THE_RUN = re.compile(
    r"^(num|processing|elapsed|inference|model|backend|usage|regroup|nonspeech|oridict|metadata|params|options)"
    r"|(id|count|confidence|embeddings?|granularity)$"
)
_DEEPEST = 6
_SAMPLE = 30


def left_out(node: Json, taken: Collection[str]) -> Iterator[str]:
    """The keys of an object that deserve a mention."""
    for key in node.keys():  # noqa: SIM118
        if key not in taken and _matters(key, node[key], _DEEPEST):
            yield key


def mention(fields: Iterable[str]) -> list[str]:
    """A warning that names the fields, if there are any."""
    names = [f"“{shortened(key.encode(errors='replace').decode())}”" for key in dict.fromkeys(fields)]
    if not names:
        return []
    if len(names) == 1:
        return [f"The field {names[0]} was left out."]
    return [f"The fields {listed(names, 10)} were left out."]


def _matters(key: str, field: Json, depth: int) -> bool:
    name = keys.plain(key)
    if _ABOUT_THE_RUN.search(name) and name not in keys.SPEAKER:
        return False
    value = field.value
    if isinstance(value, bool) or value in (None, "", [], {}):
        return False
    if _OF_TEXT.search(name) or _OF_TIME.search(name):
        return True
    if isinstance(value, str):
        return depth == _DEEPEST and len(value.split(maxsplit=3)) > 3  # prose, under whatever name
    inner = field[0] if field.is_list else field
    return depth > 0 and any(_matters(each, inner[each], depth - 1) for each in islice(inner.keys(), _SAMPLE))
