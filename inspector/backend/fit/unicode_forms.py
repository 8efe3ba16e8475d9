"""What a tokenizer does with accents that are typed composed (NFC) and decomposed (NFD)."""

import unicodedata
from collections import Counter, defaultdict
from itertools import islice
from typing import Literal, NamedTuple

import regex

from inspector.backend.fit.sample import Sample
from inspector.backend.fit.writer import Fate, Writer, plain
from inspector.backend.text.characters import nfc
from inspector.backend.text.wording import counted

Form = Literal["NFC", "NFD"]
_MOST_WORDS = 2000  # the commonest with accents
_MOST_ALIKE = 4
_MARK = regex.compile(r"\p{Mn}")


class FormFit(NamedTuple):
    """What becomes of the sample's accented words in one Unicode form."""

    form: Form
    words: int  # that were tried
    lose_marks: int  # with no unknown token to show for it
    turn_unknown: int  # although they have no unknown token as they are typed
    example: str = ""  # a word that loses marks
    becomes: str = ""
    same_ids: tuple[str, ...] = ()  # that word, and other spellings with its ids


def try_form(writer: Writer, sample: Sample, form: Form) -> FormFit:
    accented = (word for word, _ in sample.words.most_common() if not word.isascii() and _marks(word))
    typed = {unicodedata.normalize(form, word): word for word in islice(accented, _MOST_WORDS)}
    writer.prepare(list(typed))
    turn_unknown = 0
    losing: defaultdict[tuple[int, ...], dict[str, str]] = defaultdict(dict)  # by their ids, and then without case
    lose_marks = 0
    for word, as_typed in typed.items():
        got = writer.word(word)
        if got.fate is Fate.UNKNOWN:
            turn_unknown += not writer.unknown.intersection(writer.ids(as_typed))
        elif got.is_lost and _marks(word) - _marks(got.becomes):
            lose_marks += 1
            losing[writer.ids(word)].setdefault(plain(word), word)
    if not losing:
        return FormFit(form, len(typed), 0, turn_unknown)
    ids = max(losing, key=lambda each: len(losing[each]))
    words = list(losing[ids].values())[: _MOST_ALIKE - 1]
    becomes = writer.decoded(ids)
    if becomes and writer.ids(unicodedata.normalize(form, becomes)) == ids:
        words.append(becomes)
    return FormFit(form, len(typed), lose_marks, turn_unknown, words[0], becomes, tuple(words))


def _marks(word: str) -> Counter[str]:
    return Counter(_MARK.findall(unicodedata.normalize("NFD", word)))


def compare_forms(writer: Writer, sample: Sample) -> tuple[int, int, str]:
    """The words with two forms, those of them whose ids differ, and a sentence about it."""
    pairs = ((nfc(word), unicodedata.normalize("NFD", word)) for word, _ in sample.words.most_common())
    forms = list(dict.fromkeys(islice((pair for pair in pairs if pair[0] != pair[1]), _MOST_WORDS)))
    writer.prepare([form for pair in forms for form in pair])
    differ = [composed for composed, decomposed in forms if writer.ids(composed) != writer.ids(decomposed)]
    if not forms:
        return 0, 0, "The sample has no accents that can be typed in two ways (NFC and NFD)."
    if not differ:
        return len(forms), 0, "Composed and decomposed accents (NFC and NFD) get the same ids."
    words = f"{len(differ):,} of {counted(len(forms), 'accented word')}"
    return (
        len(forms),
        len(differ),
        f"Composed and decomposed accents (NFC and NFD) get different ids in {words}, such as "
        f"\u2068{differ[0][:30]}\u2069.",
    )
