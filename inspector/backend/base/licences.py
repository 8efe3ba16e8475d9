"""The licences of the program and of all that comes with it."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from inspector.backend.base.bundled import resource

DISTRIBUTION = "transcription-token-inspector"
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.py)[^/]*$", re.IGNORECASE)
COLLECTED_NOTICES = resource("licences", "collected.json")  # written by a frozen build, which has no package metadata


class LicenceNotice(NamedTuple):
    name: str
    licence: str
    text: str


def notices() -> list[LicenceNotice]:
    """The program's own licence, then those of all that a frozen build holds, or of what it needs directly."""
    if COLLECTED_NOTICES.exists():
        return [LicenceNotice(*each) for each in json.loads(COLLECTED_NOTICES.read_bytes())]
    from importlib.metadata import requires

    needed = [re.split(r"[^\w.-]", each)[0] for each in requires(DISTRIBUTION) or () if ";" not in each]
    others = [part_notice(name, part) for name, part in parts().items() if not part.get("frozen_only")]
    return with_own_notice([*others, *map(package_notice, needed)])


def with_own_notice(others: list[LicenceNotice]) -> list[LicenceNotice]:
    own = package_notice(DISTRIBUTION)._replace(name="Token Inspector")
    return [own, *sorted(others, key=lambda each: each.name.lower())]


def parts() -> dict[str, dict[str, Any]]:
    import tomllib

    return tomllib.loads(resource("licences", "parts.toml").read_text("utf-8"))


def part_notice(name: str, part: dict[str, Any]) -> LicenceNotice:
    return LicenceNotice(name, part["licence"], "\n\n".join([part["notice"], *map(_standard_text, part["texts"])]))


def package_notice(name: str) -> LicenceNotice:
    """From the package's own licence files. A few have none, and get the text of the first licence that they name."""
    from importlib.metadata import distribution

    package = distribution(name)
    stated = package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []
    classified = [each.split(" :: ")[-1] for each in package.metadata.get_all("Classifier", []) if "License ::" in each]
    licence = next(each for each in (*stated, *classified, "") if "\n" not in each)
    paths = [Path(str(each.locate())) for each in package.files or () if _LICENCE_FILE.search(each.name)]
    texts = [each.read_text("utf-8", "replace").strip() for each in paths if each.is_file()]
    standard = _standard_text(re.sub(r" .*|-only.*", "", licence.replace("Apache Software License", "Apache-2.0")))
    return LicenceNotice(f"{package.name} {package.version}", licence, "\n\n\n".join(dict.fromkeys(texts)) or standard)


def _standard_text(name: str) -> str:
    path = resource("licences", f"{name}.txt")
    return path.read_text("utf-8") if path.exists() else ""
