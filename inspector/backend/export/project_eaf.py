"""Exporting into an EAF that a project has already: as further tiers of one, or into the tiers of its template."""

from pathlib import Path
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.export.in_place.plan import Annotation, Plan, PlannedTier
from inspector.backend.export.repair import MILLISECOND
from inspector.backend.export.tier_layout import OutTier
from inspector.backend.formats.exchange import eaf
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted, listed
from inspector.backend.transcript.tier_names import speech_name


class ProjectEaf(NamedTuple):
    """An EAF or a template, and the plan of the tiers that it is to have."""

    path: Path
    document: eaf.Eaf
    plan: Plan


def read_project_eaf(path: Path) -> ProjectEaf:
    """The file with its tiers as they are."""
    source = SourceFile(path)
    source.require_valid_text()
    if not eaf.recognises(source):
        raise InspectorError(f"{path.name} is neither an EAF nor an ELAN template. Choose an .eaf or .etf file.")
    draft = eaf.read(source)
    assert isinstance(draft.source_document, eaf.Eaf)
    return ProjectEaf(path, draft.source_document, Plan(draft.tiers))


def add_tiers(project: ProjectEaf, tiers: list[OutTier]) -> None:
    """Plan these tiers after the file's own, under names that none of those has."""
    plan = project.plan
    origin = eaf.clock_origin_us(project.document)
    names: dict[str | None, str] = {}
    for tier in tiers:
        name = names[tier.name] = plan.free_name(tier.name)
        if name != tier.name:
            plan.messages.append(f"{project.path.name} has a tier “{tier.name}” already, so the new one is “{name}”.")
        spans = zip(tier.start.tolist(), tier.end.tolist(), strict=True)
        items = [Annotation(span, text) for span, text in zip(spans, tier.texts, strict=True) if text]
        kept = [item for item in items if item.span[1] >= origin + MILLISECOND]
        if early := len(items) - len(kept):
            plan.messages.append(
                f"{counted(early, 'annotation')} of “{name}” ended before the EAF's clock starts, and were left out."
            )
        added = PlannedTier(tier.info._replace(name=name, parent=names.get(tier.info.parent)))
        added.put(item._replace(span=(max(item.span[0], origin), item.span[1])) for item in kept)
        plan.new_copies.append(added)
    new = listed((f"“{tier.name}”" for tier in plan.new_copies), 8)
    plan.messages.append(f"{counted(len(tiers), 'tier')} added to those of {project.path.name}: {new}.")
    if any(speech_name(tier.name) for tier in plan.new_copies) and any(tier.source for tier in plan.own):
        plan.messages.append("Token Inspector will open the new tiers as the speech, unless you choose others.")
