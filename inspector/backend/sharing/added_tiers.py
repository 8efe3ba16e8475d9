"""An export that was added to a project's EAF. Only the added tiers are ours: to read back, and to write again."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from defusedxml import ElementTree

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.entries import Export
from inspector.backend.export.in_place.eaf_slots import END, START
from inspector.backend.export.project_eaf import ProjectEaf, read_project_eaf
from inspector.backend.sharing.work import Work


def tier_names_in(path: Path) -> tuple[str, ...]:
    """The names of an EAF's tiers."""
    return tuple(tier.name for tier in read_project_eaf(path).plan.own)


def added_export_like(work: Work, path: Path) -> Export | None:
    """The export of this kind that a file under another name is a copy of, going by the names of its tiers."""
    exports = [each for each in reversed(work.memory.exports) if each.added_tiers]
    if not exports or path.suffix.lower() != ".eaf":
        return None
    names = set(tier_names_in(path))
    return next((each for each in exports if names & set(each.added_tiers) and names & set(each.project_tiers)), None)


@contextmanager
def our_part(path: Path, export: Export) -> Iterator[Path]:
    """A temporary copy of the EAF with only the added tiers, and any that were put under them."""
    file = read_project_eaf(path)
    ours = _with_dependants(file, export.added_tiers)
    if not ours:
        raise InspectorError(f"{path.name} no longer has the tier “{export.added_tiers[0]}” that was added to it.")
    with _copy_without(file, {tier.name for tier in file.plan.own} - ours) as copy:
        yield copy


@contextmanager
def projects_part(file: ProjectEaf, export: Export) -> Iterator[Path]:
    """A temporary copy of the EAF with everything else."""
    with _copy_without(file, _with_dependants(file, export.added_tiers)) as copy:
        yield copy


def _with_dependants(file: ProjectEaf, names: Collection[str]) -> set[str]:
    tops = (tier for tier in file.plan.own if tier.name in names)
    return {tier.name for top in tops for tier in file.plan.descendants(top)}


@contextmanager
def _copy_without(file: ProjectEaf, names: set[str]) -> Iterator[Path]:
    root = ElementTree.fromstring(file.document.xml, forbid_dtd=True)
    used_before = _slots_in_use(root)
    root[:] = [each for each in root if each.tag != "TIER" or each.get("TIER_ID") not in names]
    freed = used_before - _slots_in_use(root)
    for order in root.findall("TIME_ORDER"):
        order[:] = [slot for slot in order if slot.get("TIME_SLOT_ID") not in freed]
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / file.path.name  # messages name it
        copy.write_bytes(tostring(root, "unicode").replace("\r", "&#13;").encode())
        yield copy


def _slots_in_use(root: Element) -> set[str]:
    return {each.attrib[key] for each in root.iter("ALIGNABLE_ANNOTATION") for key in (START, END)}
