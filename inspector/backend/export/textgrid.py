"""Praat's TextGrid, in its long form."""

from collections.abc import Callable
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

from inspector.backend.export.in_place import grid as in_place
from inspector.backend.export.in_place.corrections import planned_tiers
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.safe_text import NOT_IN_PRAAT, pictured
from inspector.backend.export.tier_layout import OutTier, lay_out, own_tier
from inspector.backend.formats.exchange.eaf import Eaf
from inspector.backend.formats.exchange.textgrid import Grid, GridTier
from inspector.backend.formats.exchange.trigraphs import as_label, from_trigraphs
from inspector.backend.text.wording import counted, listed
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND

_RESOLUTION = 1  # microseconds; Praat can hold any time


def write(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> bytes:
    """A TextGrid: the source's own with the corrections in it if there is one, or else a new one."""
    source = transcript.source_document
    label = str if _holds_trigraphs(transcript.original) else as_label
    if isinstance(source, Grid) and not options.chooses_tiers:
        grid = _own_grid(source, transcript, label, repairs)
    else:
        tiers = lay_out(transcript, options, _RESOLUTION, repairs)
        grid = _new_grid(tiers, transcript.duration_us or 0, label)
        if isinstance(source, Eaf) and source.extras:
            repairs.append(f"A TextGrid cannot hold {listed(source.extras, 10)}.")
        if blank := sum(not text.strip() for tier in transcript.tiers for text in tier.texts()):
            repairs.append(f"{counted(blank, 'annotation')} with no text will look like gaps in Praat.")
    return pictured(grid_text(grid), NOT_IN_PRAAT, repairs).encode()


def _holds_trigraphs(source: Transcript) -> bool:
    """Whether a transcript has its TextGrid's trigraphs as they were typed, as older review files do."""
    if not isinstance(source.source_document, Grid):
        return False
    labels = {text for tier in source.source_document.tiers for _, _, text in tier.items}
    converted = set(map(from_trigraphs, labels))
    return any(text in labels and text not in converted for tier in source.tiers for text in tier.labels)


def _own_grid(source: Grid, transcript: Transcript, label: Callable[[str], str], repairs: list[str]) -> Grid:
    """The source with the corrections in it. A tier that a script left faulty is mended, or Praat would drop words."""
    planned = planned_tiers(transcript, _RESOLUTION, repairs)
    grid = in_place.rewritten(source, planned, label)
    tiers = []
    for tier, plan in zip(grid.tiers, planned, strict=True):
        if _is_sound(tier):
            tiers.append(tier)
        else:
            mended = own_tier(plan.as_named_tier(), _RESOLUTION, repairs)
            tiers += (_with_gaps(each, min(tier.start, 0), tier.end, label) for each in mended)
    return grid._replace(tiers=tiers)


def _is_sound(tier: GridTier) -> bool:
    have_length = all(start < end for start, end, _ in tier.items)
    follow_on = all(before[1] <= after[0] for before, after in pairwise(tier.items))
    return tier.points or (have_length and follow_on)


def _new_grid(tiers: list[OutTier], duration_us: int, label: Callable[[str], str]) -> Grid:
    latest = max([duration_us, *(int(tier.end[-1]) for tier in tiers if len(tier.end))])
    end = (latest or SECOND) / SECOND  # Praat refuses a grid of no length
    return Grid(0, end, [_with_gaps(tier, 0, end, label) for tier in tiers])


def _with_gaps(tier: OutTier, first: float, last: float, label: Callable[[str], str]) -> GridTier:
    intervals = zip((tier.start / SECOND).tolist(), (tier.end / SECOND).tolist(), map(label, tier.texts), strict=True)
    if tier.points:
        return GridTier(tier.name, True, first, last, list(intervals))
    return in_place.with_gaps(tier.name, intervals, first, last)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _number(seconds: float) -> str:
    """A time written exactly, and with no exponent, which praatio cannot read."""
    text = repr(seconds)
    return format(Decimal(text), "f") if "e" in text else text


def grid_text(grid: Grid) -> str:
    """A grid as the text of its file."""
    end = max([grid.end, *(tier.end for tier in grid.tiers)])
    parts = [
        f'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = {_number(grid.start)}\n'
        f"xmax = {_number(end)}\ntiers? <exists>\nsize = {len(grid.tiers)}\nitem []:\n"
    ]
    for number, tier in enumerate(grid.tiers, 1):
        kind, items = ("TextTier", "points") if tier.points else ("IntervalTier", "intervals")
        parts.append(
            f'    item [{number}]:\n        class = "{kind}"\n        name = {_quoted(tier.name)}\n'
            f"        xmin = {_number(tier.start)}\n        xmax = {_number(tier.end)}\n"
            f"        {items}: size = {len(tier.items)}\n"
        )
        indent = "\n" + " " * 12
        if tier.points:
            parts += [
                f"        points [{at}]:{indent}number = {_number(time)}{indent}mark = {_quoted(text)}\n"
                for at, (time, _, text) in enumerate(tier.items, 1)
            ]
        else:
            parts += [
                f"        intervals [{at}]:{indent}xmin = {_number(start)}{indent}xmax = {_number(end)}"
                f"{indent}text = {_quoted(text)}\n"
                for at, (start, end, text) in enumerate(tier.items, 1)
            ]
    return "".join(parts)
