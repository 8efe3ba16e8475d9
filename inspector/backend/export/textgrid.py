"""Praat's TextGrid, in its long form."""

from decimal import Decimal
from pathlib import Path

from inspector.backend.export.options import ExportOptions
from inspector.backend.export.safe_text import NOT_IN_PRAAT, pictured
from inspector.backend.export.tier_layout import OutTier, corrected_tiers, lay_out, names_beside, own_tier
from inspector.backend.formats.exchange.eaf import Eaf
from inspector.backend.formats.exchange.textgrid import Grid, GridTier
from inspector.backend.text.wording import counted, listed
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND


def write(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> bytes:
    source = transcript.source_document
    if isinstance(source, Grid) and not options.chooses_tiers:
        grid = _beside_own(source, transcript, options, repairs)
    else:
        grid = _grid(lay_out(transcript, options, 1, repairs), transcript.duration_us or 0)
        if isinstance(source, Eaf) and source.extras:
            repairs.append(f"A TextGrid cannot hold {listed(source.extras, 10)}.")
        if blank := sum(not text.strip() for tier in transcript.tiers for text in tier.texts()):
            repairs.append(f"{counted(blank, 'annotation')} with no text will look like gaps in Praat.")
    return pictured(_text(grid), NOT_IN_PRAAT, repairs).encode()


def _beside_own(source: Grid, transcript: Transcript, options: ExportOptions, repairs: list[str]) -> Grid:
    own = [each for at, tier in enumerate(source.tiers) for each in _mended(tier, transcript, at, repairs)]
    new = corrected_tiers(transcript, options, 1, repairs)
    names = names_beside(new, [tier.name for tier in own], repairs)
    end = max([source.end, *(int(tier.end[-1]) / SECOND for tier in new if len(tier.end))])
    first = min([source.start, *(int(tier.start[0]) / SECOND for tier in new if len(tier.start))])
    renamed = (tier._replace(name=name) for tier, name in zip(own, names, strict=True))
    return source._replace(start=first, end=end, tiers=[*(_with_gaps(tier, first, end) for tier in new), *renamed])


def _grid(tiers: list[OutTier], duration: int) -> Grid:
    end = (max([duration, *(int(tier.end[-1]) for tier in tiers if len(tier.end))]) or SECOND) / SECOND
    return Grid(0, end, [_with_gaps(tier, 0, end) for tier in tiers])


def _with_gaps(tier: OutTier, first: float, last: float) -> GridTier:
    """Praat's intervals touch and span the file, so each gap is an empty one."""
    items = []
    reached = first
    for start, end, text in zip((tier.start / SECOND).tolist(), (tier.end / SECOND).tolist(), tier.texts, strict=True):
        if start > reached:
            items.append((reached, start, ""))
        items.append((start, end, text))
        reached = end
    if reached < last:
        items.append((reached, last, ""))
    return GridTier(tier.name, False, first, max(reached, last), items)


def _mended(tier: GridTier, transcript: Transcript, place: int, repairs: list[str]) -> list[GridTier]:
    """A sound tier is written exactly as it came. Praat would drop words from one that a script left faulty."""
    starts, ends = [item[0] for item in tier.items], [item[1] for item in tier.items]
    if tier.points or all(
        start < end <= following
        for start, end, following in zip(starts, ends, [*starts[1:], float("inf")], strict=False)
    ):
        return [tier]
    return [_with_gaps(each, min(tier.start, 0), tier.end) for each in own_tier(transcript.tiers[place], 1, repairs)]


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _number(seconds: float) -> str:
    """Exact, and with no exponent, which praatio cannot read."""
    text = repr(seconds)
    return format(Decimal(text), "f") if "e" in text else text


def _text(grid: Grid) -> str:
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
