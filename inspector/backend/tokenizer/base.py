"""What every tokenizer family offers."""

import json
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import PathLike, make_folder, write_atomically
from inspector.backend.base.limits import check_encodable_size
from inspector.backend.text.characters import Span as Span
from inspector.backend.tokenizer.doubts import doubts
from inspector.backend.tokenizer.options import Option, check_names
from inspector.backend.tokenizer.tokenizer_files import CONFIG, SAVED_SETTINGS, TokenizerFiles


class PieceKind(StrEnum):
    """What sort of thing an entry of the vocabulary is."""

    NORMAL = "normal"
    BYTE = "byte"
    SPECIAL = "special"
    ADDED = "added"
    CONTROL = "control"
    LANGUAGE = "language"
    TIMESTAMP = "timestamp"
    OUT_OF_RANGE = "out of range"


TEXT_KINDS = (PieceKind.NORMAL, PieceKind.BYTE, PieceKind.ADDED)


@dataclass
class Encoding:
    """A text as tokens, as `Tokenizer.encode` gives it. Every list has one entry for each token."""

    ids: list[int] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    offsets: list[Span] = field(default_factory=list)  # code points in the token's own text; (0, 0) in the template
    sequence_ids: list[int | None] = field(default_factory=list)  # 0 the text, 1 its pair, None the template
    type_ids: list[int] = field(default_factory=list)
    special_id_mask: list[int] = field(default_factory=list)

    @property
    def attention_mask(self) -> list[int]:
        """A 1 for each token, since nothing is padded."""
        return [1] * len(self.ids)

    @property
    def special_tokens_mask(self) -> list[int]:
        """A 1 for each token that the template added. `special_id_mask` also marks specials typed in the text."""
        return [int(sequence is None) for sequence in self.sequence_ids]

    def __len__(self) -> int:
        return len(self.ids)

    def to_dict(self) -> dict[str, Any]:
        """The lists by name, for JSON."""
        names = "ids pieces offsets attention_mask special_tokens_mask special_id_mask sequence_ids type_ids"
        return {name: getattr(self, name) for name in names.split()}


class Cut(NamedTuple):
    """One text cut into tokens, with no template."""

    ids: list[int]
    pieces: list[str]
    offsets: list[Span]


class Template(NamedTuple):
    """The ids that go before the text, between it and its pair, and after."""

    before: tuple[int | None, ...] = ()
    between: tuple[int | None, ...] = ()
    after: tuple[int | None, ...] = ()


class Step(NamedTuple):
    """The text after one of the changes made to it before it is cut."""

    name: str
    text: str


class Tokenizer(ABC):
    """A model's way of turning text into ids and back, as `load_tokenizer` gives it. Each family is a subclass.

    tokenizer = load_tokenizer("openai/whisper-tiny")
    encoding = tokenizer.encode("tʰa")
    tokenizer.decode(encoding.ids)  # "tʰa"
    """

    family: ClassVar[str]
    title: ClassVar[str]
    OPTIONS: ClassVar[tuple[Option, ...]] = ()
    is_ctc: ClassVar[bool] = False  # it takes ids for audio frames, and its padding for the blank

    vocab_size: int
    total_size: int
    special_ids: dict[str, int | None]
    all_special_ids: list[int]

    def __init__(
        self, files: TokenizerFiles, given: dict[str, Any], reason: str, is_family_chosen: bool = False
    ) -> None:
        check_names(given, self.OPTIONS, self.family)
        self.files = files
        self.name = files.name
        self.reason = reason  # why it is of this family: a clause after "because"
        self.is_family_chosen = is_family_chosen  # by the user, and not recognised from the files
        self.given_options = given
        self.notes: list[str] = []  # oddities of the family that are worth knowing
        self.warnings: list[str] = []  # what looks wrong in these files or options
        self.option_specs = {option.name: option for option in self.OPTIONS}
        settings = {**self._stored_options(), **given}
        self.options = {option.name: settings.get(option.name, option.default) for option in self.OPTIONS}
        for option in self.OPTIONS:
            option.check(self.options[option.name], self.name)
        self._load()
        self.warnings += doubts(files, self.family)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.files, self.given_options, self.reason, self.is_family_chosen)

    def __repr__(self) -> str:
        return f"<{self.family} tokenizer {self.name}>"

    def with_options(self, **options: Any) -> Self:
        """A new tokenizer from the same files, with these options changed."""
        return type(self)(self.files, {**self.given_options, **options}, self.reason, self.is_family_chosen)

    def encode(self, text: str, text_pair: str | None = None, add_special_tokens: bool = False) -> Encoding:
        """The tokens of a text, or of a pair. `add_special_tokens` puts the family's template round them."""
        for each in (text, "" if text_pair is None else text_pair):
            check_text(each)
        check_encodable_size(text + (text_pair or ""))
        encoding = self._encode(text, text_pair, add_special_tokens)
        specials = set(self.all_special_ids)
        encoding.special_id_mask = [int(id in specials) for id in encoding.ids]
        return encoding

    def ids_of_each(self, texts: list[str]) -> list[list[int]]:
        """The ids that `encode` gives each text, without the offsets and masks that cost most of its time."""
        return [self._cut(text).ids for text in texts]

    def decode(
        self, ids: Iterable[int], skip_special_tokens: bool = False, spaces_between_special_tokens: bool = True
    ) -> str:
        """The text that ids stand for."""
        return self._decode(as_ids(ids), skip_special_tokens, spaces_between_special_tokens)

    def saved_files(self) -> dict[str, bytes]:
        """What `save` writes, by file name."""
        present = (name for name in self._files_to_save() if name in self.files)
        contents = {self._saved_name(name): self.files.read(name) for name in present}
        contents[CONFIG] = json.dumps(self._saved_config(), indent=2, ensure_ascii=False).encode()
        return contents

    def save(self, folder: PathLike, filename_prefix: str | None = None) -> tuple[str, ...]:
        """Write the files and options, and return their paths. Without a prefix the folder loads again."""
        contents = self.saved_files()
        prefix = f"{filename_prefix}-" if filename_prefix else ""
        if not prefix and Path(folder).resolve() == self.files.folder.resolve():
            raise InspectorError(f"{folder} is where this tokenizer came from. Save it in another folder.")
        make_folder(Path(folder))
        for name, data in contents.items():
            write_atomically(Path(folder, prefix + name), data)
        return tuple(str(Path(folder, prefix + name)) for name in contents)

    @abstractmethod
    def get_vocab(self) -> dict[str, int]:
        """Every piece, with its id."""

    @abstractmethod
    def piece_to_id(self, piece: str) -> int | None:
        """A piece's id. One that is not in the vocabulary gets the unknown id, or None where there is no such id."""

    @abstractmethod
    def id_to_piece(self, id: int) -> str | None:
        """An id's piece as the vocabulary spells it, or None for an id that is out of range."""

    @abstractmethod
    def piece_kind(self, id: int) -> PieceKind:
        """Whether an id is text, a byte, a special token or something else."""

    @abstractmethod
    def piece_bytes(self, id: int) -> bytes:
        """The text that the id stands for, in UTF-8. Ids that are not text have none."""

    @abstractmethod
    def steps(self, text: str) -> list[Step]:
        """What happens to a text before it is cut, in order."""

    @cached_property
    def unknown_ids(self) -> frozenset[int]:
        """The ids that stand in for text which the vocabulary cannot write."""
        return frozenset(id for id in [self.special_ids.get("unk")] if id is not None)

    @property
    def is_sampling(self) -> bool:
        """Whether texts are cut at random, so that one text can give different ids."""
        return False

    @property
    def score_name(self) -> str | None:
        """What `scores` holds, if anything."""
        return None

    def scores(self) -> dict[int, float]:
        """The figure by which the model ranks each id, in a family that has one."""
        return {}

    def merged_from(self, piece: str) -> tuple[str, str] | None:
        """The two pieces that BPE joins to make this one."""
        return None

    def decode_to_bytes(self, ids: list[int], skip_specials: bool, spaces: bool) -> bytes:
        """The text for display, in UTF-8. A byte-level family keeps the bytes of broken characters."""
        return self.decode(ids, skip_specials, spaces).encode()

    def decode_labels(self, ids: Iterable[int]) -> str:
        """The text of ids that `encode` gave, as a round trip would have it."""
        return self.decode(ids)

    @abstractmethod
    def _load(self) -> None: ...

    @abstractmethod
    def _cut(self, text: str) -> Cut: ...

    @abstractmethod
    def _decode(self, ids: list[int], skip_specials: bool, spaces: bool) -> str: ...

    @abstractmethod
    def _files_to_save(self) -> list[str]: ...

    def _saved_name(self, name: str) -> str:
        return name

    def _template(self) -> Template:
        return Template()

    def _encode(self, text: str, pair: str | None, with_template: bool) -> Encoding:
        template = self._template() if with_template else Template()
        parts: list[tuple[Cut, int | None]] = [(self._fixed(template.before), None), (self._cut(text), 0)]
        if pair is not None:
            parts += [(self._fixed(template.between), None), (self._cut(pair), 1)]
        parts.append((self._fixed(template.after), None))
        encoding = Encoding()
        type_id = 0
        for cut, sequence in parts:
            type_id = sequence or type_id
            encoding.ids += cut.ids
            encoding.pieces += cut.pieces
            encoding.offsets += cut.offsets
            encoding.sequence_ids += [sequence] * len(cut.ids)
            encoding.type_ids += [type_id] * len(cut.ids)
        return encoding

    def _fixed(self, ids: Iterable[int | None]) -> Cut:
        present = [id for id in ids if id is not None]
        return Cut(present, [self.id_to_piece(id) or "" for id in present], [(0, 0)] * len(present))

    def _stored_options(self) -> dict[str, Any]:
        """The options that the files give, which the user's own override."""
        saved = saved_settings(self.files)
        return dict(saved.get("options", {})) if saved.get("family") == self.family else {}

    def _saved_config(self) -> dict[str, Any]:
        return {**self.files.json(CONFIG), SAVED_SETTINGS: {"family": self.family, "options": self.options}}


def saved_settings(files: TokenizerFiles) -> dict[str, Any]:
    """What `save` recorded in a folder. A file opened directly stands alone."""
    saved = files.json(CONFIG).get(SAVED_SETTINGS, {}) if files.is_whole_folder else {}
    if not isinstance(saved, dict) or not isinstance(saved.get("options", {}), dict):
        raise files.damaged(CONFIG, f"{SAVED_SETTINGS} is not as it was saved")
    return saved


def check_text(text: object) -> None:
    """Refuse anything but a string of valid Unicode."""
    if not isinstance(text, str):
        raise InspectorError(f"Only text can be encoded, not {type(text).__name__}.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InspectorError(
            f"Character {error.start + 1} of the text is not valid Unicode (U+{ord(text[error.start]):04X}, "
            "half of a pair or an undecoded byte). Remove it."
        ) from None


def as_ids(ids: Any) -> list[int]:
    """One id, or a sequence or array of them, as plain integers."""
    ids = ids.tolist() if hasattr(ids, "tolist") else ids
    try:
        return [ids] if isinstance(ids, int) else list(map(operator.index, ids))
    except TypeError:
        raise InspectorError(f"Ids must be one flat list of whole numbers, not {ids!r:.60}.") from None
