"""Corrections written into the very tier of a TextGrid or EAF that they were made to.

That is safe while only the text has changed. After a split, a merge or a moved boundary, the tiers that depend on it
would no longer fit.
"""

from dataclasses import replace

import numpy as np

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.export.safe_text import NOT_IN_XML, pictured
from inspector.backend.formats.exchange import eaf, textgrid
from inspector.backend.formats.exchange.annotation_tiers import OURS
from inspector.backend.text.wording import counted, listed
from inspector.backend.transcript.build.draft import Pool
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NamedTier, Timing

Texts = dict[int, dict[int, str]]  # by the place of a tier, and a row in it


def retyped_texts(transcript: Transcript) -> Texts | None:
    """None if the corrections do not fit the file's own tiers."""
    if not isinstance(transcript, Corrected) or not _changes_only_text(transcript):
        return None
    source = transcript.source
    speech = [(place, tier) for place, tier in enumerate(source.tiers) if tier.is_speech]
    if not speech or any((match := OURS.fullmatch(tier.name)) and match[2].lower() == "words" for _, tier in speech):
        return None
    homes: dict[tuple[int, int, str], list[tuple[int, int]]] = {}
    for place, tier in speech:
        for row, key in enumerate(zip(tier.start.tolist(), tier.end.tolist(), map(_plain, tier.texts()), strict=True)):
            homes.setdefault(key, []).append((place, row))
    texts: Texts = {}
    old = source.segments
    for start, end, before, after in zip(old.start, old.end, old.texts(), transcript.segments.texts(), strict=True):
        if before != after:
            if len(found := homes.get((int(start), int(end), _plain(before)), [])) != 1:
                return None
            texts.setdefault(found[0][0], {})[found[0][1]] = after
    return texts


def with_retyped_tiers(transcript: Transcript, repairs: list[str]) -> Transcript:
    if not (texts := retyped_texts(transcript)):
        return transcript
    names = listed(f"“{transcript.tiers[place].name}”" for place in texts)
    others = " The other tiers, such as words or glosses, are as they were." * (len(transcript.tiers) > len(texts))
    repairs.append(f"{counted(sum(map(len, texts.values())), 'annotation')} corrected in {names}.{others}")
    document = transcript.source_document
    if isinstance(document, textgrid.Grid):
        document = textgrid.with_texts(document, texts)
    elif isinstance(document, eaf.Eaf):
        document = eaf.with_texts(document, texts)
        document = document._replace(xml=pictured(document.xml, NOT_IN_XML, repairs))
    tiers = tuple(_retyped(tier, texts.get(place, {})) for place, tier in enumerate(transcript.tiers))
    return replace(transcript, tiers=tiers, source_document=document)


def _changes_only_text(transcript: Corrected) -> bool:
    old, new = transcript.source.segments, transcript.segments
    return (
        len(old) == len(new)
        and np.array_equal(old.start, new.start)
        and np.array_equal(old.end, new.end)
        and all(transcript.speaker(row) == transcript.source.speaker(row) for row in range(len(old)))
        and not (transcript.words.timing == Timing.EDITED).any()
    )


def _plain(text: str) -> str:
    return " ".join(text.split())


def _retyped(tier: NamedTier, rows: dict[int, str]) -> NamedTier:
    labels = Pool[str]()
    label = labels.numbers(rows.get(row, text) for row, text in enumerate(tier.texts()))
    return replace(tier, label=label, labels=tuple(labels))
