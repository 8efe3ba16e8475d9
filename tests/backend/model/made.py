"""A Whisper with random weights, small enough to convert and run in a moment."""

import json
import shutil

import numpy as np
import soundfile

from inspector.backend.base import bundled

WIDTH = 8
VOCABULARY = 908 + 1501  # the sample tokenizer's, and the timestamps


def weights(bins=80, vocabulary=VOCABULARY):
    shapes = {
        "encoder.conv1.weight": (WIDTH, bins, 3),
        "encoder.conv1.bias": (WIDTH,),
        "encoder.conv2.weight": (WIDTH, WIDTH, 3),
        "encoder.conv2.bias": (WIDTH,),
        "encoder.embed_positions.weight": (1500, WIDTH),
        "decoder.embed_positions.weight": (448, WIDTH),
    }
    for stack, attentions in {"encoder": ["self_attn"], "decoder": ["self_attn", "encoder_attn"]}.items():
        layer = f"{stack}.layers.0"
        linears = [f"{layer}.fc1", f"{layer}.fc2"]
        linears += [f"{layer}.{each}.{part}_proj" for each in attentions for part in ("q", "k", "v", "out")]
        norms = [f"{stack}.layer_norm", *(f"{layer}.{each}_layer_norm" for each in (*attentions, "final"))]
        shapes |= {f"{name}.weight": (WIDTH, WIDTH) for name in linears}
        shapes |= {f"{name}.weight": (WIDTH,) for name in norms}
        shapes |= {f"{name}.bias": (WIDTH,) for name in linears + norms if not name.endswith("k_proj")}
    shapes["decoder.embed_tokens.weight"] = (vocabulary, WIDTH)
    random = np.random.default_rng(0)
    # Sixty-fourths, which float16 and bfloat16 hold exactly.
    return {f"model.{name}": (random.integers(-64, 64, shape) / 64).astype("<f4") for name, shape in shapes.items()}


def safetensors(tensors, dtype="F32"):
    header, body = {"__metadata__": {"format": "pt"}}, b""
    for name, values in tensors.items():
        stored = {"F32": values, "F16": values.astype("<f2"), "BF16": (values.view("<u4") >> 16).astype("<u2")}
        data = stored.get(dtype, values).tobytes()
        header[name] = {"dtype": dtype, "shape": values.shape, "data_offsets": [len(body), len(body) + len(data)]}
        body += data
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + body


def model_in(folder, bins=80, vocabulary=VOCABULARY, dtype="F32"):
    folder.mkdir(exist_ok=True)
    config = {"model_type": "whisper", "vocab_size": vocabulary, "d_model": WIDTH, "num_mel_bins": bins}
    for stack in ("encoder", "decoder"):
        config |= {f"{stack}_layers": 1, f"{stack}_attention_heads": 2, f"{stack}_ffn_dim": WIDTH}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "model.safetensors").write_bytes(safetensors(weights(bins, vocabulary), dtype))
    shutil.copy(bundled.SAMPLE_TOKENIZER / "tokenizer.json", folder)
    return folder


def noise_in(path, seconds):
    soundfile.write(path, np.random.default_rng(0).uniform(-0.3, 0.3, seconds * 16_000), 16_000)
    return path
