"""The heat map of an open transcript's logits."""

from inspector.backend.ctc.heat_map import HeatMap, heat_map
from inspector.backend.transcript.logits_file import LogitsFile


def look_at_logits(
    file: LogitsFile, recording: str | None, start: int, end: int, columns: int, rows: int
) -> HeatMap | None:
    """None if the stretch is too long to read."""
    from inspector.backend.formats.engines.ctc_logits import open_logits

    return heat_map(open_logits(file), recording, start, end, columns, rows)
