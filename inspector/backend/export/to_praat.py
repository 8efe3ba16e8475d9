"""A stretch of the recording with its text, opened in Praat's editor."""

import os
import shutil
import subprocess
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from inspector.backend.audio.clips import save_clip
from inspector.backend.audio.samples import Recording
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import cause_of, make_folder, write_atomically
from inspector.backend.base.folders import cache_folder, home_folder
from inspector.backend.display.lanes import Lane, Lanes
from inspector.backend.export.in_place.grid import with_gaps
from inspector.backend.export.safe_text import NOT_IN_PRAAT, pictured
from inspector.backend.export.textgrid import grid_text
from inspector.backend.formats.exchange.textgrid import Grid
from inspector.backend.formats.exchange.trigraphs import as_label
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.selection import tier_of
from inspector.backend.transcript.tiers import SECOND

_TIER_NAMES = {"segments": "utterances", "words": "words", "tokens": "tokens"}

# Only a number goes into the script, so nothing in the user's text or paths can become a command.
_SCRIPT = """\
sound = Read from file: "selection.wav"
Shift times to: "start time", {start:.6f}
grid = Read from file: "selection.TextGrid"
selectObject: sound, grid
View & Edit
"""


@cache
def find_praat() -> Path | None:
    """Praat's program. It has no installer on Windows, so people keep it in any of a few places."""
    if named := os.environ.get("TOKEN_INSPECTOR_PRAAT") or shutil.which("praat"):
        return Path(named)
    home = home_folder()
    programs = Path(os.environ.get("PROGRAMFILES", "/"))
    places = [
        *(folder / "Applications/Praat.app/Contents/MacOS/Praat" for folder in (Path("/"), home)),
        *(folder / "Praat.exe" for folder in (programs, programs / "Praat", home / "Desktop", home / "Downloads")),
    ]
    return next(filter(os.path.isfile, places), None)


def open_in_praat(
    transcript: Transcript, lanes: Lanes, recording: Recording, span: tuple[int, int], channel: int | None
) -> None:
    """Praat gets copies in the cache, on the recording's clock. It goes on running by itself."""
    praat = find_praat()
    if not praat:
        raise InspectorError("Praat was not found. “Limits and faults” in the manual says where it is looked for.")
    script = write_selection(cache_folder() / "praat", transcript, lanes, recording, span, channel)
    try:
        process = subprocess.Popen([praat, "--send", script], stdin=subprocess.DEVNULL, start_new_session=True)
    except OSError as error:
        raise InspectorError(f"{praat} cannot be started: {cause_of(error)}.") from None
    threading.Thread(target=process.wait, daemon=True).start()


def write_selection(
    folder: Path, transcript: Transcript, lanes: Lanes, recording: Recording, span: tuple[int, int], channel: int | None
) -> Path:
    """Write the sound, a TextGrid and a script that opens both, and give the script's path."""
    start = max(span[0], round(recording.time(0)))
    end = min(span[1], recording.end_us)
    make_folder(folder)
    save_clip(recording, start, end, channel, folder / "selection.wav")
    tiers = [
        with_gaps(_name(lane), _intervals(transcript, lane, start, end), start / SECOND, end / SECOND)
        for lane in lanes.lanes
        if lane.role in (*_TIER_NAMES, "tier") and len(lane.between(start + 1, end - 1))
    ]
    empty = with_gaps(_TIER_NAMES["segments"], (), start / SECOND, end / SECOND)
    text = grid_text(Grid(start / SECOND, end / SECOND, tiers or [empty]))
    write_atomically(folder / "selection.TextGrid", pictured(text, NOT_IN_PRAAT, []).encode())
    script = folder / "selection.praat"
    write_atomically(script, _SCRIPT.format(start=start / SECOND).encode())
    return script


def _name(lane: Lane) -> str:
    return " - ".join(filter(None, (lane.owner, _TIER_NAMES.get(lane.role))))


def _intervals(transcript: Transcript, lane: Lane, start: int, end: int) -> Iterator[tuple[float, float, str]]:
    """A lane's items within a stretch. Praat allows no overlap, so each starts no sooner than the last one ended."""
    tier = tier_of(transcript, lane.tier)
    reached = start
    for place in lane.between(start, end):
        first = max(int(lane.start[place]), reached)
        last = min(int(lane.end[place]), end)
        if first < last:
            yield first / SECOND, last / SECOND, as_label(tier.text(lane.rows[place]))
            reached = last
