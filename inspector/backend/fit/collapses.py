"""Spellings that get the same ids."""

from collections import defaultdict
from typing import NamedTuple

from inspector.backend.fit.sample import Sample
from inspector.backend.fit.writer import LetterFit, Writer, plain
from inspector.backend.text.characters import nfc

MOST_COLLAPSES = 500
_MOST_PER_COLLAPSE = 12


class Collapse(NamedTuple):
    """Different spellings that the model cannot tell apart."""

    level: str  # grapheme or word
    forms: tuple[str, ...]
    more: int  # further forms, not listed
    ids: tuple[int, ...]
    cause: str  # unknown, rewritten or case
    attested: bool  # at least two of the forms are in the sample
    examples: tuple[str, ...]


def find_collapses(
    writer: Writer, sample: Sample, letters: dict[str, LetterFit], changed: dict[str, str]
) -> list[Collapse]:
    """A spelling that is rewritten collapses with what it becomes, whether or not the sample has that too."""
    by_letter: defaultdict[tuple[int, ...], dict[str, str]] = defaultdict(dict)
    by_word: defaultdict[tuple[int, ...], dict[str, str]] = defaultdict(dict)
    for letter, fit in letters.items():
        if not letter.isspace():
            by_letter[fit.ids].setdefault(nfc(letter), letter)
    for word, _ in sample.words.most_common() if sample.kind != "alphabet" else ():
        by_word[writer.ids(word)].setdefault(nfc(word), word)
    found = []
    for level, groups in (("grapheme", by_letter), ("word", by_word)):
        room = MOST_COLLAPSES  # for those whose second form is not in the sample, each of which costs an encoding
        for ids, spellings in groups.items():
            forms = list(spellings.values())
            unknown = bool(writer.unknown.intersection(ids))
            becomes = letters[forms[0]].becomes if level == "grapheme" else changed.get(forms[0], forms[0])
            attested = len(forms) > 1
            if not attested:
                if (
                    unknown
                    or not room
                    or becomes in ("", forms[0])
                    or plain(becomes) == plain(forms[0])
                    or writer.ids(becomes) != writer.ids(forms[0])
                ):
                    continue
                forms.append(becomes)
                room -= 1
            cause = (
                "unknown"
                if unknown
                else "case"
                if len(set(map(plain, forms))) == 1
                else "rewritten"
                if ids
                else "dropped"
            )
            shown = tuple(forms[:_MOST_PER_COLLAPSE])
            examples = tuple(
                sample.example[each] for each in shown if level == "grapheme" and sample.example.get(each, each) != each
            )
            found.append(Collapse(level, shown, len(forms) - len(shown), ids, cause, attested, examples))
    found.sort(key=lambda each: (each.cause == "case", not each.attested, each.level == "word"))
    return found[:MOST_COLLAPSES]
