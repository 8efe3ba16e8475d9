"""Whisper's published weights, turned into CTranslate2's format in int8.

CTranslate2's own converter needs torch and transformers, and holds the whole model in float32.
"""

from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from inspector.backend.base import progress
from inspector.backend.model.features import FRAMES
from inspector.backend.model.files.model_folder import CONFIG, GENERATION, TOKENIZER, ModelFolder
from inspector.backend.model.files.model_tokenizer import tokenizer_of
from inspector.backend.model.files.tensors import Tensors
from inspector.backend.model.library import ctranslate2
from inspector.backend.tokenizer.families.whisper import WhisperTokenizer
from inspector.backend.tokenizer.whisper_layouts import NAMED_TOKENS

DECODER_LENGTH = 448

_Size = Annotated[int, msgspec.Meta(ge=1, le=1_000_000)]
_Few = Annotated[int, msgspec.Meta(ge=1, le=128)]


class _Sizes(msgspec.Struct):
    """What config.json says of the network."""

    vocab_size: _Size
    d_model: _Size
    encoder_layers: _Few
    decoder_layers: _Few
    encoder_attention_heads: _Few
    decoder_attention_heads: _Few
    encoder_ffn_dim: _Size
    decoder_ffn_dim: _Size
    num_mel_bins: _Few = 80
    max_target_positions: Annotated[int, msgspec.Meta(ge=DECODER_LENGTH)] = DECODER_LENGTH

    def __post_init__(self) -> None:
        if self.d_model % self.encoder_attention_heads or self.d_model % self.decoder_attention_heads:
            raise ValueError("its attention heads do not divide `d_model`")


class _Generation(msgspec.Struct):
    """How the model is meant to be run."""

    alignment_heads: list[tuple[int, int]] | None = None  # the layer and head of those that follow the sound
    suppress_tokens: list[int] | None = None


def convert(folder: ModelFolder, weight_files: list[str], out: Path) -> None:
    """Write the model into the folder `out`, with its tokenizer."""
    try:
        sizes = msgspec.convert(folder.json(CONFIG), _Sizes)
        generation = msgspec.convert(folder.json(CONFIG) | folder.json(GENERATION), _Generation)
    except msgspec.ValidationError as error:
        raise folder.damaged(f"its settings are not those of a Whisper ({error})") from None
    tensors = Tensors(folder, weight_files)
    tokenizer = tokenizer_of(folder, sizes.vocab_size)
    if tokenizer.timestamp_begin > sizes.vocab_size:
        raise folder.damaged("its tokenizer has more tokens than its weights")
    pieces = [_piece(tokenizer, id) for id in range(sizes.vocab_size)]
    order = _row_order(tokenizer, pieces)
    row_of = {id: row for row, id in enumerate(order)}

    spec = ctranslate2().specs.WhisperSpec(
        sizes.encoder_layers, sizes.encoder_attention_heads, sizes.decoder_layers, sizes.decoder_attention_heads
    )
    network = _Network(tensors, sizes, f"Preparing {folder.name}")
    network.fill_encoder(spec.encoder)
    network.fill_decoder(spec.decoder, order)
    spec.register_vocabulary([pieces[id] for id in order])
    spec.config.alignment_heads = _alignment_heads(generation, sizes)
    spec.config.suppress_ids = [row_of[id] for id in generation.suppress_tokens or () if id in row_of]
    spec.config.suppress_ids_begin = []
    spec.config.lang_ids = [row_of[id] for id, piece in enumerate(pieces) if is_language_tag(piece)]
    spec.validate()
    spec.optimize()  # stores the embeddings once, if the output layer shares them
    spec.save(str(out))
    (out / TOKENIZER).write_bytes(tokenizer.definition.encode())  # with the tokens that other files add


def is_language_tag(piece: str) -> bool:
    """Whether a piece is such as `<|es|>`, or a tag that was added in fine-tuning."""
    is_other = piece in (*NAMED_TOKENS.values(), "<|nospeech|>", "<|nocaptions|>") or piece.startswith("<|unused ")
    return piece.startswith("<|") and piece.endswith("|>") and piece[2].isalpha() and not is_other


def _piece(tokenizer: WhisperTokenizer, id: int) -> str:
    piece = tokenizer.id_to_piece(id)
    return f"<|unused {id}|>" if piece is None else piece  # CTranslate2 knows a multilingual model by its empty piece


def _row_order(tokenizer: WhisperTokenizer, pieces: list[str]) -> list[int]:
    """The ids, in the order of the converted model's rows.

    Fine-tuning adds tokens at the very end. CTranslate2 takes for text only what comes before `<|endoftext|>`, and for
    a tag only what comes before `<|notimestamps|>`, so they are moved there.
    """

    def place(id: int) -> float:
        if id < tokenizer.timestamp_begin or tokenizer.is_timestamp(id):
            return id
        return tokenizer.timestamp_begin - 1.5 if pieces[id].startswith("<|") else tokenizer.eot - 0.5

    return sorted(range(len(pieces)), key=place)


def _alignment_heads(generation: _Generation, sizes: _Sizes) -> list[tuple[int, int]]:
    """Those that the model names or else, as in Whisper itself, all in the upper half of the decoder."""
    layers = range(sizes.decoder_layers)
    heads = range(sizes.decoder_attention_heads)
    named = generation.alignment_heads or []
    if named and all(layer in layers and head in heads for layer, head in named):  # a distilled one has its teacher's
        return named
    return [(layer, head) for layer in layers[len(layers) // 2 :] for head in heads]


class _Network:
    """Copies tensors, under the names that transformers gives them, into CTranslate2's layers."""

    def __init__(self, tensors: Tensors, sizes: _Sizes, activity: str) -> None:
        self._tensors = tensors
        self._sizes = sizes
        self._width = sizes.d_model
        self._activity = activity
        self._layers_done = 0

    def fill_encoder(self, encoder: Any) -> None:
        read = self._tensors.read
        for name, inputs in (("conv1", self._sizes.num_mel_bins), ("conv2", self._width)):
            getattr(encoder, name).weight = read(f"encoder.{name}.weight", self._width, inputs, 3)
            getattr(encoder, name).bias = read(f"encoder.{name}.bias", self._width)
        self._stack(encoder, "encoder", FRAMES // 2, self._sizes.encoder_ffn_dim)

    def fill_decoder(self, decoder: Any, order: list[int]) -> None:
        embeddings = "decoder.embed_tokens.weight"
        output = "proj_out.weight"
        # The two are usually one tensor, which is saved under either name.
        for layer, name, twin in ((decoder.embeddings, embeddings, output), (decoder.projection, output, embeddings)):
            stored = twin if name not in self._tensors and twin in self._tensors else name
            weight, scale = _quantised(self._tensors.read(stored, len(order), self._width))
            layer.weight = weight[order]
            layer.weight_scale = scale[order]
        self._stack(decoder, "decoder", self._sizes.max_target_positions, self._sizes.decoder_ffn_dim)
        for number, layer in enumerate(decoder.layer):
            self._attention(layer.attention, f"decoder.layers.{number}.encoder_attn", ("q", "kv"))

    def _stack(self, stack: Any, name: str, positions: int, inner: int) -> None:
        stack.position_encodings.encodings = self._tensors.read(
            f"{name}.embed_positions.weight", positions, self._width
        )
        self._norm(stack.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(stack.layer):
            progress.report(
                self._activity, self._layers_done / (self._sizes.encoder_layers + self._sizes.decoder_layers)
            )
            prefix = f"{name}.layers.{number}"
            self._attention(layer.self_attention, f"{prefix}.self_attn", ("qkv",))
            self._norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
            self._linear(layer.ffn.linear_0, [f"{prefix}.fc1"], inner, self._width)
            self._linear(layer.ffn.linear_1, [f"{prefix}.fc2"], self._width, inner)
            self._layers_done += 1

    def _attention(self, attention: Any, name: str, fused: tuple[str, ...]) -> None:
        """`fused` says which of the query, key and value projections CTranslate2 holds as one matrix."""
        for layer, letters in zip(attention.linear, fused, strict=False):
            self._linear(layer, [f"{name}.{letter}_proj" for letter in letters], self._width, self._width)
        self._linear(attention.linear[-1], [f"{name}.out_proj"], self._width, self._width)
        self._norm(attention.layer_norm, f"{name}_layer_norm")

    def _linear(self, layer: Any, names: list[str], outputs: int, inputs: int) -> None:
        read = self._tensors.read
        weight = np.concatenate([read(f"{name}.weight", outputs, inputs) for name in names])
        layer.weight, layer.weight_scale = _quantised(weight)
        no_bias = np.zeros(outputs, np.float32)
        layer.bias = np.concatenate(
            [no_bias if name.endswith("k_proj") else read(f"{name}.bias", outputs) for name in names]
        )

    def _norm(self, layer: Any, name: str) -> None:
        layer.gamma = self._tensors.read(f"{name}.weight", self._width)
        layer.beta = self._tensors.read(f"{name}.bias", self._width)


def _quantised(weight: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """A matrix in int8, and what each row was multiplied by. This overwrites `weight`."""
    largest = np.maximum(weight.max(axis=1), -weight.min(axis=1))
    scale = 127 / np.maximum(largest, np.float32(1e-20))
    weight *= scale[:, None]
    return np.rint(weight, out=weight).astype(np.int8), scale
