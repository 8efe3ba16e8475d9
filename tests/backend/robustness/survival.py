"""What must hold for any file: it is refused with a message, or everything works on it.

A long run, with folders of further samples: python -m tests.backend.robustness.survival SECONDS [FOLDER...]
"""

import faulthandler
import itertools
import shutil
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import msgspec
import numpy as np
import soundfile
from huggingface_hub import constants

import inspector
from inspector import InspectorError
from inspector.backend.audio.samples import AudioReader
from inspector.backend.display.lanes import build_lanes
from inspector.backend.export.registry import FORMATS
from inspector.backend.storage.open_review import OpenRequest, open_review
from inspector.backend.storage.review_file.names import is_review
from inspector.backend.storage.review_file.original_columns import decode_original, encode_original
from inspector.backend.tokenizer import loading
from inspector.backend.tokenizer.explain import inspection, vocabulary
from inspector.backend.tokenizer.explain.summary import summarise
from tests.backend.formats.fieldwork.samples import FIELDWORK
from tests.backend.robustness.mutants import mutated
from tests.backend.robustness.samples import SAMPLES, library_tokenizers
from tests.support import DATA, RECORDINGS, stand_in, written

HANG_S = 60
TEXT = "Ha tʰa  kʷa é e\u0301 日本語 🙂 <s><|en|>\n"
_NOT_TRANSCRIPTS = (".wav", ".flac", ".mp3", ".ogg", ".opus", ".m4a", ".md", ".xsd")


def transcript_samples(folder):
    """Real files, and exports of one to every format."""
    found = [*sorted(RECORDINGS.glob("*/*")), *sorted(DATA.glob("reviews/*.review.*"))]
    found += [written(folder, name, content) for name, content in (SAMPLES | FIELDWORK).items()]
    source = inspector.open_transcript(RECORDINGS / "jfk/whisper-timestamped.tiny.json")
    for name, level in [*((name, "segment") for name in FORMATS), ("csv", "word"), ("tsv", "token")]:
        found.append(folder / f"{level}{FORMATS[name].suffix}")
        inspector.export_transcript(source, found[-1], level=level, confidence=True)
    return found


def try_transcript(sample, folder, random):
    """Whether a mutant of the sample opened."""
    review = sample.with_suffix(".json")
    path = written(folder, sample.name, mutated(sample.read_bytes(), random))
    if sample.suffix == ".journal":
        path = written(folder, review.name, review.read_bytes())
    tokenizer = loading.TokenizerSpec(str(stand_in("ctc_nested"))).with_options(target_lang="eng")
    try:
        wants_tokenizer = sample.name.startswith("wav2vec2") or random.random() < 0.1
        transcript = inspector.open_transcript(path, tokenizer.load() if wants_tokenizer else None)
    except InspectorError as error:
        message = str(error)
    else:
        use_transcript(transcript, folder)
        # The window lays out a review file with the tokens of replaced words still there.
        build_lanes(open_review(OpenRequest(path)).transcript if is_review(path) else transcript)
        return True
    assert path.stem in message
    return False


def use_transcript(transcript, folder):
    found = transcript.to_dict()
    msgspec.json.encode(found)
    spelt = [""] * len(found["segments"])
    for word in found["words"]:
        spelt[word["segment"]] += word["text"]
    assert ["".join(each.split()) for each in spelt] == ["".join(each["text"].split()) for each in found["segments"]]
    kept = decode_original(msgspec.Raw(encode_original(transcript.original)), transcript.path)
    assert kept.to_dict() == transcript.original.to_dict()
    inspector.check_transcript(transcript)
    with suppress(InspectorError):
        inspector.score_transcript(transcript, transcript.original, "character")
        inspector.score_transcript(transcript.original, transcript)
    recording = next(iter(transcript.spoken_recordings()), None)
    for name, format in FORMATS.items():
        path = folder / f"export{format.suffix}"
        with suppress(InspectorError):
            inspector.export_transcript(transcript, path, overwrite=True, recording=recording, tokens=name == "eaf")


def tokenizer_samples(folder):
    found = [stand_in("whisper"), *sorted(DATA.glob("tokenizers/*/tokenizer"))]
    for name, content in library_tokenizers():
        found.append(folder / name)
        found[-1].mkdir()
        written(found[-1], "tokenizer.json", content)
    found.append(folder / "sentencepiece")
    found[-1].mkdir()
    shutil.copy(stand_in("sai_bare") / "tokenizer.model", found[-1])
    return found


def try_tokenizer(sample, folder, random):
    """Whether a mutant of the sample loaded."""
    shutil.copytree(sample, folder, dirs_exist_ok=True)
    files = sorted(path for path in folder.iterdir() if path.suffix in (".json", ".model"))
    victim = random.choice(files)
    if random.random() < 0.05:
        victim.unlink()
    else:
        victim.write_bytes(mutated(victim.read_bytes(), random))
    spec = loading.TokenizerSpec(str(folder))
    spec = spec.with_options(target_lang="eng") if "ctc_nested" in sample.parts else spec
    try:
        spec.load()
    except InspectorError:
        return False
    use_tokenizer(spec, folder / "saved")
    return True


def use_tokenizer(spec, folder):
    """A library may find out only now that it cannot work, and then a message is right."""
    with suppress(InspectorError):
        listing = vocabulary.vocabulary_of(spec.load())
        msgspec.json.encode([listing.row(at) for at in range(len(listing))])
        listing.counts({0: 1})
        for id in listing.ids[:: len(listing) // 3 + 1].tolist():
            vocabulary.piece_facts(spec, id)
    with suppress(InspectorError):
        msgspec.json.encode(inspection.table_rows(inspection.inspect_text(spec, TEXT, "b", True).table))
        inspection.trace(spec, TEXT)
    with suppress(InspectorError):
        inspection.inspect_ids(spec, " ".join(map(str, [-1, *range(0, 600, 7), 1, 2, 3, 2**32 - 1])))
    with suppress(InspectorError):
        summarise(spec)
        inspector.fit_tokenizers(TEXT, [spec.load()])
    with suppress(InspectorError):
        spec.load().save(folder)


def sound_samples(folder):
    tone = np.sin(np.arange(8000) / 5) / 2
    paths = [folder / f"tone.{suffix}" for suffix in ("wav", "aiff", "flac", "ogg", "mp3")]
    for path in paths:
        soundfile.write(path, tone, 16000)
    return paths


def try_sound(sample, folder, random):
    """Whether a mutant of the sample could be read. Half have their damage in the header, where it matters most."""
    data = sample.read_bytes()
    head = random.choice([48, len(data)])
    path = written(folder, sample.name, mutated(data[:head], random) + data[head:])
    try:
        with AudioReader(path) as reader:
            for at in (reader.info.frames // 2, 0, reader.info.frames - 100):
                assert np.isfinite(reader.read(at, at + reader.info.rate // 10)).all()
    except InspectorError:
        return False
    return True


def trial(attempt, sample, seed, scratch):
    folder = scratch / f"{sample.parent.name}.{sample.name}.{seed}"
    folder.mkdir()
    faulthandler.dump_traceback_later(HANG_S, exit=True, file=sys.__stderr__)
    try:
        opened = attempt(sample, folder, Random(f"{sample.name}.{seed}"))
    finally:
        faulthandler.cancel_dump_traceback_later()
    shutil.rmtree(folder)  # one that fails is kept
    return opened


def main(seconds, *folders):
    warnings.simplefilter("error")
    constants.HF_HUB_OFFLINE = True
    scratch, counts, failures = Path(tempfile.mkdtemp()), Counter(), Counter()
    (made := scratch / "made").mkdir()
    more = [path for folder in folders for path in sorted(Path(folder).glob("*/*"))]
    print(f"Mutants that fail are kept in {scratch}", flush=True)
    samples = transcript_samples(made)
    samples += [path for path in more if path.suffix not in _NOT_TRANSCRIPTS and 0 < path.stat().st_size < 50_000]
    work = {try_transcript: samples, try_tokenizer: tokenizer_samples(made), try_sound: sound_samples(made)}
    random, deadline = Random(), time.monotonic() + float(seconds)
    for seed in itertools.count(random.randrange(10**9)):
        if time.monotonic() > deadline:
            break
        attempt = random.choices(list(work), [7, 2, 1])[0]
        sample = random.choice(work[attempt])
        try:
            outcome = "opened" if trial(attempt, sample, seed, scratch) else "refused"
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a panic too
            outcome, frames = "failed", traceback.extract_tb(error.__traceback__)
            places = [f"{Path(each.filename).name}:{each.lineno}" for each in frames if ".venv" not in each.filename]
            failures[kind := f"{type(error).__name__} at {' '.join(places[-2:])}"] += 1
            if failures[kind] == 1:
                print(f"{kind}: {str(error)!a:.150}\n  {next(scratch.glob(f'*.{seed}'))}", flush=True)
        counts[attempt.__name__, outcome] += 1
    print(*sorted(counts.items()), *failures.most_common(), sep="\n")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
