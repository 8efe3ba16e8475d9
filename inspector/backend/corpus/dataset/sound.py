"""The sound of a clip: one channel at 16 kHz."""

import hashlib
import io
import os
from pathlib import Path

import numpy as np

from inspector.backend.audio.samples import AudioReader, DecodingNeededError, Samples, one_channel, resampled
from inspector.backend.audio.speech import readable
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import cause_of
from inspector.backend.corpus.dataset.model import Reason

RATE = 16_000
_FULL_SCALE = 1 << 15
_PROBES = 16
_PROBE_BYTES = 1 << 16
_CANCELLED_BELOW = 0.3  # of the level that the loudest channel alone would give the mix


def already_readable(path: Path) -> Path:
    """The recording itself, or the copy that the window has decoded of it."""
    try:
        return readable(path)[0]
    except DecodingNeededError:
        raise InspectorError(
            f"{path.name} is damaged, or must be decoded first. Use the window, or convert it to WAV or FLAC."
        ) from None


def identity_of(path: Path) -> bytes:
    """What a recording shares with its copies, whatever they are named. Hours of sound are too many to read whole."""
    try:
        with path.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            digest = hashlib.sha256(str(size).encode())
            for number in range(_PROBES):
                file.seek(size * number // _PROBES)
                digest.update(file.read(_PROBE_BYTES))
    except OSError as error:
        raise InspectorError(f"{path} cannot be read: {cause_of(error)}.") from None
    return digest.digest()


def clip_samples(reader: AudioReader, first: int, stop: int, channel: int | None) -> Samples | Reason:
    """These frames at RATE, or why they are of no use. Channels count from 1, and None mixes them."""
    count = reader.info.channels
    if count == 1:  # a corpus may have mono recordings among its others
        channel = None
    if channel and channel > count:
        return Reason.NO_CHANNEL
    energies = np.zeros(count)
    blocks = []
    for block in reader.stream(first, stop):
        block = np.nan_to_num(block, posinf=1, neginf=-1)
        energies += np.einsum("ij,ij->j", block, block)
        blocks.append(one_channel(block, channel - 1 if channel else None))
    mono = np.concatenate(blocks)
    if channel is None and np.linalg.norm(mono) < _CANCELLED_BELOW * np.sqrt(energies.max()) / count:
        return Reason.CANCELLED
    if np.abs(mono).max() < 1 / _FULL_SCALE:
        return Reason.SILENT
    return np.concatenate(list(resampled([mono], reader.info.rate, RATE)))


def as_wav(samples: Samples) -> bytes:
    """A 16-bit WAV file. Sound past full scale, which float recordings may hold, is turned down and not clipped."""
    import soundfile

    scaled = samples * (_FULL_SCALE / max(1, float(np.abs(samples).max())))
    file = io.BytesIO()
    whole = np.clip(np.rint(scaled), -_FULL_SCALE, _FULL_SCALE - 1).astype(np.int16)
    soundfile.write(file, whole, RATE, "PCM_16", format="WAV")
    return file.getvalue()
