"""ELAN's EAF 3.0."""

import html
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache
from pathlib import Path, PurePath, PureWindowsPath

import numpy as np

from inspector.backend.base.media_files import is_recording, is_video
from inspector.backend.export.in_place.corrections import planned_tiers
from inspector.backend.export.in_place.eaf_xml import rewritten
from inspector.backend.export.in_place.plan import PlannedTier
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.project_eaf import add_tiers, read_project_eaf
from inspector.backend.export.repair import MILLISECOND
from inspector.backend.export.safe_text import NOT_IN_XML, pictured
from inspector.backend.export.tier_layout import OutTier, lay_out, with_distinct_names
from inspector.backend.formats.exchange.eaf import Eaf, clock_origin_us
from inspector.backend.storage.review_file.names import link_to
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import TierInfo

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_SCHEMA = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd"'
_TYPES = """\
    <LINGUISTIC_TYPE GRAPHIC_REFERENCES="false" LINGUISTIC_TYPE_ID="root" TIME_ALIGNABLE="true"/>
    <LINGUISTIC_TYPE CONSTRAINTS="Included_In" GRAPHIC_REFERENCES="false" LINGUISTIC_TYPE_ID="included"
        TIME_ALIGNABLE="true"/>
    <LINGUISTIC_TYPE CONSTRAINTS="Symbolic_Association" GRAPHIC_REFERENCES="false" LINGUISTIC_TYPE_ID="associated"
        TIME_ALIGNABLE="false"/>
    <CONSTRAINT DESCRIPTION="Timed annotations inside their parent, with gaps allowed" STEREOTYPE="Included_In"/>
    <CONSTRAINT DESCRIPTION="One annotation for each of the parent's" STEREOTYPE="Symbolic_Association"/>
"""
# ELAN knows only these, `audio/*` and `video/*`. It takes any other type, such as audio/flac, for video.
_MEDIA_TYPES = {
    ".wav": "audio/x-wav",
    ".mp4": "video/mp4",
    ".mov": "video/quicktime",
    ".mpg": "video/mpeg",
    ".mpeg": "video/mpeg",
}
_LATEST_MS = 2**32 - 1  # the schema's times are unsigned 32-bit numbers


def write(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> bytes:
    """An EAF: the source's own with the corrections in it if there is one, or else a new one."""
    if options.template or options.add_to:
        return (_DECLARATION + _project_document(transcript, path, options, repairs)).encode()
    if isinstance(transcript.source_document, Eaf) and not options.chooses_tiers:
        return (_DECLARATION + _own_document(transcript.source_document, transcript, path, repairs)).encode()
    tiers = with_distinct_names(lay_out(transcript, options, MILLISECOND, repairs), repairs)
    has_finer_times = any(((tier.start % MILLISECOND) | (tier.end % MILLISECOND)).any() for tier in transcript.tiers)
    if has_finer_times and transcript.is_timed:
        repairs.append("EAF counts whole milliseconds, so finer times were rounded.")
    if any(tier.end[-1] > _LATEST_MS * MILLISECOND for tier in tiers if len(tier.end)):
        repairs.append("Some times lie past 1,193 hours, which is more than ELAN accepts.")
    audio = transcript.audio or _named_recording(transcript, repairs)
    return pictured(_document(tiers, _media(audio, path)), NOT_IN_XML, repairs).encode()


def _named_recording(transcript: Transcript, repairs: list[str]) -> Path | None:
    """The recording that the source names, though it was not found. CHAT names it without a suffix."""
    name = PureWindowsPath(transcript.named_media[0]).name if transcript.named_media else ""
    if not name:
        return None
    if not is_recording(Path(name)):
        name += ".wav"
    repairs.append(f"The recording was not found. It is linked as {name}, and ELAN will ask where that is.")
    return transcript.original.path.parent / name


def _own_document(source: Eaf, transcript: Transcript, path: Path, repairs: list[str]) -> str:
    source = source._replace(xml=_relinked(source.xml, transcript.original.path.parent, path.parent))
    return _with_tiers(source, planned_tiers(transcript, MILLISECOND, repairs), transcript.audio, path, repairs)


def _project_document(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> str:
    """Another EAF with the transcript's tiers after its own, or a template with the transcript in it."""
    from inspector.backend.export.template import filled_template

    project = read_project_eaf(Path(options.template or options.add_to or ""))
    if options.template:
        tiers = filled_template(project, transcript, options)
    else:
        new = with_distinct_names(lay_out(transcript, options, MILLISECOND, repairs), repairs)
        add_tiers(project, _with_valid_parents(new))
        tiers = project.plan.tiers
    repairs += project.plan.messages
    document = project.document._replace(xml=_relinked(project.document.xml, project.path.parent, path.parent))
    return _with_tiers(document, tiers, transcript.audio, path, repairs)


def _with_tiers(source: Eaf, tiers: list[PlannedTier], audio: Path | None, path: Path, repairs: list[str]) -> str:
    lacks_media = audio and "<MEDIA_DESCRIPTOR" not in source.xml
    if not lacks_media and not any(tier.is_changed for tier in tiers):
        return source.xml
    blank = pictured(_document([], _media(audio, path)), NOT_IN_XML, repairs)
    return pictured(rewritten(source.xml, tiers, blank, clock_origin_us(source)), NOT_IN_XML, repairs)


def _relinked(xml: str, old_folder: Path, new_folder: Path) -> str:
    """The EAF with its relative links changed so that those that worked still do from the new folder."""

    def moved(match: re.Match[str]) -> str:
        target = old_folder / html.unescape(match[2]).removeprefix("file:")
        try:
            stays = old_folder.resolve() == new_folder.resolve() or not target.is_file()
        except (OSError, ValueError):
            return match[0]
        return match[0] if stays else match[1] + _quoted(_relative_url(target, new_folder))

    return re.sub(r'(RELATIVE_(?:MEDIA|LINK)_URL=)"([^"]*)"', moved, xml)


def _relative_url(target: Path, folder: Path) -> str:
    link = link_to(target, folder)
    return link if link.startswith("..") or Path(link).is_absolute() else f"./{link}"


def media_url(audio: PurePath) -> str:
    """An absolute path as ELAN links it: with nothing escaped, and with a network path's server as the host."""
    path = audio.as_posix().encode(errors="replace").decode()
    return f"file:{path}" if path.startswith("//") else "file:///" + path.lstrip("/")


def _media(audio: Path | None, path: Path) -> str:
    """The element that links a recording."""
    if audio is None:
        return ""
    kind = _MEDIA_TYPES.get(audio.suffix.lower(), "video/*" if is_video(audio) else "audio/*")
    url = media_url(audio.absolute())
    return (
        f"        <MEDIA_DESCRIPTOR MEDIA_URL={_quoted(url)} MIME_TYPE={_quoted(kind)}\n"
        f"            RELATIVE_MEDIA_URL={_quoted(_relative_url(audio, path.parent))}/>\n"
    )


def _document(tiers: list[OutTier], media: str) -> str:
    from xml.sax.saxutils import escape  # slow to import

    tiers = _with_valid_parents(tiers)
    times, slots = _time_slots(tiers)
    value = cache(lambda text: f"<ANNOTATION_VALUE>{escape(text, {chr(13): '&#13;'})}</ANNOTATION_VALUE>")
    by_name = {tier.name: tier for tier in tiers}
    first_ids = {}
    body = []
    used = 0
    for tier in tiers:
        first_ids[tier.name] = used + 1
        body.append(_opening(tier.info))
        if tier.info.relation == "associated" and tier.info.parent:
            parent_rows = by_name[tier.info.parent].start.searchsorted(tier.start)
            parent_ids = (first_ids[tier.info.parent] + parent_rows).tolist()
            body += _references(tier, used + 1, parent_ids, value)
        else:
            body += _alignables(tier, used + 1, slots, value)
        body.append("    </TIER>\n")
        used += len(tier.texts)
    date = datetime.now().astimezone().isoformat(timespec="seconds")
    return "".join([
        _DECLARATION,
        f'<ANNOTATION_DOCUMENT AUTHOR="" DATE="{date}" FORMAT="3.0" VERSION="3.0"\n    {_SCHEMA}>\n',
        '    <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">\n',
        media,
        f'        <PROPERTY NAME="lastUsedAnnotationId">{used}</PROPERTY>\n    </HEADER>\n    <TIME_ORDER>\n',
        *[f'        <TIME_SLOT TIME_SLOT_ID="ts{at}" TIME_VALUE="{time}"/>\n' for at, time in enumerate(times, 1)],
        "    </TIME_ORDER>\n",
        *body,
        _TYPES,
        "</ANNOTATION_DOCUMENT>\n",
    ])  # fmt: skip


def _with_valid_parents(tiers: list[OutTier]) -> list[OutTier]:
    """The tiers, of which any that does not fit under its parent, as after a repair, stands on its own."""
    earlier: dict[str | None, OutTier] = {}
    for tier in tiers:
        parent = earlier.get(tier.info.parent)
        if parent is None or not _fits_under(tier, parent):
            tier = tier._replace(info=TierInfo(tier.name, tier.info.speaker))
        earlier[tier.name] = tier
    return list(earlier.values())


def _fits_under(tier: OutTier, parent: OutTier) -> bool:
    rows = parent.start.searchsorted(tier.start, "right") - 1
    if (rows < 0).any():
        return False
    if tier.info.relation == "associated":
        return np.array_equal(tier.start, parent.start[rows]) and np.array_equal(tier.end, parent.end[rows])
    return tier.info.relation == "included" and bool((tier.end <= parent.end[rows]).all())


def _time_slots(tiers: list[OutTier]) -> tuple[list[int], Iterator[int]]:
    """The slots' times in order, and the number of the slot for each start and end in the order they are written."""
    edges = [np.column_stack((tier.start, tier.end)).ravel() for tier in tiers if tier.info.relation != "associated"]
    times = np.concatenate([np.zeros(0, np.int64), *edges]) // MILLISECOND
    order = np.argsort(times, kind="stable")
    return times[order].tolist(), iter((np.argsort(order) + 1).tolist())


def _opening(info: TierInfo) -> str:
    facts = {
        "LINGUISTIC_TYPE_REF": info.relation,
        "PARENT_REF": info.parent,
        "PARTICIPANT": info.speaker,
        "TIER_ID": info.name,
    }
    attributes = " ".join(f"{key}={_quoted(each)}" for key, each in facts.items() if each)
    return f"    <TIER {attributes}>\n"


def _alignables(tier: OutTier, first_id: int, slots: Iterator[int], value: Callable[[str], str]) -> list[str]:
    return [
        f'        <ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{id}" TIME_SLOT_REF1="ts{next(slots)}" '
        f'TIME_SLOT_REF2="ts{next(slots)}">{value(text)}</ALIGNABLE_ANNOTATION></ANNOTATION>\n'
        for id, text in enumerate(tier.texts, first_id)
    ]


def _references(tier: OutTier, first_id: int, parent_ids: list[int], value: Callable[[str], str]) -> list[str]:
    return [
        f'        <ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a{id}" ANNOTATION_REF="a{parent_id}">'
        f"{value(text)}</REF_ANNOTATION></ANNOTATION>\n"
        for id, (text, parent_id) in enumerate(zip(tier.texts, parent_ids, strict=True), first_id)
        if text
    ]


def _quoted(attribute: str) -> str:
    from xml.sax.saxutils import quoteattr  # slow to import

    return quoteattr(attribute)
