"""The ways to name something on Hugging Face: a model, a folder or file in it, a revision, or a page's address."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from inspector.backend.base.errors import InspectorError
from inspector.backend.tokenizer.file_kinds import kind_by_name

MAIN = "main"
_WORD = r"\w(?:[\w.-]{0,94}\w)?"
_MODEL = re.compile(rf"(?!.*(--|\.\.))({_WORD}/)?{_WORD}(?<!\.json)(?<!\.model)(?<!\.git)", re.ASCII)
_INNER_PATH = re.compile(r"(?!.*\.\.)\w[\w.+=-]{0,200}(/\w[\w.+=-]{0,200})*", re.ASCII)
_SITE = re.compile(r"(?:https?://)?(?:www\.)?(?:huggingface\.co|hf\.co)/|hf://", re.IGNORECASE)
_PAGE = re.compile(r"(?P<model>.+?)/(?:tree|blob|resolve|raw|commit)/(?P<revision>refs/pr/\d+|[^/]+)(?P<inner>/.*)?")
_IN_CACHE = re.compile(r"/models--(?P<model>[^/]+)/snapshots/[0-9a-f]{40}(?P<inner>/.+|)$")


class HubName(NamedTuple):
    """A model on Hugging Face, or a folder or a file in it."""

    model: str
    revision: str = MAIN
    folder: str = ""
    file: str = ""

    def __str__(self) -> str:
        """The shortest spelling that `parse` reads back. Without its revision, a file's could be a local path."""
        path = "/".join(filter(None, (self.model, self.folder, self.file)))
        if "/" not in self.model and path != self.model:  # its first folder would be read as part of the name
            return f"{self.model}@{self.revision}{path.removeprefix(self.model)}"
        return path if self.revision == MAIN and not self.file else f"{path}@{self.revision}"

    def inside(self, file: str) -> str:
        """The path within the model of a file in this folder."""
        return f"{self.folder}/{file}" if self.folder else file


def name_in_cache(path: Path) -> str | None:
    """What to call a folder or a file in Hugging Face's cache, where a model's folder is named after a commit."""
    match = _IN_CACHE.search(path.as_posix())
    return match["model"].replace("--", "/") + match["inner"] if match else None


def is_address(source: str) -> bool:
    return bool(_SITE.match(source.strip()) or re.match(r"\s*https?://", source))


def parse(source: str) -> HubName | None:
    """None for what cannot be a name. An address is never a path, so one that leads to no model is refused."""
    if not is_address(source):
        path, has_revision, revision = source.partition("@")
        if not has_revision and kind_by_name(path.rpartition("/")[2]) and re.search(r"\.\w+$", path):
            return None
        if "/" in revision and not revision.startswith("refs/"):
            revision, _, inner = revision.partition("/")
            return _checked(path, revision, inner)
        return _from_path(path, revision if has_revision else MAIN)
    site = _SITE.match(source.strip())
    rest = re.split("[?#]", source.strip()[site.end() :])[0].rstrip("/") if site else ""
    if page := _PAGE.fullmatch(rest):
        name = _checked(page["model"], unquote(page["revision"]), unquote(page["inner"] or "").strip("/"))
    else:
        name = parse(rest.removesuffix(".git")) if rest and not is_address(rest) else None
    if name is None or rest.startswith(("datasets/", "spaces/")):
        raise InspectorError(
            "That is not the address of a model on Hugging Face, and nothing is fetched from elsewhere. "
            "Download the tokenizer's files, and open their folder."
        )
    return name


def _from_path(path: str, revision: str) -> HubName | None:
    parts = path.split("/")
    return _checked("/".join(parts[:2]), revision, "/".join(parts[2:]))


def _checked(model: str, revision: str, inner: str) -> HubName | None:
    if not _MODEL.fullmatch(model) or not all(map(_INNER_PATH.fullmatch, (revision, inner or MAIN))):
        return None
    folder, _, last = inner.rpartition("/")
    if re.search(r"\.[A-Za-z]\w*$", last):
        return HubName(model, revision, folder, last)
    return HubName(model, revision, inner)
