"""What the checks cost: beside loading the file, beside the recording's length, and to somebody who is typing."""

import os
import random
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import soundfile

from inspector import check_transcript, export_transcript, open_transcript
from inspector.backend.audio.samples import blocks
from inspector.backend.base import bundled
from tests.benchmarks.dumps import write_whisper_dump
from tests.benchmarks.measure import Figure, StallMeter, median_seconds, seconds, wait_until

HOURS, LONGEST_HOURS, AUDIO_MINUTES = 10, 100, 10


def write_rich_vocabulary(path: Path, words: int = 100_000) -> Path:
    """The repeated dump has only 50 different words, which would flatter whatever is done once for each."""
    chance = random.Random(1)
    syllables = [
        onset + vowel
        for onset in ["p", "t", "k", "ŋ", "ɓ", "s", "m", "n", "l", "w"]
        for vowel in ["a", "e", "ɛ", "i", "ɔ", "u", "á", "à"]
    ]
    known = ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(words // 3)]
    lines = (
        f"talk 1 {at * 0.4:.2f} 0.36 {chance.choice(known)} {chance.betavariate(5, 1):.2f}\n" for at in range(words)
    )
    path.write_text("".join(lines), "utf-8")
    return path


def without_audio(folder: Path) -> Iterator[Figure]:
    dump = write_whisper_dump(folder / "whisper.json", HOURS)
    export_transcript(open_transcript(dump), folder / "subtitles.srt")
    for path in (dump, folder / "subtitles.srt", write_rich_vocabulary(folder / "rich.ctm")):
        fresh = [open_transcript(path) for _ in range(3)]  # a transcript remembers some of what a check works out
        loading, checking = median_seconds(
            partial(open_transcript, path), lambda fresh=fresh: check_transcript(fresh.pop())
        )
        yield Figure(f"checking {path.name} ({checking:.2f} s) over loading it", checking / loading, "×", 1)


def with_audio(folder: Path) -> Iterator[Figure]:
    transcript = open_transcript(write_whisper_dump(folder / "short.json", AUDIO_MINUTES / 60))
    for rate, channels in ((16_000, 1), (48_000, 2)):
        demo, path = np.concatenate(list(blocks(bundled.DEMO.with_name("audio.flac"), rate))), folder / f"{rate}.flac"
        soundfile.write(path, np.resize(demo, AUDIO_MINUTES * 60 * rate)[:, None].repeat(channels, 1), rate)
        started = time.process_time()  # of all threads, so that a second core would not help
        check_transcript(transcript, path)
        spent = (time.process_time() - started) / AUDIO_MINUTES * 60
        yield Figure(f"an hour of {rate // 1000} kHz FLAC ({3600 / spent:.0f} times real time)", spent, "s", 36)
    yield Figure("the same ten minutes again", seconds(partial(check_transcript, transcript, path)) * 1000, "ms")


def while_typing(folder: Path) -> Iterator[Figure]:
    from inspector.viewmodels.review.text_input import Field
    from tests.benchmarks.window import settle, shown_window

    (folder / "long").mkdir()
    with shown_window(folder) as window:
        session = window.session
        session.findings.settings.set_alphabet(ascii_lowercase.replace("j", ""))  # or the dump has no findings at all
        session.router.open_paths([write_whisper_dump(folder / "long" / "long.json", LONGEST_HOURS)])
        settle(window)
        session.planner.begin("60", for_corpus=False)
        session.text_input.start_at(Field(100))
        stalls, delays = [], []
        for _ in range(3):
            session.text_input.typed(text := session.text_input.text + "a", len(text))
            settle(window)
            with StallMeter() as meter:
                delays.append(seconds(partial(wait_until, lambda: not session.findings.checker.is_checking)))
            stalls.append(meter.longest_ms)
        name = f"{LONGEST_HOURS} hours, {session.findings.size():,} findings"
        yield Figure(f"{name}: from an edit to new findings and a new plan", sorted(delays)[1], "s")
        yield Figure(f"{name}: longest stall meanwhile", sorted(stalls)[1], "ms", 50)
        step = partial(session.walk.step, 1)
        yield Figure(f"{name}: going to the plan's next stretch", median_seconds(step)[0] * 1000, "ms", 100)


def run(folder: Path) -> Iterator[Figure]:
    os.environ["TOKEN_INSPECTOR_CACHE"] = str(folder / "cache")
    for part in (without_audio, with_audio, while_typing):
        yield from part(folder)
