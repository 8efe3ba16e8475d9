"""CSV and TSV that a spreadsheet opens correctly, with text that stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# A spreadsheet would run these as formulas. An apostrophe in front stops that, and is itself guarded the same way.
_FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")


def guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def table_text(header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter)
    writer.writerow(map(guarded, header))
    writer.writerows(map(guarded, row) for row in rows)
    return out.getvalue()


def table_bytes(header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    """With a byte-order mark, without which Excel turns IPA into nonsense."""
    return table_text(header, rows, delimiter).encode("utf-8-sig", "replace")  # a file's name may not be Unicode
