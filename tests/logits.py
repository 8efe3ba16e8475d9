"""wav2vec2's real logits for eleven seconds of speech, and made-up ones that spell a given text."""

import json
import shutil

import numpy as np

from tests.support import RECORDINGS

JFK = RECORDINGS / "jfk/wav2vec2.logits.npy"
PIECES = ["<pad>", "<s>", "</s>", "<unk>", *"|ETAONIHSRDLUMWCFGYPBVK'XJQZ"]


def letters_tokenizer(parent):
    """A folder with wav2vec2's vocabulary."""
    folder = parent / "letters"
    folder.mkdir(exist_ok=True)
    (folder / "vocab.json").write_text(json.dumps({piece: id for id, piece in enumerate(PIECES)}))
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "Wav2Vec2CTCTokenizer"}')
    (folder / "config.json").write_text('{"conv_stride": [320]}')
    return folder


def jfk_in(folder):
    return shutil.copy(JFK, folder / "jfk.npy")


def posteriors(*frames):
    """Each frame is a piece, or several with their probabilities. `_` is the blank."""
    rows = np.zeros((len(frames), len(PIECES)), np.float32)
    for row, frame in zip(rows, frames, strict=True):
        for piece, probability in ({frame: 1} if isinstance(frame, str) else frame).items():
            row[0 if piece == "_" else PIECES.index(piece)] = probability
    return rows
