"""The quick, seeded run. `survival` holds what is asserted of each mutant, and the long run."""

from tests.backend.robustness import survival


def outcomes(attempt, samples, rounds, folder):
    return {survival.trial(attempt, sample, seed, folder) for seed, sample in enumerate(samples * rounds)}


def test_a_damaged_transcript_is_refused_or_works(tmp_path):
    assert outcomes(survival.try_transcript, survival.transcript_samples(tmp_path), 2, tmp_path) == {True, False}


def test_a_damaged_tokenizer_is_refused_or_works(tmp_path):
    assert outcomes(survival.try_tokenizer, survival.tokenizer_samples(tmp_path), 2, tmp_path) == {True, False}


def test_a_damaged_recording_is_refused_or_works(tmp_path):
    assert outcomes(survival.try_sound, survival.sound_samples(tmp_path), 10, tmp_path) == {True, False}
