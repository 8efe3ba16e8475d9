"""How badly each moment of a stretch of sound fits each kind of letter, and a pause."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inspector.backend.alignment.letter_kinds import Kind
from inspector.backend.alignment.sound_frames import SoundFrames
from inspector.backend.transcript.tiers import Floats

_SYLLABLE_REACH = 7  # frames on each side, within which a consonant has its vowel
_LEAST_RANGE = 15  # dB from the background to loud speech; a sentence with no pause shows no background
_LEAST_CHANCE = 0.2  # the detector can be deaf to a voice, so loud sound always counts for something


class Costs(NamedTuple):
    """For each frame. A cost near 0 is a good fit, and one of 1 or more a bad one."""

    letter: Floats  # a row for each kind
    pause: Floats
    speech: Floats  # from 0 in a pause to 1 in clear speech


def costs_of(frames: SoundFrames) -> Costs:
    """Every level is set against those around it, so that neither the voice nor the microphone matters."""
    voiced = _voiced(frames.voice)
    hissing = _hissing(frames, voiced)
    speech = np.maximum(voiced, hissing) * np.maximum(frames.chance, _LEAST_CHANCE)

    # How many dB a frame lies under the peak of its syllable.
    nearby = sliding_window_view(np.pad(frames.voice, _SYLLABLE_REACH, "edge"), 2 * _SYLLABLE_REACH + 1)
    dip = nearby.max(axis=1) - frames.voice
    in_dip = _over(dip, 6, 2.5)

    letter = np.empty((len(Kind), len(dip)))
    letter[Kind.VOWEL] = np.maximum(_over(dip, 8, 2.5), hissing)
    letter[Kind.SONORANT] = np.maximum(0.3 + 0.5 * _over(dip, 15, 3), hissing)
    letter[Kind.OBSTRUENT] = 1 - 0.9 * in_dip
    letter[Kind.SIBILANT] = 1 - np.maximum(hissing, 0.5 * in_dip)
    letter[Kind.UNKNOWN] = 0.3
    return Costs(letter + (1 - speech), 0.2 + 1.4 * speech, speech)


def _voiced(voice: Floats) -> Floats:
    """How surely each frame rises out of the background."""
    loud = np.percentile(voice, 90)
    background = min(np.percentile(voice, 3), loud - _LEAST_RANGE)
    return _over((voice - background) / (loud - background), 0.35, 0.08)


def _hissing(frames: SoundFrames, voiced: Floats) -> Floats:
    """How surely each frame has far more high sound than this voice usually has, and more than the background."""
    tilt = frames.hiss - frames.voice
    usual = np.median(tilt[voiced >= np.median(voiced)])
    return _over(tilt - usual, 15, 4) * _over(frames.hiss - np.percentile(frames.hiss, 5), 8, 2)


def _over(values: Floats, limit: float, softness: float) -> Floats:
    """From 0 well under the limit to 1 well over it."""
    return 0.5 + 0.5 * np.tanh((values - limit) / (2 * softness))
