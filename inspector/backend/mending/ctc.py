"""CTC vocabularies: adding letters to one, and building a new one."""

import json
from collections.abc import Iterable

from inspector.backend.mending.made import Made, cannot_mend, json_bytes, nothing_to_add, quoted
from inspector.backend.mending.material import Material, forms
from inspector.backend.text.characters import GRAPHEME
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.base import TEXT_KINDS, Tokenizer
from inspector.backend.tokenizer.families.shared.added_tokens import AddedToken, saved_tokens
from inspector.backend.tokenizer.tokenizer_files import CONFIG

FILE = "vocab.json"
_SPECIALS = {"pad_token": "<pad>", "bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}  # the first is blank
_DELIMITERS = "|▁␣"  # some orthographies type a click as the first


def knows_only_capitals(tokenizer: Tokenizer) -> bool:
    """Whether a vocabulary has capitals and no small letters, as that of wav2vec2-base-960h."""
    letters = "".join(piece for piece, id in tokenizer.get_vocab().items() if tokenizer.piece_kind(id) in TEXT_KINDS)
    return letters.isupper()


def add_to_ctc(tokenizer: Tokenizer, material: Material, keep_punctuation: bool) -> Made:
    """The vocabulary with the characters that it lacks."""
    delimiter = tokenizer.options["word_delimiter_token"]
    if delimiter in material.letters:
        raise cannot_mend(tokenizer.name, f"the text has {delimiter} as a letter, and this vocabulary as its space")
    notes = []
    has_small_letters = any(map(str.islower, material.letters))
    if has_small_letters and knows_only_capitals(tokenizer) and not tokenizer.options["do_lower_case"]:
        tokenizer = tokenizer.with_options(do_lower_case=True)
        notes.append("It knows only capitals, so do_lower_case is now on: it takes any case and writes small letters.")
    new = _unknown(tokenizer, [*material.spellings(), *(material.punctuation if keep_punctuation else ())])
    if not new and not notes:
        raise nothing_to_add(tokenizer.name)
    made = _extended(tokenizer, new)
    return made._replace(notes=(*notes, *_advice(made.load(), material, new)))


def add_phones(tokenizer: Tokenizer, material: Material) -> Made:
    """A vocabulary of phones with those that it lacks. In its text, spaces stand between phones and not words."""
    if sum(len(GRAPHEME.findall(word)) for word in material.words.elements()) > 2 * material.words.total():
        raise cannot_mend(
            tokenizer.name, "it takes phones with spaces between them, as in “tʰ a”, and this text has words"
        )
    phones = [*material.words, *(letter for letter, uses in material.letters.items() if not uses)]
    if not (new := _unknown(tokenizer, (form for phone in phones for form in forms(phone)))):
        raise nothing_to_add(tokenizer.name)
    return _extended(tokenizer, new)


def _extended(tokenizer: Tokenizer, new: list[str]) -> Made:
    files = tokenizer.saved_files()
    entries = json.loads(files[FILE])
    is_nested = all(isinstance(each, dict) for each in entries.values())
    vocabulary = entries[tokenizer.options["target_lang"]] if is_nested else entries
    vocabulary |= {piece: id for id, piece in enumerate(new, max(tokenizer.get_vocab().values()) + 1)}
    return Made({FILE: json_bytes(entries), CONFIG: files[CONFIG]})


def build_ctc(material: Material, keep_punctuation: bool) -> Made:
    """A vocabulary with one token for each letter."""
    letters = sorted({*material.letters, *(material.punctuation if keep_punctuation else ())})
    delimiter = next((each for each in _DELIMITERS if each not in "".join(letters)), " ")
    characters = [each for each in letters if len(each) == 1]
    longer = [each for each in letters if len(each) > 1]
    # Decomposed text needs its bare letters and marks, and overlapping letters may leave a character over.
    texts = [form for text in (*material.words, *letters) for form in forms(text)]
    characters += _unknown(_files(delimiter, characters, longer).load(), texts)
    made = _files(delimiter, characters, longer)
    return made._replace(notes=_advice(made.load(), material, characters))


def _files(delimiter: str, characters: list[str], longer: list[str]) -> Made:
    """transformers swallows the spaces beside a longer entry of vocab.json, so such letters are added tokens."""
    vocabulary = {piece: id for id, piece in enumerate([*_SPECIALS.values(), delimiter, *characters])}
    added = {vocabulary[piece]: AddedToken(piece, special=True) for piece in _SPECIALS.values()}
    added |= {id: AddedToken(letter) for id, letter in enumerate(longer, len(vocabulary))}
    config = {
        "tokenizer_class": "Wav2Vec2CTCTokenizer",
        **_SPECIALS,
        "word_delimiter_token": delimiter,
        "do_lower_case": False,
        "clean_up_tokenization_spaces": False,
        "added_tokens_decoder": saved_tokens(added),
    }
    return Made({FILE: json_bytes(vocabulary), CONFIG: json_bytes(config)})


def _unknown(tokenizer: Tokenizer, texts: Iterable[str]) -> list[str]:
    """The pieces of these texts that have no id."""
    vocabulary = tokenizer.get_vocab()
    texts = list(texts)
    failing = (
        text for text, ids in zip(texts, tokenizer.ids_of_each(texts), strict=True) if _has_unknown(tokenizer, ids)
    )
    return sorted({piece for text in failing for piece in tokenizer.encode(text).pieces if piece not in vocabulary})


def _has_unknown(tokenizer: Tokenizer, ids: list[int]) -> bool:
    return -1 in ids or not tokenizer.unknown_ids.isdisjoint(ids)


def _advice(tokenizer: Tokenizer, material: Material, new: list[str]) -> tuple[str, ...]:
    """What to do with the text before training."""
    notes = []
    if any(len(forms(letter)) > 1 for letter in material.letters):
        notes.append("Decomposed accents (NFD) lose nothing, but get other ids. Put the training text in NFC.")
    if left_out := _unknown(tokenizer, material.punctuation):
        shown = listed(map(quoted, left_out), most=8)
        notes.append(f"Punctuation has no tokens. Remove {shown} from the training text.")
    if any(each.isupper() and each.lower() in tokenizer.get_vocab() for each in new):
        notes.append("Capitals have tokens of their own, though they sound the same. Lower-casing leaves them out.")
    return tuple(notes)
