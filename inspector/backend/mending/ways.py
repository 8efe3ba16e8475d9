"""The three ways to get a tokenizer that writes a language, each tested on text that was held out."""

from collections.abc import Callable, Iterator
from functools import partial

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import PathLike
from inspector.backend.base.limits import MAX_TRAINED_PIECES
from inspector.backend.fit.report import FitReport, fit_tokenizers
from inspector.backend.mending import ctc, json_letters, material, model_letters, training
from inspector.backend.mending.made import Made, NothingToAddError, cannot_mend, nothing_to_add, quoted
from inspector.backend.mending.material import Material
from inspector.backend.mending.result import Mended, Way
from inspector.backend.mending.sources import Source, Text, read_source
from inspector.backend.text.alphabet import Alphabet
from inspector.backend.text.characters import nfc
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.families.shared.tokenizers_library import LibraryTokenizer
from inspector.backend.tokenizer.loading import load_tokenizer

Maker = Callable[[Material], Made]
_LEAST_LETTERS = {"letters": 300, "ctc": 300, "sentencepiece": 3000}
_LONGEST_LETTER = 4  # graphemes
_PURPOSES = {"letters": "add letters", "ctc": "build a vocabulary", "sentencepiece": "train a SentencePiece model"}


def add_letters(
    text: Text,
    tokenizer: Tokenizer | PathLike,
    *,
    alphabet: str | None = None,
    lower_case: bool = False,
    leave_out_rare: bool = False,
    keep_punctuation: bool = False,
) -> Mended:
    """Add the letters that a tokenizer lacks, and stop its normaliser from losing any. Every old id is unchanged.

    `text` is a string of lines, a list of utterances, or the `Path` of a transcript, a text or a folder, or several.
    The letters of `alphabet` are added even if the text lacks them; for paths it defaults to their corpus's. A CTC
    vocabulary gets punctuation only with `keep_punctuation`. Raises `InspectorError` if there is too little text,
    nothing to add, or no way to add to this kind of tokenizer.

        add_letters(Path("fieldwork"), "google-t5/t5-small").save("t5-navajo")
    """
    old = _loaded(tokenizer)
    make = _adder(old, keep_punctuation)
    source = read_source(text, alphabet)
    if old.family == "ctc" and ctc.knows_only_capitals(old) and not _is_in_capitals(source.utterances):
        lower_case = True  # it cannot keep case
    return _mend("letters", make, source, old, lower_case, leave_out_rare)


def build_ctc_vocabulary(
    text: Text,
    *,
    alphabet: str | None = None,
    before: Tokenizer | PathLike | None = None,
    lower_case: bool = False,
    leave_out_rare: bool = False,
    keep_punctuation: bool = False,
) -> Mended:
    """Build a vocabulary for a CTC model such as wav2vec2, with a token for each letter and its marks.

    `alphabet` names letters of several characters, and those that the text lacks. `before` is a tokenizer to compare
    with. The result's `suspects` are likely typos, and `leave_out_rare` gives the rare ones no token.

        build_ctc_vocabulary(text, alphabet="a b gb e ẹ ◌́ ◌̀", lower_case=True).save("yoruba-ctc")
    """
    make = partial(ctc.build_ctc, keep_punctuation=keep_punctuation)
    old = None if before is None else _loaded(before)
    return _mend("ctc", make, read_source(text, alphabet), old, lower_case, leave_out_rare)


def train_sentencepiece(
    text: Text,
    *,
    size: int | None = None,
    alphabet: str | None = None,
    before: Tokenizer | PathLike | None = None,
    lower_case: bool = False,
    leave_out_rare: bool = False,
) -> Mended:
    """Train a SentencePiece model that keeps every letter with its marks, and rewrites nothing but NFD as NFC.

    `size` is the number of pieces; without it, one is chosen from the amount of text. `before` is a tokenizer to
    compare with.

        train_sentencepiece(text, size=500).save("navajo-pieces")
    """
    if size is not None and (type(size) is not int or not 0 < size <= MAX_TRAINED_PIECES):
        raise InspectorError(f"The size must be a whole number from 1 to {MAX_TRAINED_PIECES:,}, not {size!r:.30}.")
    old = None if before is None else _loaded(before)
    make = partial(training.train, size=size)
    return _mend("sentencepiece", make, read_source(text, alphabet), old, lower_case, leave_out_rare)


def _loaded(tokenizer: Tokenizer | PathLike) -> Tokenizer:
    return tokenizer if isinstance(tokenizer, Tokenizer) else load_tokenizer(tokenizer)


def _adder(old: Tokenizer, keep_punctuation: bool) -> Maker:
    match old.family:
        case "ctc":
            return partial(ctc.add_to_ctc, old, keep_punctuation=keep_punctuation)
        case "phoneme_ctc":
            return partial(ctc.add_phones, old)
        case "tokenizer_json" if isinstance(old, LibraryTokenizer):
            return partial(json_letters.add_to_json, old)
        case "sentencepiece":
            return partial(model_letters.add_to_bare_model, old)
        case "speech2text" | "gpt_sw3":
            return partial(model_letters.add_to_layered_model, old)
        case "whisper" | "tiktoken" | "tekken":
            raise nothing_to_add(old.name, spells_in_bytes=True)
        case "cohere_asr" | "sai":
            raise cannot_mend(old.name, "transformers loads it only with code from the model's own folder")
    raise cannot_mend(old.name, "it is a toolkit's own, and no class of transformers would give the same ids")


def _is_in_capitals(utterances: list[str]) -> bool:
    return all(each == each.upper() for each in utterances)


def _mend(
    way: Way, make: Maker, source: Source, old: Tokenizer | None, lower_case: bool, leave_out_rare: bool
) -> Mended:
    progress.report("Counting the letters", 0.0)
    case = str.lower if lower_case else str
    utterances = [case(each) for each in source.utterances]
    alphabet = Alphabet(case(source.alphabet), _LONGEST_LETTER)
    material.check_enough(utterances, _LEAST_LETTERS[way], _PURPOSES[way])
    whole = material.gather(utterances, alphabet)
    suspects = material.suspects(whole, alphabet)
    left_out = [each.letter for each in suspects if each.is_rare and leave_out_rare]

    progress.report("Making the tokenizer", 0.1)
    made = make(material.gather(utterances, alphabet, left_out) if left_out else whole)
    new = made.load()
    added = _added(old, new) if old and way == "letters" else new.get_vocab()

    progress.report("Making a trial without the held-out text", 0.5)
    kept, held_out = material.hold_out(utterances)
    try:
        trial = make(material.gather(kept, alphabet, left_out)).load()
    except NothingToAddError:  # all that was missing is in the held-out text
        assert old
        trial = old

    progress.report("Trying the held-out text", 0.9)
    with progress.listening(lambda *_: None):
        report = fit_tokenizers(
            "\n".join(held_out), [old, trial] if old else [trial], "text", " ".join(alphabet.letters)
        )
    notes = [*source.notes, *made.notes, *_preparation_notes(lower_case, left_out), *_unseen_note(report, new)]
    return Mended(
        way=way,
        source=old.name if old else None,
        family=new.family,
        size=max(new.get_vocab().values()) + 1,
        added=dict(sorted(added.items(), key=lambda each: each[1])),
        suspects=suspects,
        notes=notes,
        is_lower_cased=lower_case,
        utterances=len(utterances),
        held_out_utterances=len(held_out),
        held_out=report,
        files=made.files,
    )


def _preparation_notes(lower_case: bool, left_out: list[str]) -> Iterator[str]:
    if lower_case:
        yield "The text was put in lower case. Do the same to the training text."
    if left_out:
        yield f"Words with {listed(map(quoted, left_out), last='or')} were left out. Correct them before training."


def _unseen_note(report: FitReport, new: Tokenizer) -> Iterator[str]:
    """Explains a trial that loses letters which the saved tokenizer has."""
    lost = (letter for letter in report.examples if report.fits[-1].letters[letter].is_lost)
    if unseen := [each for each in lost if nfc(new.decode_labels(new.encode(each).ids)) == nfc(each)]:
        yield (
            f"The trial lost {listed(map(quoted, unseen))}, which only the held-out text has. What is saved does not, "
            "but new text may bring other letters. An alphabet provides for those."
        )


def _added(old: Tokenizer, new: Tokenizer) -> dict[str, int]:
    """The new pieces. A moved id would silently ruin a model, so each old one is checked."""
    before = old.get_vocab()
    after = new.get_vocab()
    for piece, id in before.items():
        if after.get(piece) != id:
            raise cannot_mend(old.name, f"its files number {piece!r:.40} in a way that a new piece would change")
    return {piece: id for piece, id in after.items() if piece not in before}
