"""What the families that run on a `tokenizer.json` share."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property, lru_cache
from typing import Any

from inspector.backend.base.errors import InspectorError, TokenizerForeignError
from inspector.backend.base.limits import MAX_ID, check_encodable_size, check_ids
from inspector.backend.text.characters import is_whole
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.base import TEXT_KINDS, Cut, PieceKind, Step, Tokenizer
from inspector.backend.tokenizer.families.shared import byte_bpe, byte_level
from inspector.backend.tokenizer.families.shared.added_tokens import (
    AddedToken,
    has_older_layout,
    named_specials,
    stored_tokens,
)
from inspector.backend.tokenizer.families.shared.transformers_layer import vocabulary_file
from inspector.backend.tokenizer.file_kinds import CONFIG

FILE = "tokenizer.json"
BYTE_PIECE = re.compile(r"<0x([0-9A-F]{2})>")


@lru_cache(maxsize=4)
def _parse(text: str, split_special_tokens: bool) -> Any:
    """Shared, so that changing an option does not parse megabytes again."""
    import tokenizers

    library = tokenizers.Tokenizer.from_str(text)
    library.no_truncation()
    library.no_padding()
    library.encode_special_tokens = split_special_tokens
    if getattr(library.model, "dropout", None):
        library.model.dropout = None
    return library


@contextmanager
def _failing_as(refusal: Callable[[str], InspectorError]) -> Iterator[None]:
    """The library has no error class of its own, and a Rust panic is not even an Exception."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:
        raise refusal(str(error)[:120]) from None


def _component_types(component: Any) -> list[str]:
    """The types of a normaliser, pre-tokenizer or decoder, and of those inside it."""
    return re.findall(r'"type":\s*"(?!Sequence)(\w+)"', component.__getstate__().decode()) if component else []


class LibraryTokenizer(Tokenizer):
    """A tokenizer that the tokenizers library runs from a `tokenizer.json`."""

    def _load(self) -> None:
        self._used = [FILE]
        built = self._build()
        self._run(self.files.text(FILE) if built is None else json.dumps(built))
        if built is None and (later := self._added_later()):
            self._used.append("added_tokens.json")
            self._run(json.dumps(byte_bpe.with_added(self.files.json(FILE), later)))
            self.notes.append(f"The settings add {listed(each.content for each in later.values())} to {FILE}.")
        self._parts = {*_component_types(self._library.pre_tokenizer), *_component_types(self._library.decoder)}
        self.vocab_size = self._library.get_vocab_size(with_added_tokens=False)
        # The library's own total copies the whole vocabulary to count it.
        in_model = self._library.model.token_to_id
        self.total_size = self.vocab_size + sum(in_model(token.content) is None for token in self._added.values())
        self.all_special_ids = sorted(id for id, token in self._added.items() if token.special)

    def _build(self) -> byte_bpe.Definition | None:
        """What a `tokenizer.json` would hold, where other files take its place."""
        if "vocab.json" not in self.files or (FILE in self.files and self.files.opened != "vocab.json"):
            return None
        self._used = ["vocab.json", byte_bpe.MERGES, "added_tokens.json", "special_tokens_map.json"]
        vocab = vocabulary_file(self, self.files.json("vocab.json"))
        definition = byte_bpe.from_merges(self.files, vocab, bool(self.files.json(CONFIG).get("add_prefix_space")))
        specials = named_specials(self.files) or {"<|endoftext|>"}
        added = {vocab[piece]: AddedToken(piece, special=True) for piece in specials if piece in vocab}
        added |= stored_tokens(self.files, specials)
        pieces = {id: piece for piece, id in vocab.items()}
        self._refuse_clashes(added, pieces.get)
        return byte_bpe.with_added(definition, added)

    def _added_later(self) -> dict[int, AddedToken]:
        """Tokens that only the settings list. A fine-tune's folder often keeps its base model's `tokenizer.json`."""
        stated = {id: piece for piece, id in self.files.json("added_tokens.json").items() if type(id) is int}
        tokens = {} if has_older_layout(self.files) else stored_tokens(self.files, ())
        missing = {id: piece for id, piece in stated.items() if id >= 0 and self._library.token_to_id(piece) is None}
        specials = named_specials(self.files) if missing else set()
        later = {id: AddedToken(piece, special=piece in specials) for id, piece in missing.items()}
        later |= {id: token for id, token in tokens.items() if self._library.token_to_id(token.content) is None}
        check_ids(later, self.name)
        clashing = {id: token for id, token in later.items() if id < 0 or self._library.id_to_token(id) is not None}
        if clashing:
            names = listed(token.content for token in clashing.values())
            self.warnings.append(f"The settings give {names} ids that {FILE} has for others. Its own are used.")
        return {id: token for id, token in later.items() if id not in clashing}

    def _refuse_clashes(self, added: dict[int, AddedToken], piece_of: Callable[[int], str | None]) -> None:
        for id, token in added.items():
            if piece_of(id) not in (None, token.content):
                raise InspectorError(
                    f"{self.name} gives the id {id} to both {token.content!r:.40} and {piece_of(id)!r:.40}. "
                    "Take all its files from the same model."
                )

    def _run(self, definition: str) -> None:
        self.definition = definition  # the `tokenizer.json` that is run, which other files may have added to
        with _failing_as(self._unusable):
            self._library = _parse(definition, self.options.get("split_special_tokens", False))
        self._added: dict[int, Any] = self._library.get_added_tokens_decoder()

    def _unusable(self, cause: str) -> InspectorError:
        name = self._used[0]
        if name == FILE and "model" not in self.files.json(FILE):  # which raises if the file is damaged
            return self.files.foreign(FILE, "a tokenizer: it has no model")
        return TokenizerForeignError(
            f"The tokenizers library cannot run {self.files.describe(name)} ({cause}). "
            "It may be from a newer version, or have been edited."
        )

    def get_vocab(self) -> dict[str, int]:
        return dict(self._library.get_vocab(with_added_tokens=True))

    def piece_to_id(self, piece: str) -> int | None:
        id: int | None = self._library.token_to_id(piece)
        return self.special_ids.get("unk") if id is None else id

    def id_to_piece(self, id: int) -> str | None:
        piece: str | None = self._library.id_to_token(id) if 0 <= id <= MAX_ID else None
        return piece

    def piece_kind(self, id: int) -> PieceKind:
        if id in self._added:
            return PieceKind.SPECIAL if self._added[id].special else PieceKind.ADDED
        piece = self.id_to_piece(id)
        if piece is None:
            return PieceKind.OUT_OF_RANGE
        if id in self.unknown_ids:
            return PieceKind.SPECIAL
        if "ByteLevel" in self._parts:
            return PieceKind.NORMAL if is_whole(byte_level.bytes_of(piece)) else PieceKind.BYTE
        return PieceKind.BYTE if "ByteFallback" in self._parts and BYTE_PIECE.fullmatch(piece) else PieceKind.NORMAL

    def piece_bytes(self, id: int) -> bytes:
        kind = self.piece_kind(id)
        piece = self.id_to_piece(id) or ""
        if kind not in TEXT_KINDS:
            return b""
        if kind is PieceKind.ADDED:
            return piece.encode()
        if "ByteLevel" in self._parts:
            return byte_level.bytes_of(piece)
        if kind is PieceKind.BYTE:
            return bytes.fromhex(piece[3:5])
        prefix, suffix = self._affixes
        return piece.removeprefix(prefix).removesuffix(suffix).replace("▁", " ").encode()

    def steps(self, text: str) -> list[Step]:
        normalizer = self._library.normalizer
        if not (types := _component_types(normalizer)):
            return []
        with self._trying("normalise this text"):
            normalised = normalizer.normalize_str(text)
        if "▁" not in text:
            normalised = normalised.removeprefix("▁").replace("▁", " ")
        names = ", ".join(dict.fromkeys(types)).replace("Precompiled", "SentencePiece's rules")
        return [Step(f"the normaliser ({names})", normalised)]

    @property
    def score_name(self) -> str | None:
        return {"BPE": "Merge rank", "Unigram": "Score"}.get(type(self._library.model).__name__)

    def scores(self) -> dict[int, float]:
        if self.score_name == "Score":
            return {id: score for id, (_, score) in enumerate(self._model["vocab"])}
        return {self._library.token_to_id(piece): rank for piece, (rank, _) in self._merges.items()}

    def merged_from(self, piece: str) -> tuple[str, str] | None:
        return self._merges[piece][1] if piece in self._merges else None

    @cached_property
    def _affixes(self) -> tuple[str, str]:
        """The marks for a piece inside a word (WordPiece's `##`) and for one that ends it."""
        model = self._library.model
        return getattr(model, "continuing_subword_prefix", None) or "", getattr(model, "end_of_word_suffix", None) or ""

    @cached_property
    def _model(self) -> dict[str, Any]:
        """The library has no getter for merges or scores, and its serialiser takes memory for every unused id."""
        return dict(json.loads(self.definition)["model"])

    @cached_property
    def _merges(self) -> dict[str, tuple[int, tuple[str, str]]]:
        merges: dict[str, tuple[int, tuple[str, str]]] = {}
        stated = self._model["merges"] if self.score_name == "Merge rank" else ()
        pairs = (each.split(" ") if isinstance(each, str) else each for each in stated if each[:8] != "#version")
        for rank, (left, right) in enumerate(pairs):
            merges.setdefault(left + right.removeprefix(self._affixes[0]), (rank, (left, right)))
        return merges

    def _trying(self, work: str) -> AbstractContextManager[None]:
        return _failing_as(lambda cause: InspectorError(f"{self.name} cannot {work}: {cause}."))

    def _library_encode(self, text: str, pair: str | None = None, with_template: bool = False) -> Any:
        with self._trying("encode this text"):
            encoding = self._library.encode(text, pair, add_special_tokens=with_template)
            if with_template and len(encoding.tokens) != len(encoding):
                raise ValueError("its template has more pieces than ids, or fewer")
        return encoding

    def ids_of_each(self, texts: list[str]) -> list[list[int]]:
        check_encodable_size(max(texts, key=len, default=""))
        with self._trying("encode this text"):
            return [each.ids for each in self._library.encode_batch_fast(texts, add_special_tokens=False)]

    def _cut(self, text: str) -> Cut:
        encoding = self._library_encode(text)
        return Cut(encoding.ids, encoding.tokens, encoding.offsets)

    def _decode(self, ids: list[int], skip_specials: bool, spaces: bool) -> str:
        with self._trying("decode these ids"):
            return str(self._library.decode([id for id in ids if 0 <= id <= MAX_ID], skip_special_tokens=skip_specials))

    def _files_to_save(self) -> list[str]:
        return self._used
