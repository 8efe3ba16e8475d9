"""The labels that name a speaker at the start of a cue or a line, told from a colon or a bracket in speech."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from inspector.backend.text.wording import counted, listed
from inspector.backend.transcript.build.draft import Segment

# Nobody says these, so they are labels however few lines have one.
_CERTAIN = re.compile(
    r"""(?ix) \s* (?: \(speaker\ (\d+|\?)\)                 # whisper.cpp
                    | \[(speaker[\s_]?\d+)\]:?               # WhisperX, Vibe
                    | \[\[(speaker[\s_]?\d+)\]\]              # WhisperX's labels for Audacity
                    | (speaker[\s_]?\d+)\s?(?:[:：]|\s*$) )"""
)
_POSSIBLE = re.compile(
    r"""(?x) \s* (?:>>\ ?|-\ )? (?: \[\[(?P<doubled>[^\[\]]{1,60})\]\]
                                  | \[(?P<bracketed>[^\[\]]{1,60})\](?P<colon>:)?
                                  | (?P<bare>[^\W_][^:：!?<>\t]{0,59}) (?::(?=\s|$)|：) )"""
)
_ASIDE = re.compile(r"\([^()]*\)")  # as in "Ana Moss (she/her)"
_MOST_WORDS = 6
_MOST_UNREPEATED = 4  # more labels than this, with none used twice, number the lines
_FEWEST_FOR_ANY_LABEL = 4
_NEARLY_ALL = 0.9
_MOST_TITLE_LINES = 3


class _Label(NamedTuple):
    name: str
    looks_like_a_name: bool
    end: int


class SpeakerLabels:
    """The labels of one file. They are speakers when they open most of its cues, or take turns from its start."""

    def __init__(self, texts: Iterable[str]) -> None:
        openings = [_possible_label(text) for text in texts if text.strip()]
        labels = [label for label in openings if label]
        names = [label.name for label in labels if label.looks_like_a_name]
        starts_named = any(label and label.looks_like_a_name for label in openings[: _MOST_TITLE_LINES + 1])
        in_turns = _taking_turns(names) if starts_named else set()
        on_most = _opening_most(labels, len(openings))
        self._names = on_most or in_turns
        self._mark_changes = bool(in_turns)
        self.warnings: list[str] = []
        speakers = [label.name for label in labels if label.name in self._names]
        is_plain = bool(on_most) and len(speakers) > len(self._names)
        if not is_plain and (doubtful := [name for name in speakers if not _CERTAIN.match(name)]):
            reach = "" if on_most else ", each up to the next label"
            self.warnings.append(f"The labels {_quoted(doubtful)} were read as speakers{reach}.")
        as_words = [name for name in names if name not in self._names and not _CERTAIN.match(name)]
        if as_words and len(names) > 1:
            self.warnings.append(
                f"Read as words: {counted(len(as_words), 'label')} that may name a speaker ({_quoted(as_words)}). "
                "To have them read as speakers, start every cue or line with its speaker."
            )

    def split(self, text: str) -> tuple[str | None, str]:
        """The speaker, if the text opens with one, and the rest."""
        if certain := _CERTAIN.match(text):
            speaker = " ".join(certain[certain.lastindex or 1].strip("?").split()) or None
            said = text[certain.end() :]
            # In whisper.cpp's cues a leading space starts a word, and a cue without one is joined to the last.
            return speaker, said if certain[1] else said.lstrip()
        label = _possible_label(text) if self._names else None
        if label and label.name in self._names:
            return label.name, text[label.end :].lstrip()
        return None, text

    def on_lines(self, segments: Iterable[Segment]) -> Iterator[Segment]:
        """Move the label of each line to its speaker. A label alone on a line heads the lines below it."""
        heading = None
        for segment in segments:
            speaker, segment.text = self.split(segment.text or "")
            if speaker:
                heading = None if segment.text.strip() else speaker
            segment.speaker = speaker or segment.speaker or heading
            yield segment

    def carried_on(self, segments: Iterable[Segment]) -> Iterator[Segment]:
        """Where a speaker is named only at a change, give them the segments up to the next name."""
        speaker = None
        for segment in segments:
            if self._mark_changes:
                speaker = segment.speaker or speaker
                segment.speaker = speaker
            yield segment


def with_speakers(segments: list[Segment], warnings: list[str]) -> list[Segment]:
    """For a format with a segment to a line."""
    labels = SpeakerLabels(segment.text or "" for segment in segments)
    warnings += labels.warnings
    return list(labels.carried_on(labels.on_lines(segments)))


def _opening_most(labels: list[_Label], cues: int) -> set[str]:
    """The speakers of a file that names one on most of its cues, or none for another file."""
    counts = Counter(label.name for label in labels)
    names = {label.name for label in labels if label.looks_like_a_name}
    if len(labels) >= max(_FEWEST_FOR_ANY_LABEL, _NEARLY_ALL * cues):
        names.update(name for name, count in counts.items() if count > 1)
    opened = sum(counts[name] for name in names)
    is_repeated = opened > len(names)
    if opened < 2 or opened * 2 <= cues or (not is_repeated and opened > _MOST_UNREPEATED):
        return set()
    return names


def _taking_turns(names: list[str]) -> set[str]:
    """The speakers, if these labels mark changes of speaker: each differs from the last, and some come back."""
    counts = Counter(names)
    recurring = {name for name, count in counts.items() if count > 1}
    changes = sum(before != after for before, after in pairwise(names))
    if changes < _NEARLY_ALL * (len(names) - 1) or 2 * sum(counts[name] for name in recurring) < len(names):
        return set()
    if len(recurring) == 1:
        return set(names)
    # A label that comes once may be "Remember:". It was a speaker if the one before had to be named again.
    between = (name for before, name, after in zip(names, names[1:], names[2:], strict=False) if before == after)
    return recurring.union(between)


def _quoted(names: Iterable[str]) -> str:
    return listed(f"“{name}”" for name in sorted(set(names)))


def _possible_label(text: str) -> _Label | None:
    match = _POSSIBLE.match(text)
    if not match:
        return None
    name = " ".join((match["doubled"] or match["bracketed"] or match["bare"]).split())
    if not any(map(str.isalpha, name)) or len(name.split()) > _MOST_WORDS:
        return None
    if match["bare"]:
        return _Label(name, _is_capitalised(name), match.end())
    if match["doubled"] or match["colon"]:
        return _Label(name, True, match.end())
    # "[Music]" is a sound, and "[Sprecher 1]" a speaker.
    return _Label(name, name[-1].isdigit(), match.end()) if text[match.end() :].strip() else None


def _is_capitalised(name: str) -> bool:
    """As "Ana de Souza" and "S01" are, and "He said" is not."""
    words = _ASIDE.sub("", name).split()
    return bool(words) and (name[-1].isdigit() or (words[0][0].isupper() and words[-1][0].isupper()))
