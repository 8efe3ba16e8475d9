"""The labels that name a speaker at the start of a cue or a line, told from a colon or a bracket in speech."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from inspector.backend.text.wording import listed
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


class _Label(NamedTuple):
    name: str
    looks_like_a_name: bool
    end: int


class SpeakerLabels:
    """The labels of one file. They are speakers when they open most of its cues."""

    def __init__(self, texts: Iterable[str]) -> None:
        said = [text for text in texts if text.strip()]
        labels = [label for label in map(_possible_label, said) if label]
        counts = Counter(label.name for label in labels)
        self._names = {label.name for label in labels if label.looks_like_a_name}
        if len(labels) >= max(_FEWEST_FOR_ANY_LABEL, _NEARLY_ALL * len(said)):
            self._names.update(name for name, count in counts.items() if count > 1)
        opened = sum(counts[name] for name in self._names)
        is_repeated = opened > len(self._names)
        if opened < 2 or opened * 2 <= len(said) or (not is_repeated and opened > _MOST_UNREPEATED):
            self._names = set()
        self.warnings: list[str] = []
        if not is_repeated and (doubtful := sorted(name for name in self._names if not _CERTAIN.match(name))):
            self.warnings.append(f"The labels {listed(f'“{name}”' for name in doubtful)} were read as speakers.")

    def split(self, text: str) -> tuple[str | None, str]:
        """The speaker, if the text opens with one, and the rest."""
        if certain := _CERTAIN.match(text):
            return " ".join(certain[certain.lastindex or 1].strip("?").split()) or None, text[certain.end() :]
        label = _possible_label(text) if self._names else None
        if label and label.name in self._names:
            return label.name, text[label.end :]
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


def with_speakers(segments: list[Segment], warnings: list[str]) -> list[Segment]:
    """For a format with a segment to a line."""
    labels = SpeakerLabels(segment.text or "" for segment in segments)
    warnings += labels.warnings
    return list(labels.on_lines(segments))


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
