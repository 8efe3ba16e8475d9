import csv
import errno
import json
import multiprocessing
import os
import shutil

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

import inspector
from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.new_folder import new_folder, remove_abandoned
from inspector.backend.corpus.dataset.build import write_dataset
from inspector.backend.corpus.dataset.model import Clip, Reason
from inspector.backend.corpus.dataset.options import DatasetOptions
from inspector.backend.corpus.dataset.sources import sources_at
from inspector.backend.corpus.dataset.splitting import split
from inspector.backend.storage.open_review import OpenRequest
from tests.support import written


def record(path, *pitches, seconds=12, rate=22_050):
    """In each channel a tone that rises by 100 Hz every second, so that a clip tells where it was cut."""
    time = np.arange(seconds * rate) / rate
    channels = [0.3 * np.sin(2 * np.pi * (pitch + 100 * np.floor(time)) * time) for pitch in pitches]
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.stack(channels, axis=1), rate)


def pitch_of(path):
    samples, rate = soundfile.read(path)
    assert (rate, samples.ndim) == (16_000, 1)
    return round(np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples))


def talk(folder, name, *segments):
    """Each segment is a start, an end, a text and a speaker."""
    rows = [dict(zip(("start", "end", "text", "speaker"), each, strict=False)) for each in segments]
    return written(folder, f"{name}.json", {"segments": rows})


def check_all(path):
    with inspector.open_review(path) as review:
        for row in range(len(review.transcript.segments)):
            review.mark(row, "checked")
    return path


def make(path, out, **options):
    return write_dataset(sources_at([OpenRequest(path)]), out, DatasetOptions(**options))


def rows_of(folder):
    with (folder / "metadata.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def heard(folder):
    return [(row["transcription"], pitch_of(folder / row["file_name"])) for row in rows_of(folder)]


def reasons(report):
    return {each.excerpt.text: each.reason for each in report.left_out}


def test_checked_segments_become_clips_with_their_text_unescaped(tmp_path, in_process):
    source = talk(tmp_path / "in", "talk", (1, 2, "one"), (3, 4, "two"), (5, 6, "three"), (7, 8, "four"))
    record(source.with_suffix(".flac"), 200)
    text = '=ŋɔ́, "ɓé" مرحبا'
    with inspector.open_review(source) as review:
        review.set_text(0, text)
        review.mark(0, "checked")
        review.mark(1, "doubtful")
        review.mark(3, "checked")
    out = tmp_path / "new" / "out"
    said = in_process("dataset", source, "-o", out, "--json")
    assert heard(out / "train") == [(text, 300), ("four", 900)]
    nemo = (out / "nemo_train.jsonl").read_text("utf-8")
    assert "=ŋɔ́" in nemo
    assert json.loads(nemo.splitlines()[0]) == {"audio_filepath": "train/000001-talk.wav", "duration": 1, "text": text}
    assert json.loads(said.out)["left_out"] == {
        "unchecked": {"segments": 1, "seconds": 1},
        "doubtful": {"segments": 1, "seconds": 1},
    }
    assert "no validation or test split: the clips are of only 1 recording" in said.err
    assert "talk.json, segment 2, 0:03.00–0:04.00, marked as doubtful: two" in (out / "dataset-report.txt").read_text(
        "utf-8"
    )
    assert os.listdir(out.parent) == ["out"]  # noqa: PTH208
    assert "less than 100%" in in_process("dataset", source, "-o", out, "--test", "95", status=2).err


def test_each_unfit_segment_is_left_out_with_its_reason(tmp_path):
    source = talk(
        tmp_path,
        "talk",
        (0, 0.05, "short", "Ana"),
        (1, 5, "long", "Ana"),
        (5, 7, "first", "Ana"),
        (6, 8, "second", "Ben"),
        (7.9, 9, "touching", "Ana"),
        (9, 10, "…", "Ana"),
        (10, 11, "a\ufffd", "Ana"),
        (11, 12.2, "trimmed", "Ana"),
        (12.2, 14, "beyond", "Ana"),
    )
    record(tmp_path / "talk.wav", 200)
    report = make(source, tmp_path / "out", unchecked=True, max_seconds=3)
    assert reasons(report) == {
        "short": Reason.TOO_SHORT,
        "long": Reason.TOO_LONG,
        "first": Reason.OVERLAP,
        "second": Reason.OVERLAP,
        "…": Reason.NO_TEXT,
        "a\ufffd": Reason.BROKEN_TEXT,
        "beyond": Reason.OUTSIDE,
    }
    assert [(row["transcription"], row["duration"]) for row in rows_of(tmp_path / "out/train")] == [
        ("touching", "1.1"),
        ("trimmed", "1.0"),
    ]
    assert "first" not in reasons(make(source, tmp_path / "more", unchecked=True, overlaps=True))


def test_speakers_are_cut_from_their_own_channels(tmp_path, in_process):
    source = check_all(talk(tmp_path, "talk", (1, 2, "left", "Ana"), (1, 2, "right", "Ben")))
    record(tmp_path / "talk.wav", 200, 2000)
    in_process("dataset", source, "-o", tmp_path / "out", "--channel", "Ana=1", "--channel", "Ben=2")
    assert heard(tmp_path / "out/train") == [("left", 300), ("right", 2100)]
    with pytest.raises(InspectorError, match="overlapping other speech: 2 segments"):
        make(source, tmp_path / "mixed")
    with pytest.raises(InspectorError, match="lacks the chosen channel"):
        make(source, tmp_path / "third", channel=3, overlaps=True)
    samples, rate = soundfile.read(tmp_path / "talk.wav")
    soundfile.write(tmp_path / "talk.wav", samples[:, :1] * [1, -1], rate)
    with pytest.raises(InspectorError, match="cancel out"):
        make(source, tmp_path / "inverted", overlaps=True)


def test_an_eafs_media_offset_is_applied(tmp_path):
    record(tmp_path / "eaf/side.wav", 200)
    source = tmp_path / "eaf/talk.eaf"
    inspector.export_transcript(inspector.open_transcript(talk(tmp_path, "talk", (1, 2, "one"))), source)
    media = '<MEDIA_DESCRIPTOR MEDIA_URL="file:///side.wav" MIME_TYPE="audio/x-wav" TIME_ORIGIN="3000"/><PROPERTY'
    source.write_text(source.read_text("utf-8").replace("<PROPERTY", media, 1), "utf-8")
    make(source, tmp_path / "out", unchecked=True)
    assert heard(tmp_path / "out/train") == [("one", 600)]


def test_a_file_with_several_recordings_is_cut_from_each(tmp_path):
    source = written(tmp_path, "all.stm", "a 1 Ana 1.0 2.0 one\nb 1 Ben 1.0 2.0 two\nc 1 Cy 1.0 2.0 three\n")
    record(tmp_path / "a.wav", 200)
    record(tmp_path / "b.wav", 1200)
    report = make(source, tmp_path / "out", unchecked=True)
    assert heard(tmp_path / "out/train") + heard(tmp_path / "out/test") == [("one", 300), ("two", 1300)]
    assert reasons(report) == {"three": Reason.NO_RECORDING}


def test_a_corpus_gives_each_stretch_once_and_a_bad_file_stops_only_itself(tmp_path, in_process):
    corpus = tmp_path / "corpus"
    check_all(talk(corpus, "talk", (1, 2, "nan", "0")))
    record(corpus / "talk.wav", 200)
    check_all(talk(corpus / "z backup", "copy", (1, 2, "again"), (3, 4, "more")))
    shutil.copy(corpus / "talk.wav", corpus / "z backup/copy.wav")
    written(corpus, "broken.json", "{")
    said = in_process("dataset", corpus, "-o", corpus / "out", status=1)
    assert [(row["transcription"], row["speaker"], row["recording"]) for row in rows_of(corpus / "out/train")] == [
        ("nan", "speaker 0", "talk.wav"),
        ("more", "unknown", "talk.wav"),
    ]
    assert "already taken from another transcript: 1 segment" in said.out
    assert all(each in said.err for each in ("broken.json", "does not read “nan” as text", "inside the corpus"))
    again = make(corpus, tmp_path / "again", metadata="jsonl")
    assert (len(again.errors), list(again.left_out_totals)) == (1, [Reason.DUPLICATE])
    assert '"transcription":"nan"' in (tmp_path / "again/train/metadata.jsonl").read_text("utf-8")


def test_other_corrections_are_named_and_conflicts_left_out(tmp_path):
    segments = (1, 2, "one two"), (3, 4, "three")
    for name in ("mine", "theirs"):
        with inspector.open_review(check_all(talk(tmp_path / name, "talk", *segments))) as review:
            review.set_text(0, f"one {name}")
    source = tmp_path / "mine/talk.json"
    record(source.with_suffix(".wav"), 200)
    copy = shutil.copy(tmp_path / "theirs/talk.review.json", tmp_path / "mine/talk.review (conflicted copy).json")
    assert any("has other corrections" in each for each in make(source, tmp_path / "before").warnings)
    copy.unlink()
    with inspector.open_review(source) as review:
        review.merge(tmp_path / "theirs/talk.review.json")
    assert reasons(make(source, tmp_path / "after")) == {"one mine": Reason.CONFLICT}


def test_nothing_is_replaced_and_a_failure_leaves_nothing(tmp_path):
    source = talk(tmp_path / "in", "talk", (1, 2, "one"))
    record(source.with_suffix(".wav"), 200)
    place = tmp_path / "place"
    own = written(place, "own.txt", "mine")
    for taken in (place, own):
        with pytest.raises(InspectorError, match="never replaced"):
            make(source, taken, unchecked=True)
    with pytest.raises(InspectorError, match="No segment is marked as checked"):
        make(source, place / "out")

    def full_disk(activity, fraction):
        if "manifests" in activity:
            raise OSError(28, "No space left on device")

    with progress.listening(full_disk), pytest.raises(InspectorError, match="out cannot be written: no space"):
        make(source, place / "out", unchecked=True)
    assert (list(place.iterdir()), own.read_text("utf-8")) == ([own], "mine")
    (place / "empty").mkdir()
    make(source, place / "empty", unchecked=True)
    assert heard(place / "empty/train") == [("one", 300)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the killed process is a fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_crash_leaves_a_hidden_draft_that_the_next_run_removes(tmp_path):
    def crash():
        with new_folder(tmp_path / "out") as draft:
            (draft / "clip.wav").touch()
            os._exit(9)

    process = multiprocessing.get_context("fork").Process(target=crash)
    process.start()
    process.join()
    assert [each.name[0] for each in tmp_path.iterdir()] == ["."]
    with new_folder(tmp_path / "out") as draft:
        remove_abandoned(tmp_path / "another")
        assert list(tmp_path.iterdir()) == [draft.parent]
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]


def clips_of(*voices):
    return [
        Clip(f"{at:03}", "", speaker, recording, 0, seconds) for at, (speaker, recording, seconds) in enumerate(voices)
    ]


VOICES = st.tuples(st.sampled_from(["Ana", "Ben", "Cy", "Di", "Ed"]), st.sampled_from("abcdefg"), st.integers(1, 30))


@given(st.lists(VOICES, min_size=1, max_size=12), st.sampled_from(["both", "speaker", "recording"]))
def test_splits_lose_no_clip_and_keep_apart_what_they_promise(voices, rule):
    clips = clips_of(*voices)
    splits, warnings = split(clips, DatasetOptions(rule))
    assert sorted(clip for own in splits.values() for clip in own) == clips
    assert "train" in splits
    assert (len(splits) < 3) == any(each.startswith("There is no") for each in warnings)
    for kind in ("speaker", "recording"):
        found = [each for own in splits.values() for each in {getattr(clip, kind) for clip in own}]
        is_shared = len(found) > len(set(found))
        assert not (is_shared and rule in ("both", kind))
        assert is_shared == any(f"These {kind}s" in each for each in warnings)


def test_splits_get_their_shares_and_know_a_name_from_a_number():
    splits, warnings = split(clips_of(*(("SPEAKER_00", str(number), 5) for number in range(20))), DatasetOptions())
    assert {name: len(own) for name, own in splits.items()} == {"train": 16, "validation": 2, "test": 2}
    assert "One person may be in two splits" in warnings[0]
    splits, warnings = split(clips_of(("Ana", "a", 5), ("ANA", "b", 5)), DatasetOptions())
    assert list(splits) == ["train"]
    assert warnings[0].endswith("Splitting by recording alone would give more.")


def test_a_new_folder_is_made_on_a_drive_that_refuses_locks(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl", reason="Windows locks in another way"), "flock", refuse)
    with new_folder(tmp_path / "out") as draft:
        written(draft, "a.txt", "a")
    assert (tmp_path / "out" / "a.txt").read_text() == "a"
