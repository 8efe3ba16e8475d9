"""From a file, a folder or a Hugging Face name to a tokenizer."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from inspector.backend.base import progress
from inspector.backend.base.errors import (
    InspectorError,
    TokenizerDamagedError,
    TokenizerIncompleteError,
    TokenizerUnavailableError,
)
from inspector.backend.base.files import PathLike
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.detect_family import recognise
from inspector.backend.tokenizer.families import FAMILIES, family_class
from inspector.backend.tokenizer.file_kinds import FileKind
from inspector.backend.tokenizer.hub import names
from inspector.backend.tokenizer.tokenizer_files import Stamps, TokenizerFiles, stamps_of
from inspector.backend.tokenizer.whisper_layouts import LAYOUTS


def load_tokenizer(source: PathLike, family: str | None = None, **options: Any) -> Tokenizer:
    """Load a tokenizer from a file, a folder or a Hugging Face name.

    The family is recognised unless it is given, and options have their upstream names. A name is fetched only if it
    is not on this computer yet. Raises `InspectorError` if the tokenizer cannot be found or read.

        tokenizer = load_tokenizer("openai/whisper-tiny", language="es")
        tokenizer.encode("tʰa").ids  # [83, 134, 108, 64]
    """
    if family is not None and family not in FAMILIES:
        raise InspectorError(f"There is no tokenizer family {family!r}. Use {listed(FAMILIES, most=20, last='or')}.")

    def load(files: TokenizerFiles) -> Tokenizer:
        progress.report(f"Loading {files.name}")
        if family:
            return family_class(family)(files, options, "you chose that family", is_family_chosen=True)
        name, reason = recognise(files)
        return family_class(name)(files, options, reason)

    return _load_or_mend(source, load, may_lack_files=family is None)


def load_each(sources: Iterable[PathLike], options: dict[str, Any]) -> list[Tokenizer]:
    """Several tokenizers, each with those of the options that its family has."""

    def load(files: TokenizerFiles) -> Tokenizer:
        name, reason = recognise(files)
        known = {option.name for option in family_class(name).OPTIONS}
        own = {each: options[each] for each in known & options.keys()}
        return family_class(name)(files, own, reason)

    loaded = [_load_or_mend(source, load) for source in sources]
    if unused := options.keys() - {name for each in loaded for name in each.given_options}:
        raise InspectorError(f"None of these tokenizers has the option {listed(sorted(unused), last='or')}.")
    return loaded


@dataclass(frozen=True)
class TokenizerSpec:
    """What to load. The window holds these, and only worker processes hold tokenizers."""

    source: str
    family: str | None = None
    options_json: str = "{}"
    stamps: Stamps = frozenset()  # see `stamped`

    @property
    def options(self) -> dict[str, Any]:
        return dict(json.loads(self.options_json))

    def with_options(self, **options: Any) -> "TokenizerSpec":
        """A copy with these options added or changed."""
        return replace(self, options_json=json.dumps(self.options | options, sort_keys=True))

    def stamped(self) -> "TokenizerSpec":
        """A copy that differs from an earlier one if the files have changed, so that pages know to ask again."""
        return replace(self, stamps=stamps_of(as_path(self.source)))

    def load(self) -> Tokenizer:
        """The tokenizer. It is kept for the next call, and loaded again once its files have changed."""
        kept = _kept_for(self.source, self.family, self.options_json)
        stamps = stamps_of(as_path(self.source))  # before reading, so that a change made meanwhile shows next time
        has_changed = bool(stamps) and stamps != kept.stamps  # one whose drive has gone stays usable
        if kept.tokenizer is None or has_changed:
            kept.tokenizer = load_tokenizer(self.source, self.family, **self.options)
            kept.stamps = stamps
        return kept.tokenizer

    def load_unasked(self) -> Tokenizer:
        """As `load`, for a tokenizer that only a file names. A file must not make us fetch any but Whisper's."""
        from inspector.backend.tokenizer.hub.cache import cached_folder  # slow to import

        name = hub_name(self.source, as_path(self.source))
        is_whispers = any(self.source == layout.hub_name for layout in LAYOUTS)
        if name and not is_whispers and not cached_folder(str(name)):
            raise TokenizerUnavailableError(
                f"The tokenizer {name} is not on this computer. Load it once by that name to fetch it."
            )
        return self.load()


@dataclass
class _Kept:
    """A loaded tokenizer, and the state of its files at the time."""

    tokenizer: Tokenizer | None = None
    stamps: Stamps = frozenset()


@lru_cache(maxsize=8)
def _kept_for(source: str, family: str | None, options_json: str) -> _Kept:
    return _Kept()


def spec_of(tokenizer: Tokenizer) -> TokenizerSpec:
    """What another process needs to load the same tokenizer."""
    family = tokenizer.family if tokenizer.is_family_chosen else None
    return TokenizerSpec(tokenizer.files.source, family).with_options(**tokenizer.given_options)


def _load_or_mend(
    source: PathLike, load: Callable[[TokenizerFiles], Tokenizer], may_lack_files: bool = True
) -> Tokenizer:
    """A damaged copy in the Hugging Face cache is fetched again, since few users could find it to delete it."""
    files = _find(source)
    try:
        return load(files)
    except TokenizerDamagedError:
        from inspector.backend.tokenizer.hub.cache import mend

        if Path(files.source).is_absolute() or not mend(files.source):
            raise
    except TokenizerIncompleteError:  # another program may have cached only the files that it needed
        if Path(files.source).is_absolute() or not may_lack_files:
            raise
        return load(_find(source, make_sure=True))
    return load(_find(source))


def _find(source: PathLike, make_sure: bool = False) -> TokenizerFiles:
    """The files of a tokenizer, fetched if they must be."""
    if not isinstance(source, str | os.PathLike) or not os.fspath(source):
        raise InspectorError(f"A tokenizer is a file, a folder or a Hugging Face name, not {source!r:.60}.")
    path = as_path(source)
    if os.path.isdir(path):  # noqa: PTH112  (Path raises on a name that is too long)
        return TokenizerFiles.from_folder(path)
    if not (name := hub_name(source, path)):
        return TokenizerFiles.from_file(path)
    from inspector.backend.tokenizer.hub.cache import hub_folder  # slow to import

    files = TokenizerFiles.from_folder(hub_folder(str(name), make_sure), str(name))
    stands_alone = files.kinds.get(name.file.lower()) not in (None, FileKind.COMPANION, FileKind.TOKENIZER_JSON)
    return replace(files, opened=name.file.lower()) if stands_alone else files


def as_path(source: PathLike) -> Path:
    """The absolute path that a source would be, if it is one."""
    return Path(os.path.abspath(os.path.expanduser(source)))  # noqa: PTH100, PTH111  (cache links must stay links)


def hub_name(source: PathLike, path: Path) -> names.HubName | None:
    """The name on Hugging Face that a source is, if any. A mistyped path must not be sent to the network as one."""
    if not isinstance(source, str):
        return None
    try:
        is_in_local_folder = "/" in source and Path(source.partition("/")[0]).is_dir()
        if not names.is_address(source) and (path.exists() or is_in_local_folder):
            return None
    except (OSError, ValueError):  # it leads into a folder that may not be searched
        return None
    return names.parse(source)
