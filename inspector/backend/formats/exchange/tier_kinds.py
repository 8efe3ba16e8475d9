"""What one tier seems to hold, going by its name, its ELAN type and its labels."""

import re
from enum import IntEnum

from inspector.backend.transcript import tier_names


class Kind(IntEnum):
    """What a tier holds. The lower the number, the likelier that it is the speech."""

    SPEECH = 0
    WORDS = 1
    UNKNOWN = 2
    DOUBTFUL = 3  # a few codes over and over, or named after a language that people translate into
    SOUNDS = 4  # phones, syllables or morphemes
    GLOSSES = 5  # these are what a file of sign language has for speech
    COMMENTARY = 6
    IDS = 7


# What the words in a tier's name say. The first that fits decides, so "word gloss" holds glosses.
# Toolbox's markers count in lower case only, since MB or FT may be a speaker's initials.
_NAMES = {
    Kind.COMMENTARY: (
        "ft|f[ne]|ft[a-z]|tl|nt|ps|rx|lit|com|cmt|eng",
        r"translat\w*|transl|tradu\w+|tra?d|terjemahan|vertaling|\w*übersetzung|перевод\w*|翻译|翻訳|free|literal|"
        r"notes?|notas?|notizen|comm?ent\w*|kommentar\w*|anmerkung\w*|remar[kq]\w*|observa\w+|коммент\w+|"
        r"pos|msa|lemmas?|tags?|gest\w*|gaze|noises?|silences?|events?|background|markers?|misc|title|topics?|meta\w*|"
        r"tones?|tobi|breaks?|pitch|stress|prosod\w+|language|lang|status|confidence|probability|deleted",
    ),
    Kind.GLOSSES: ("g[eln]|gls", r"\w*gloss\w*|glos[ae]s?|глосс\w*"),
    Kind.SOUNDS: (
        "ph|phn|mb|cf|hn",
        r"[pf]h?on|[pf]h?ones?|[pf]h?onos?|[pf]h?on[eèé][mt]\w*|ipa|sampa|syll?|syllab\w+|sílabas?|silben?|"
        r"mor(ph|f)|mor(ph|f)[eè]m\w*|morphs|vowels?|consonants?|vot",
    ),
    Kind.DOUBTFUL: (
        "ref|id|segnum",
        r"english|spanish|español|castellano|french|français|portuguese|português|russian|german|deutsch|indonesian",
    ),
    Kind.WORDS: ("wd|wrd|mot", r"words?|mots|wort|wörter|woorden|palabras?|palavras?|parole|tokens?|слова"),
    Kind.SPEECH: (
        "tx|txt|trs",
        r"transcri\w+|transkri\w+|транскрип\w+|ortho?|ort(h?ogra\w+)?|utt|utterances?|sentences?|phrases?|frases?|"
        r"texte?|texto|текст|speech|spch|ipus?",
    ),
}
_PATTERNS = {kind: re.compile(f"{markers}|(?i:{words})") for kind, (markers, words) in _NAMES.items()}
_MAUS = {"ORT-MAU": Kind.WORDS, "ORT": Kind.WORDS, "MAU": Kind.SOUNDS, "KAN": Kind.SOUNDS, "TRN": Kind.SPEECH}
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+(?![^\W\d_A-Z])|[^\W\d_]+")  # camelCase is two words
_DIGITS = re.compile(r"\d+")
_BRACKETED = re.compile(r"\(.*\)|<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]", re.DOTALL)
_LONGEST_NAME = 200
_MOST_WORDS_IN_ID = 3
_NEARLY_ALL = 0.9
_FEWEST_CODES = 12  # labels, below which repeats mean nothing
_MOST_CODES = 80  # different labels: more than a language has phones, and fewer than a long talk has words


def kind_of(name: str, type: str, labels: list[str], is_root: bool) -> Kind:
    """What a tier holds. `name` is without its speaker, and `labels` are without pauses."""
    named = named_kind(name)
    if named is Kind.UNKNOWN and not tier_names.is_superseded(name):
        named = named_kind(type)
        if named is Kind.WORDS and is_root:  # some projects give this type to every speaker's tier
            named = Kind.SPEECH
    if are_ids(labels):
        return Kind.DOUBTFUL if named is Kind.SPEECH else Kind.IDS  # someone may be counting
    if named is Kind.WORDS and holds_phrases(labels):
        return Kind.SPEECH
    if named is Kind.UNKNOWN and _are_codes(labels):
        return Kind.DOUBTFUL
    return named


def named_kind(name: str) -> Kind:
    """What a tier's name, or the name of its type, says that it holds."""
    if tier_names.is_superseded(name) or tier_names.is_word_times(name):
        return Kind.COMMENTARY
    if name in _MAUS:
        return _MAUS[name]
    if name.endswith("-MAU"):
        return Kind.SOUNDS
    words = _NAME_WORD.findall(name[:_LONGEST_NAME])
    fitting = (kind for kind, pattern in _PATTERNS.items() if any(map(pattern.fullmatch, words)))
    return next(fitting, Kind.UNKNOWN)


def holds_phrases(labels: list[str]) -> bool:
    """Whether one label in four has several words, so that they are no single words whatever the tier is called."""
    phrases = [label for label in labels if _is_phrase(label)]
    return 4 * len(phrases) >= len(labels) > 0


def _is_phrase(label: str) -> bool:
    """A mark after a word, or a tag on a line below it, makes no phrase."""
    parts = label.strip().partition("\n")[0].split()
    return len(parts) > 1 and sum(any(map(str.isalpha, part)) for part in parts) > 1


def are_ids(labels: list[str]) -> bool:
    """Whether the labels differ by little but their numbers, as `flood.001` and `flood.002` do, and `ma55` does not."""
    numbered = [label for label in labels if _DIGITS.search(label)]
    if len(numbered) < _NEARLY_ALL * len(labels):
        return False
    stems = {_DIGITS.sub("", label) for label in numbered}
    if any(len(stem.split()) > _MOST_WORDS_IN_ID for stem in stems):
        return False
    if len(labels) == 1:
        return not holds_phrases(labels)
    return len(stems) <= max(1, len(labels) // 10) or not any(map(str.isalpha, "".join(stems)))


def _are_codes(labels: list[str]) -> bool:
    """Whether the labels are events in brackets, or come from a short list, as phones and categories do."""
    if all(map(_BRACKETED.fullmatch, labels)):
        return True
    different = set(labels)
    if len(labels) < _FEWEST_CODES or len(different) > _MOST_CODES or any(map(_is_phrase, different)):
        return False
    are_short = all(len(label) <= 3 and label.isascii() for label in different)
    return are_short or 4 * len(different) <= len(labels)
