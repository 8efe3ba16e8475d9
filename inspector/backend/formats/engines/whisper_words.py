"""Where the words of Whisper's relatives are not whole words: pieces without a space, and single letters."""

from itertools import islice, pairwise

import regex

from inspector.backend.text.characters import UNSPACED
from inspector.backend.transcript.build.draft import Draft, Segment, Word

_LEAD_WITH_SPACES = ("openai-whisper", "faster-whisper", "stable-ts")
_SAMPLE = 40
_WORD = regex.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})[^\s\x1c-\x1f])+")


def lead_with_spaces(draft: Draft) -> bool:
    """Whether the words still have Whisper's spaces, which scripts that save them often strip."""
    labels = list(draft.word_texts)
    if not any(text[:1] == " " and text.strip() for text in labels):
        return draft.format == "openai-whisper" and any(map(UNSPACED.search, labels))
    if draft.format in _LEAD_WITH_SPACES:
        return True
    # In a relative, only the first word of each segment may have kept its space.
    edges = pairwise(draft.words.edges(len(draft.texts)).tolist())
    several = ((text, first, last) for text, (first, last) in zip(draft.texts, edges, strict=True) if last - first > 1)
    verdicts = []
    for text, first, last in islice(several, _SAMPLE):
        words = [labels[label] for label in draft.words.label[first:last].tolist()]
        verdicts.append(any(word[:1] == " " for word in words[1:]) or "".join(words).strip() == (text or "").strip())
    return sum(verdicts) * 2 > len(verdicts)


def join_letters(segment: Segment) -> Segment:
    """WhisperX aligns each letter if it takes the language for Chinese or Japanese, whatever the text is in."""
    text = segment.text or ""
    given = [word for word in segment.words if word.text.strip()]
    if 2 * len(UNSPACED.findall(text)) > len(given) or [word.text for word in given] != list("".join(text.split())):
        return segment
    remaining = iter(given)
    segment.words = [_joined(list(islice(remaining, len(word)))) for word in _WORD.findall(text)]
    return segment


def _joined(letters: list[Word]) -> Word:
    return Word(
        "".join(each.text for each in letters),
        next((each.start for each in letters if each.start is not None), None),
        next((each.end for each in reversed(letters) if each.end is not None), None),
        min((each.confidence for each in letters if each.confidence is not None), default=None),
        next((each.speaker for each in letters if each.speaker is not None), None),
    )
