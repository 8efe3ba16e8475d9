"""The sentences that sum up how well a tokenizer writes a sample."""

import unicodedata
from typing import NamedTuple

from inspector.backend.fit.sample import Sample
from inspector.backend.fit.unicode_forms import FormFit
from inspector.backend.fit.writer import Fate, LetterFit, WordFit, Writer, isolated
from inspector.backend.text.characters import code_point, visible
from inspector.backend.text.wording import counted, listed

_FORMS = {"NFC": "composed (NFC)", "NFD": "decomposed (NFD)"}


class Measured(NamedTuple):
    """What a verdict rests on."""

    letters: dict[str, LetterFit]
    lost_words: list[WordFit]  # the commonest first
    forms: list[FormFit]
    survived: float  # the share of words
    per_grapheme: float


def percent(share: float) -> str:
    """Never rounded to all or none."""
    return "<0.1%" if 0 < share < 0.001 else ">99.9%" if 0.999 < share < 1 else f"{share:.1%}".replace(".0%", "%")


def _named(letter: str) -> str:
    """A lone hyphen or quotation mark would be lost in the sentence."""
    shown = f"\u2068{visible(letter)}\u2069"
    return f"{shown} ({code_point(letter)})" if len(letter) == 1 and unicodedata.category(letter)[0] == "P" else shown


def verdict(writer: Writer, sample: Sample, found: Measured) -> str:
    """About the sample as it is typed, and then about what its accents would suffer in either Unicode form."""
    name = writer.tokenizer.name
    unit = "letters" if sample.kind == "alphabet" else "phrases" if sample.is_unspaced else "words"
    changed = f"{percent(1 - found.survived)} of the {unit} come back changed"
    marks = _lost_marks(found.forms)
    if fault := _lost_letters(writer, sample, found.letters) or _lost_words(found.lost_words):
        what = "all of this" if found.survived >= 0.5 else "this"
        outcome = f", so {changed}" if found.survived < 1 else ""
        return f"{name} cannot write {what}: it {fault}{outcome}." + (f" It {marks}." if marks else "")
    if marks:
        return f"{name} writes this as it is typed, but {marks}."
    if found.survived < 1:
        opening = f"{name} has every letter, but changes case or spacing, so {changed}."
    else:
        opening = f"{name} {_cost(sample, found)}."
    return " ".join(filter(None, [opening, _outside_words(found.letters), _unknown_form(found.forms)]))


def _lost_letters(writer: Writer, sample: Sample, letters: dict[str, LetterFit]) -> str:
    lost = {
        letter: fit
        for letter, fit in letters.items()
        if fit.is_lost and (letter in sample.example or not sample.letters[letter])
    }
    faults = []
    for verb, fate in (("has no token for", Fate.UNKNOWN), ("drops", Fate.DROPPED), ("rewrites", Fate.REWRITTEN)):
        if named := [_named(each) for each, fit in lost.items() if fit.fate is fate]:
            faults.append(f"{verb} {listed(named, most=4)}")
    said = ", and ".join(faults)
    if "a" in lost and "do_lower_case" in writer.tokenizer.options and not writer.word("A").is_lost:
        return f"{said} (it knows capitals only, so switch on its option do_lower_case)"
    if any(each.isupper() and not writer.word(each.lower()).is_lost for each in lost):
        return f"{said} (some only as capitals, so try the text in lower case)"
    return said


def _lost_words(words: list[WordFit]) -> str:
    """Letters that survive alone can still be lost beside others."""
    faults = []
    if unknown := [each for each in words if each.fate is Fate.UNKNOWN]:
        faults.append(f"gives the unknown token in {listed((isolated(each.word) for each in unknown), most=3)}")
    if other := next((each for each in words if each.fate is not Fate.UNKNOWN), None):
        faults.append(f"turns {isolated(other.word)} into {isolated(other.becomes or 'nothing')}")
    return ", and ".join(faults)


def _lost_marks(forms: list[FormFit]) -> str:
    losing = [each for each in forms if each.lose_marks]
    if not losing:
        return ""
    worst = max(losing, key=lambda each: each.lose_marks)
    if len(losing) == 1:
        when = f"when they are {_FORMS[worst.form]}, in"
    else:
        when = f"in both NFC and NFD. In {worst.form} that is"
    words = f"{worst.lose_marks:,} of {counted(worst.words, 'accented word')}"
    if len(worst.same_ids) > 1:
        example = f"{listed(map(isolated, worst.same_ids))} get the same ids"
    else:
        example = f"{isolated(worst.example)} becomes {isolated(worst.becomes or 'nothing')}"
    return f"loses tone marks or other diacritics {when} {words}: {example}"


def _unknown_form(forms: list[FormFit]) -> str:
    found = next((each for each in forms if each.turn_unknown), None)
    if not found:
        return ""
    words = f"{found.turn_unknown:,} of {counted(found.words, 'accented word')}"
    return f"Keep the text in one Unicode form: with accents {_FORMS[found.form]}, it cannot write {words}."


def _outside_words(letters: dict[str, LetterFit]) -> str:
    lost = [_named(each) for each, fit in letters.items() if fit.is_lost and not each.isspace()]
    return f"Outside the words, it cannot write {listed(lost, most=3)}." if lost else ""


def _cost(sample: Sample, found: Measured) -> str:
    in_bytes = sum(count for letter, count in sample.letters.items() if found.letters[letter].fate is Fate.BYTES)
    cost = f"{found.per_grapheme:.2f} tokens for each grapheme"
    if in_bytes:
        share = percent(in_bytes / sample.letters.total())
        return f"loses nothing, but must spell {share} of the graphemes in raw bytes, and needs {cost}"
    what = "every word" if _outside_words(found.letters) else "all of this"
    return f"writes {what} with nothing lost, using {cost}"
