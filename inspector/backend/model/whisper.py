"""A loaded Whisper: what it makes of up to 30 seconds of sound. Tokens here are rows of its own vocabulary."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.audio.samples import Samples
from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import PathLike, read_text
from inspector.backend.model.features import FRAMES, HOP, log_mel
from inspector.backend.model.files.convert import DECODER_LENGTH, is_language_tag
from inspector.backend.model.files.model_folder import VOCABULARIES, ModelFolder
from inspector.backend.model.files.model_tokenizer import tokenizer_of
from inspector.backend.model.files.prepare import name_of, prepared, state_of
from inspector.backend.model.library import ctranslate2
from inspector.backend.tokenizer.whisper_layouts import LANGUAGE_NAMES, NAMED_TOKENS
from inspector.backend.transcript.tiers import Floats, Times

MOST_TOKENS = DECODER_LENGTH - 8  # of text, beside the start sequence and the end
STEP_US = 20_000  # of the encoder's output
_FEWEST_FRAMES = 16  # that the median filter needs
_LEAST_SILENCE = 100  # frames
_MOST_SILENCE = 600
_BEAMS = 5


class Sound(NamedTuple):
    """Up to 30 seconds, as the encoder has heard them."""

    encoded: Any
    frames: int


class Aligned(NamedTuple):
    """Tokens that were laid over a sound."""

    edges: Times  # from the start of the sound: where each token starts and, last, where the text ends
    probabilities: Floats  # NaN for a token that the model cannot score


class Whisper:
    """A Whisper model on the CPU, in int8."""

    def __init__(self, folder: ModelFolder) -> None:
        self.name = folder.name
        self._folder = folder
        progress.report(f"Loading {self.name}")
        self.pieces = _pieces(folder)
        self.rows = {piece: row for row, piece in reversed(list(enumerate(self.pieces)))}
        if any(piece not in self.rows for piece in NAMED_TOKENS.values()):
            raise InspectorError(f"{self.name} is not a Whisper model. Choose one such as openai/whisper-base.")
        self.tokenizer = tokenizer_of(folder, len(self.pieces))
        self.end_of_text = self.rows[NAMED_TOKENS["eot"]]
        has_tags = self.tokenizer.options["multilingual"]
        self.languages = [piece[2:-2] for piece in self.pieces if has_tags and is_language_tag(piece)]
        self.opens_word = np.array([piece.startswith("Ġ") for piece in self.pieces[: self.end_of_text]])
        with self._trying():
            self._model = ctranslate2().models.Whisper(str(folder.path), compute_type="int8", intra_threads=_threads())

    def tag_for(self, language: str | None) -> str | None:
        """The model's own tag for a language such as `es`, `es-PE` or `Spanish`, if it has one."""
        wanted = (language or "").strip().removeprefix("<|").removesuffix("|>").lower().replace("_", "-")
        tags = {tag.lower().replace("_", "-"): tag for tag in self.languages}
        names = {LANGUAGE_NAMES[tag].lower(): tag for tag in self.languages if tag in LANGUAGE_NAMES}
        return tags.get(wanted) or names.get(wanted) or tags.get(wanted.partition("-")[0])

    def encode(self, samples: Samples, is_padded: bool = False) -> Sound:
        """Listen to mono sound at 16 kHz. This is most of the work.

        Whisper was trained on sound padded to 30 seconds, and needs that to know when to stop writing. To follow a
        given text a few seconds of silence do as well, in a fraction of the time.
        """
        heard = min(max(len(samples) // HOP, _FEWEST_FRAMES), FRAMES)
        silent = FRAMES if is_padded else min(max(heard, _LEAST_SILENCE), _MOST_SILENCE)
        frames = min(heard + silent, FRAMES) // 2 * 2
        features = np.ascontiguousarray(log_mel(samples, self._model.n_mels)[None, :, :frames])
        with self._trying():
            encoded = self._model.encode(ctranslate2().StorageView.from_array(features))
        return Sound(encoded, heard)

    @property
    def tells_languages(self) -> bool:
        """Whether it can hear which language is spoken. CTranslate2 refuses to for a vocabulary with no empty piece."""
        return bool(self.languages and self._model.is_multilingual)

    def language_chances(self, sound: Sound) -> dict[str, float]:
        """How much the sound is like each language that the model has a tag for."""
        if not self.tells_languages:
            return dict.fromkeys(self.languages[:1], 1.0)
        with self._trying():
            chances = {piece[2:-2]: chance for piece, chance in self._model.detect_language(sound.encoded)[0]}
        return {tag: chances.get(tag, 0.0) for tag in self.languages}

    def align(self, sound: Sound, tag: str | None, tokens: list[int]) -> Aligned:
        """Time tokens by where the decoder attends, and score each given the sound and those before it."""
        with self._trying():
            (result,) = self._model.align(sound.encoded, self._start(tag), [tokens], sound.frames)
        places, steps = np.array(result.alignments, np.int64).reshape(-1, 2).T
        entered = places.searchsorted(np.arange(len(tokens) + 1))
        edges = np.append(steps, sound.frames // 2)[entered].clip(0) * STEP_US
        is_text = np.array(tokens) < self.end_of_text
        return Aligned(edges, np.where(is_text, np.clip(result.text_token_probs, 0, 1), np.nan))

    def next_token(self, sound: Sound, tag: str | None, before: list[int]) -> NDArray[np.float64]:
        """The probability of each text token after these. As in `align`, they add up to 1 without the controls."""
        with self._trying():
            (result,) = self._model.generate(
                sound.encoded,
                [self._prompt(tag) + before],
                beam_size=1,
                max_length=max(2 * (len(before) + 1), len(before) + 5),  # it takes half of this many steps
                return_logits_vocab=True,
                suppress_blank=False,
                suppress_tokens=[self.end_of_text],
            )
        logits = np.array(result.logits[0][len(before)], np.float64).ravel()[: self.end_of_text]
        weights = np.exp(logits - logits.max())
        return np.asarray(weights / weights.sum())

    def write(self, sound: Sound, tag: str | None, most: int) -> list[int]:
        """The likeliest text tokens for a sound, and no more than `most`."""
        with self._trying():
            (result,) = self._model.generate(
                sound.encoded,
                [self._prompt(tag)],
                beam_size=_BEAMS,
                max_length=2 * min(most, MOST_TOKENS),
                suppress_blank=False,
            )
        return [row for row in result.sequences_ids[0] if not self.pieces[row].startswith("<|")]

    def id_of(self, row: int) -> int:
        """A token's id in the model's tokenizer."""
        id = self.tokenizer.piece_to_id(self.pieces[row])
        return row if id is None else id

    def rows_of(self, pieces: list[str]) -> list[int]:
        if missing := [piece for piece in pieces if piece not in self.rows]:
            raise self._folder.damaged(f"its tokenizer has the piece {missing[0]!r}, which its weights lack")
        return [self.rows[piece] for piece in pieces]

    def _start(self, tag: str | None) -> list[int]:
        task = [f"<|{tag}|>", NAMED_TOKENS["transcribe"]] if tag else []
        return self.rows_of([NAMED_TOKENS["sot"], *task])

    def _prompt(self, tag: str | None) -> list[int]:
        return [*self._start(tag), self.rows[NAMED_TOKENS["no_timestamps"]]]

    @contextmanager
    def _trying(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise _too_large(self.name) from None
        except (RuntimeError, ValueError, IndexError) as error:
            raise self._folder.damaged(f"CTranslate2 cannot run it ({error!s:.200})") from None


def load_model(source: PathLike, may_fetch: bool = False) -> Whisper:
    """The model in a folder, or with a Hugging Face name. The last one stays loaded until its files change."""
    ctranslate2()  # before anything is fetched in vain
    kept = _kept_for(name_of(source), os.fspath(source), state_of(source))
    if not kept:
        try:
            kept.append(Whisper(prepared(source, may_fetch)))
        except MemoryError:
            raise _too_large(name_of(source)) from None
    return kept[0]


@lru_cache(maxsize=1)
def _kept_for(*_: object) -> list[Whisper]:
    """A place for one model. Asking for another frees it before that one is loaded."""
    return []


def _pieces(folder: ModelFolder) -> list[str]:
    as_json, as_lines = VOCABULARIES
    if folder.has(as_lines) and not folder.has(as_json):
        return read_text(folder.path / as_lines).replace("\r\n", "\n").removesuffix("\n").split("\n")
    if not folder.has(as_json):
        raise folder.damaged(f"{as_json} is missing")
    try:
        pieces = json.loads(read_text(folder.path / as_json))
    except (ValueError, RecursionError):
        pieces = None
    if not isinstance(pieces, list) or not all(isinstance(piece, str) for piece in pieces):
        raise folder.damaged(f"{as_json} is not a list of pieces")
    return pieces


def _threads() -> int:
    """One core is left for typing and playing."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(max(cores - 1, 1), 4)


def _too_large(name: str) -> InspectorError:
    return InspectorError(
        f"There is not enough memory for the model {name}. Close other programs, or take a smaller one."
    )
