"""How much a file or a text may hold. Each limit is several times what a hundred hours of speech need."""

from collections.abc import Iterable

from inspector.backend.base.errors import InspectorError

MAX_FILE_BYTES = 1 << 30
MAX_ARRAY_BYTES = 16 << 30  # logits are read a part at a time
MAX_TOKENIZER_BYTES = 100 << 20
MAX_SYMBOLS = 2_000_000  # lines of a symbol table
MAX_YAML_BYTES = 2 << 20  # of a toolkit's settings
MAX_ARCHIVE_MEMBERS = 20_000
MAX_ARCHIVE_BYTES = 8 << 30  # of a compressed archive, once unpacked
MAX_MODEL_BYTES = 8 * 10**9  # the largest Whisper takes 6.2 GB in float32
MAX_ROWS = 10_000_000  # lines, items of one list, words or ids
MAX_TIERS = 2000
MAX_DEPTH = 100
MAX_ID = (1 << 32) - 1  # the tokenizers library's ids are unsigned 32-bit numbers
MAX_SECONDS = 10**9
MAX_CHARACTERS = 10_000_000  # of pasted ids, or of a sample for the fit report
MAX_ENCODED_BYTES = 4 << 20  # each may become a token of 400 bytes, and Rust aborts when memory runs out
MAX_TRAINED_PIECES = 100_000
MAX_REPEATS = 1_000_000  # that a regular expression demands
TIME_LIMIT_S = 5  # for a regular expression
MIN_RATE = 1000
MAX_RATE = 768_000
MAX_CHANNELS = 64

OUT_OF_MEMORY = "There is not enough memory for this. Close other programs, or split the file."


def check_count(count: float, what: str, file: str, limit: int = MAX_ROWS) -> None:
    if count > limit:
        raise InspectorError(
            f"{file} has {count:,.0f} {what}, past the limit of {limit:,}. Unless it is damaged, split it into parts."
        )


def check_ids(ids: Iterable[int], owner: str) -> None:
    if abs(id := max(ids, key=abs, default=0)) > MAX_ID:
        shown = f"the id {id}" if abs(id) < 10**30 else "an id of over 30 digits"
        raise InspectorError(f"{owner} has {shown}, past the limit of {MAX_ID:,}. No tokenizer has such an id.")


def check_time(seconds: float, file: str) -> None:
    if abs(seconds) > MAX_SECONDS:
        raise InspectorError(
            f"{file} has a time of {seconds:g} seconds, past the limit of {MAX_SECONDS:,}. "
            "The file is damaged, or its times are not in the unit that its format uses."
        )


def check_size(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InspectorError(f"The text is longer than the limit of {MAX_CHARACTERS:,} characters. Take a part of it.")


def check_encodable_size(text: str) -> None:
    if len(text) > MAX_ENCODED_BYTES // 4 and len(text.encode(errors="replace")) > MAX_ENCODED_BYTES:
        raise InspectorError(
            f"The text is larger than the limit of {MAX_ENCODED_BYTES >> 20} MB that can be encoded at once. "
            "Take a part of it."
        )


def too_deep(file: str) -> InspectorError:
    return InspectorError(f"{file} is not a transcript: it is nested too deeply, past the limit of {MAX_DEPTH} levels.")
