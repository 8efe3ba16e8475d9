"""From a file, a folder or a Hugging Face name to a tokenizer."""

import json
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError, TokenizerDamagedError
from inspector.backend.base.files import PathLike
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.detect_family import recognise
from inspector.backend.tokenizer.families import FAMILIES, family_class
from inspector.backend.tokenizer.tokenizer_files import TokenizerFiles

_CHOSEN = "you chose that family"
_HUB_NAME = re.compile(
    r"(?!.*(--|\.\.))(\w([\w.-]{0,94}\w)?/)?\w([\w.-]{0,94}\w)?(?<!\.json)(?<!\.model)(?<!\.git)", re.ASCII
)


def load_tokenizer(source: PathLike, family: str | None = None, **options: Any) -> Tokenizer:
    """Load a tokenizer. The family is recognised unless it is given, and options have their upstream names."""
    if family is not None and family not in FAMILIES:
        raise InspectorError(f"There is no tokenizer family {family!r}. Use {listed(FAMILIES, most=20, last='or')}.")

    def load(files: TokenizerFiles) -> Tokenizer:
        progress.report(f"Loading {files.name}")
        name, reason = (family, _CHOSEN) if family else recognise(files)
        return family_class(name)(files, options, reason)

    return _mending(source, load)


def load_each(sources: Iterable[PathLike], options: dict[str, Any]) -> list[Tokenizer]:
    """Several tokenizers, each with those of the options that its family has."""

    def load(files: TokenizerFiles) -> Tokenizer:
        name, reason = recognise(files)
        known = {option.name for option in family_class(name).OPTIONS}
        return family_class(name)(files, {each: options[each] for each in known & options.keys()}, reason)

    loaded = [_mending(source, load) for source in sources]
    if unused := options.keys() - {name for each in loaded for name in each.given_options}:
        raise InspectorError(f"None of these tokenizers has the option {listed(sorted(unused), last='or')}.")
    return loaded


@dataclass(frozen=True)
class TokenizerSpec:
    """What to load. The window holds these, and only worker processes hold tokenizers."""

    source: str
    family: str | None = None
    options_json: str = "{}"

    @property
    def options(self) -> dict[str, Any]:
        return dict(json.loads(self.options_json))

    def with_options(self, **options: Any) -> "TokenizerSpec":
        return replace(self, options_json=json.dumps(self.options | options, sort_keys=True))

    def load(self) -> Tokenizer:
        return _load_once(self)


@lru_cache(maxsize=8)
def _load_once(spec: TokenizerSpec) -> Tokenizer:
    return load_tokenizer(spec.source, spec.family, **spec.options)


def spec_of(tokenizer: Tokenizer) -> TokenizerSpec:
    family = tokenizer.family if tokenizer.reason == _CHOSEN else None
    return TokenizerSpec(tokenizer.files.source, family).with_options(**tokenizer.given_options)


def _mending(source: PathLike, load: Callable[[TokenizerFiles], Tokenizer]) -> Tokenizer:
    """A damaged copy in the Hugging Face cache is fetched again, since few users could find it to delete it."""
    files = _find(source)
    try:
        return load(files)
    except TokenizerDamagedError:
        from inspector.backend.tokenizer.hub.cache import mend

        if Path(files.source).is_absolute() or not mend(files.source):
            raise
    return load(_find(source))


def _find(source: PathLike) -> TokenizerFiles:
    if not isinstance(source, str | os.PathLike) or not os.fspath(source):
        raise InspectorError(f"A tokenizer is a file, a folder or a Hugging Face name, not {source!r:.60}.")
    path = Path(os.path.abspath(os.path.expanduser(source)))  # noqa: PTH100, PTH111  (cache links must stay links)
    if os.path.isdir(path):  # noqa: PTH112  (Path raises on a name that is too long)
        return TokenizerFiles.from_folder(path)
    # A mistyped path is the user's own business, and must not be sent to the network as a name.
    is_name = isinstance(source, str) and _HUB_NAME.fullmatch(source) and not path.exists()
    if not is_name or ("/" in str(source) and path.parent.is_dir()):
        return TokenizerFiles.from_file(path)
    from inspector.backend.tokenizer.hub.cache import hub_folder  # slow to import

    return TokenizerFiles.from_folder(hub_folder(str(source)), str(source))
