"""ELAN's EAF 3.0."""

import html
import mimetypes
import re
from datetime import datetime
from functools import cache
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from inspector.backend.export.eaf_add_tiers import merged
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.repair import MILLISECOND
from inspector.backend.export.safe_text import NOT_IN_XML, pictured
from inspector.backend.export.tier_layout import OutTier, corrected_tiers, lay_out, names_beside, with_distinct_names
from inspector.backend.formats.exchange.eaf import Eaf
from inspector.backend.storage.review_file.schema import link_to
from inspector.backend.transcript.model import Transcript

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
_LATEST_MS = 2**32 - 1  # the schema's times are unsigned 32-bit numbers


def write(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> bytes:
    if isinstance(transcript.source_document, Eaf) and not options.chooses_tiers:
        xml = _relinked(transcript.source_document.xml, transcript.original.path.parent, path.parent)
        new = with_distinct_names(corrected_tiers(transcript, options, MILLISECOND, repairs), repairs)
        if new or (transcript.audio and "<MEDIA_DESCRIPTOR" not in xml):
            added = pictured(_document(new, _media(transcript.audio, path)), NOT_IN_XML, repairs)
            xml = merged(xml, added, lambda names: names_beside(new, names, repairs))
        return (_DECLARATION + xml).encode()
    tiers = with_distinct_names(lay_out(transcript, options, MILLISECOND, repairs), repairs)
    if any(((tier.start % MILLISECOND) | (tier.end % MILLISECOND)).any() for tier in transcript.tiers):
        repairs.append("EAF counts whole milliseconds, so finer times were rounded.")
    if any(tier.end[-1] > _LATEST_MS * MILLISECOND for tier in tiers if len(tier.end)):
        repairs.append("Some times lie past 1,193 hours, which is more than ELAN accepts.")
    return pictured(_document(tiers, _media(transcript.audio, path)), NOT_IN_XML, repairs).encode()


def _relinked(xml: str, old_folder: Path, new_folder: Path) -> str:
    """A relative link that worked must still work from the new folder."""

    def moved(match: re.Match[str]) -> str:
        target = old_folder / html.unescape(match[2]).removeprefix("file:")
        try:
            stays = old_folder.resolve() == new_folder.resolve() or not target.is_file()
        except (OSError, ValueError):
            return match[0]
        return match[0] if stays else match[1] + quoteattr(_relative_url(target, new_folder))

    return re.sub(r'(RELATIVE_(?:MEDIA|LINK)_URL=)"([^"]*)"', moved, xml)


def _relative_url(target: Path, folder: Path) -> str:
    link = link_to(target, folder)
    return link if link.startswith("..") or Path(link).is_absolute() else f"./{link}"


def _media(audio: Path | None, path: Path) -> str:
    """ELAN draws a waveform only for audio/x-wav, and escapes nothing in its links."""
    if audio is None:
        return ""
    kind = "audio/x-wav" if audio.suffix.lower() == ".wav" else mimetypes.guess_type(audio)[0] or "audio/*"
    url = "file:///" + audio.absolute().as_posix().lstrip("/").encode(errors="replace").decode()
    return (
        f"        <MEDIA_DESCRIPTOR MEDIA_URL={quoteattr(url)} MIME_TYPE={quoteattr(kind)}\n"
        f"            RELATIVE_MEDIA_URL={quoteattr(_relative_url(audio, path.parent))}/>\n"
    )


def _document(tiers: list[OutTier], media: str) -> str:
    aligned = [tier for tier in tiers if tier.relation != "associated"]
    times = (
        np.concatenate([np.zeros(0, np.int64), *(np.column_stack((tier.start, tier.end)).ravel() for tier in aligned)])
        // MILLISECOND
    )
    order = np.argsort(times, kind="stable")
    values = times[order].tolist()
    slots = iter((np.argsort(order) + 1).tolist())
    value = cache(lambda text: f"<ANNOTATION_VALUE>{escape(text, {chr(13): '&#13;'})}</ANNOTATION_VALUE>")
    body = []
    firsts = []
    used = 0
    for tier in tiers:
        firsts.append(used + 1)
        facts = {
            "LINGUISTIC_TYPE_REF": tier.relation,
            "PARENT_REF": None if tier.parent is None else tiers[tier.parent].name,
            "PARTICIPANT": tier.speaker,
            "TIER_ID": tier.name,
        }
        body.append(f"    <TIER {' '.join(f'{key}={quoteattr(each)}' for key, each in facts.items() if each)}>\n")
        if tier.relation == "associated":
            shift = firsts[tier.parent or 0] - firsts[-1]
            body += [
                f'        <ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a{id}" ANNOTATION_REF="a{id + shift}">'
                f"{value(text)}</REF_ANNOTATION></ANNOTATION>\n"
                for id, text in enumerate(tier.texts, used + 1)
                if text
            ]
        else:
            body += [
                f'        <ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{id}" TIME_SLOT_REF1="ts{next(slots)}" '
                f'TIME_SLOT_REF2="ts{next(slots)}">{value(text)}</ALIGNABLE_ANNOTATION></ANNOTATION>\n'
                for id, text in enumerate(tier.texts, used + 1)
            ]
        body.append("    </TIER>\n")
        used += len(tier.texts)
    date = datetime.now().astimezone().isoformat(timespec="seconds")
    return "".join([
        _DECLARATION,
        f'<ANNOTATION_DOCUMENT AUTHOR="" DATE="{date}" FORMAT="3.0" VERSION="3.0"\n    {_SCHEMA}>\n',
        '    <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">\n',
        media,
        f'        <PROPERTY NAME="lastUsedAnnotationId">{used}</PROPERTY>\n    </HEADER>\n    <TIME_ORDER>\n',
        *[f'        <TIME_SLOT TIME_SLOT_ID="ts{at}" TIME_VALUE="{time}"/>\n' for at, time in enumerate(values, 1)],
        "    </TIME_ORDER>\n",
        *body,
        _TYPES,
        "</ANNOTATION_DOCUMENT>\n",
    ])  # fmt: skip
