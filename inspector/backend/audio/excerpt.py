"""A short stretch of a recording, as the speech detector and speech models take it."""

import numpy as np

from inspector.backend.audio.detector import RATE, mono
from inspector.backend.audio.samples import AudioReader, Recording, Samples, resampled


def excerpt(reader: AudioReader, recording: Recording, start_us: int, end_us: int) -> Samples:
    """The sound between two times on the transcript's clock, in mono at 16 kHz. Outside the recording it is silent."""
    blocks = map(mono, reader.stream(recording.frame(start_us), recording.frame(end_us)))
    return np.concatenate([np.zeros(0, np.float32), *resampled(blocks, reader.info.rate, RATE)])
