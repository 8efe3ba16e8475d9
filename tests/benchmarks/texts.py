"""Long texts in no real language. Few words repeat, so caches of words flatter nothing."""

import random

_CONSONANTS = ("p", "t", "k", "m", "n", "s", "l", "r", "b", "w", "tʰ", "kʷ", "ŋ", "ʔ", "gb", "ch")
_VOWELS = ("a", "e", "i", "o", "u", "a", "i", "á", "è", "ɛ", "ɔ̃", "ọ̀")


def made_up_text(characters: int) -> str:
    """One long line, the hardest case for an editor."""
    choose, words, length = random.Random(1), [], 0
    while length <= characters:
        syllables = range(choose.randint(1, 4))
        word = "".join(choose.choice(_CONSONANTS) + choose.choice(_VOWELS) for _ in syllables)
        words.append(word + "." * (choose.random() < 0.1))
        length += len(words[-1]) + 1
    return " ".join(words)[:characters]


def megabyte() -> str:
    return made_up_text(1_000_000).encode()[:1_000_000].decode(errors="ignore")
