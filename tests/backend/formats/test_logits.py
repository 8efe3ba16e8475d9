"""CTC logits, however they were saved, and frames with a vocabulary of subwords."""

import json
import os

import numpy as np
import pytest
import soundfile

import inspector
from inspector import InspectorError, load_tokenizer
from inspector.backend.display.transcript_summary import without_findings
from inspector.backend.formats.engines.ctc_logits import open_logits
from tests.logits import JFK, PIECES, jfk_in, letters_tokenizer, posteriors
from tests.support import read, stand_in, texts, written

LOGITS = np.load(JFK).astype(np.float32)[0, :200]
POSTERIORS = np.exp(LOGITS) / np.exp(LOGITS).sum(axis=1, keepdims=True)


@pytest.fixture(scope="module")
def letters(tmp_path_factory):
    return load_tokenizer(letters_tokenizer(tmp_path_factory.mktemp("tokenizer")))


def saved(folder, array):
    np.save(folder / "a.npy", array)
    return folder / "a.npy"


def archived(folder, save=np.savez, **arrays):
    save(folder / "a.npz", **arrays)
    return folder / "a.npz"


def scored(got):
    return [(each["piece"], each["start"], round(each["confidence"], 3)) for each in got["tokens"]]


def test_a_token_has_the_probability_of_its_surest_frame_and_a_word_their_product(tmp_path, letters):
    frames = posteriors(
        "_", {"N": 0.5, "_": 0.4, "M": 0.1}, {"N": 0.8, "M": 0.15, "_": 0.05}, {"O": 0.6, "A": 0.4}, "|"
    )
    got = read(saved(tmp_path, frames), letters)
    assert scored(got) == [("N", 0.02, 0.8), ("O", 0.06, 0.6), ("|", 0.08, 1)]
    others = [(each["piece"], round(each["probability"], 3)) for each in got["tokens"][0]["alternatives"]]
    assert others == [("M", 0.15), ("<pad>", 0.05)]
    assert [(word["text"], word["confidence"]) for word in got["words"]] == [("NO", pytest.approx(0.48))]


FORMS = {
    "transposed": lambda folder: saved(folder, LOGITS.T.copy()),
    "Fortran order": lambda folder: saved(folder, np.asfortranarray(LOGITS)),
    "batch first": lambda folder: saved(folder, LOGITS[None]),
    "time first": lambda folder: saved(folder, LOGITS[:, None]),
    "time last": lambda folder: saved(folder, LOGITS.T[None]),
    "big-endian": lambda folder: saved(folder, LOGITS.astype(">f8")),
    "posteriors": lambda folder: saved(folder, POSTERIORS),
    "costs": lambda folder: saved(folder, -np.log(POSTERIORS)),
    "infinite costs": lambda folder: saved(folder, np.where(POSTERIORS < 1e-9, np.inf, -np.log(POSTERIORS))),
    "base 10": lambda folder: saved(folder, np.log10(POSTERIORS.astype(float))),
    "costs in bits": lambda folder: saved(folder, -np.log2(POSTERIORS.astype(float))[None]),
    "padded with -100": lambda folder: saved(folder, np.pad(LOGITS, ((0, 50), (0, 0)), constant_values=-100)),
    "npz": lambda folder: archived(folder, audio=np.ones((3, 9)), log_probs=np.log(POSTERIORS)),
    "compressed": lambda folder: archived(folder, np.savez_compressed, x=LOGITS, rate=16000),
    "JSON": lambda folder: written(folder, "a.json", LOGITS.tolist()),
    "JSON member": lambda folder: written(folder, "a.json", {"emissions": [LOGITS.T.tolist()]}),
    "JSON with -Infinity": lambda folder: written(
        folder, "a.json", json.dumps({"logits": np.where(POSTERIORS < 1e-9, -np.inf, LOGITS).tolist()})
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_gives_the_same_tokens(tmp_path, letters, form):
    expected = scored(read(saved(tmp_path, LOGITS), letters))
    got = read(FORMS[form](tmp_path), letters)
    assert (scored(got), got["warnings"]) == (expected, [])


INT8 = np.rint(LOGITS / np.abs(LOGITS).max() * 127).astype(np.int8)
QUANTISED = {
    "int8": lambda folder: saved(folder, INT8),
    "uint8": lambda folder: saved(folder, (INT8.astype(int) + 128).astype(np.uint8)),
    "int16 in a batch": lambda folder: saved(folder, INT8[None].astype(np.int16) * 250),
    "transposed": lambda folder: archived(folder, logits=INT8.T, scale=0.2),
    "as floats": lambda folder: saved(folder, INT8 + np.float32(128)),
    "JSON": lambda folder: written(folder, "a.json", INT8.tolist()),
}


@pytest.mark.parametrize("form", QUANTISED)
def test_quantised_logits_give_text_and_times_and_no_made_up_probabilities(tmp_path, letters, form):
    expected = read(saved(tmp_path, LOGITS), letters)
    transcript = inspector.open_transcript(QUANTISED[form](tmp_path), letters)
    got = transcript.to_dict()
    assert got["words"] == [word | {"confidence": None} for word in expected["words"]]
    assert not any(token["confidence"] or "alternatives" in token for token in got["tokens"])
    assert transcript.logits is None
    assert "holds quantised logits" in got["warnings"][0]


@pytest.mark.parametrize("scores", [-LOGITS, -INT8, np.where(np.isin(range(32), [1, 2, 3]), -np.inf, -LOGITS)])
def test_negated_logits_that_do_not_add_up_are_refused_by_name(tmp_path, letters, scores):
    with pytest.raises(InspectorError, match="seem to be negated"):
        read(saved(tmp_path, scores), letters)


def test_fairseqs_unused_padding_is_no_sign_of_negated_logits(tmp_path, letters):
    logits = LOGITS.copy()
    folder = letters_tokenizer(tmp_path)
    (folder / "vocab.json").write_text(json.dumps({each: id for id, each in enumerate(["<s>", "<pad>", *PIECES[2:]])}))
    logits[:, 1] -= 20  # and its blank is <s>
    assert texts(read(saved(tmp_path, logits), folder)["words"]) == texts(
        read(saved(tmp_path, LOGITS), letters)["words"]
    )


def test_a_batch_of_ids_as_long_as_the_vocabulary_is_still_ids(tmp_path, letters):
    rows = np.stack([posteriors(*word.ljust(32, "_")).argmax(axis=1) for word in ("N_O", "O_N")])
    assert texts(read(saved(tmp_path, rows), letters)["segments"]) == ["NO", "ON"]


def test_blocks_do_not_cut_tokens(tmp_path, letters, monkeypatch):
    expected = read(JFK, letters)
    monkeypatch.setattr("inspector.backend.ctc.frames._BLOCK", 32 * 27)
    assert read(JFK, letters) == expected


def test_a_batch_or_an_archive_is_several_recordings(tmp_path, letters):
    no, on = posteriors(*"_NO_"), posteriors(*"O_N_")

    def said(path):
        return [(each["recording"], each["text"]) for each in read(path, letters)["segments"]]

    assert said(saved(tmp_path, np.stack([no, on]))) == [("1", "NO"), ("2", "ON")]
    assert said(saved(tmp_path, np.stack([no, on], axis=1))) == [("1", "NO"), ("2", "ON")]
    assert said(archived(tmp_path, day1=no, day2=on[:3])) == [("day1", "NO"), ("day2", "ON")]
    assert said(written(tmp_path, "a.json", [no.tolist(), on[:3].tolist()])) == [("1", "NO"), ("2", "ON")]


@pytest.mark.parametrize("filling", [-30, 0])
def test_a_padded_output_layer_is_named_and_changes_nothing(tmp_path, letters, filling):
    padded = np.pad(np.log(POSTERIORS), ((0, 0), (0, 32)), constant_values=filling)
    got = inspector.open_transcript(saved(tmp_path, padded), letters)
    assert "has 64 scores for each frame, and letters has 32 pieces. The other columns" in got.warnings[0]
    assert not got.choice.problem
    assert scored(got.to_dict()) == scored(read(saved(tmp_path, LOGITS), letters))


@pytest.mark.parametrize("columns", [list(range(29)), [0, 1, *range(1, 32)], [*range(5), *[1] * 20, *range(5, 32)]])
def test_another_models_width_is_named_as_a_wrong_tokenizer(tmp_path, letters, columns):
    got = inspector.open_transcript(saved(tmp_path, LOGITS[:, columns]), letters)
    assert f"has {len(columns)} scores for each frame, and letters has 32 pieces. They do not fit" in got.choice.problem


@pytest.mark.parametrize("as_logits", [False, True])
@pytest.mark.parametrize("blank", ["after the last piece", "pad"])
def test_frames_of_subwords_are_collapsed(tmp_path, blank, as_logits):
    tokenizer = load_tokenizer(stand_in("speech2text"))
    size = tokenizer.total_size
    blank_id = tokenizer.special_ids["pad"] if blank == "pad" else size
    ids = tokenizer.encode("the the cat").ids
    frames = np.array([frame for id in ids for frame in (blank_id, id, id)])
    logits = np.full((len(frames), max(size, blank_id + 1)), -20, np.float32)
    logits[np.arange(len(frames)), frames] = 0
    path = saved(tmp_path, logits if as_logits else frames)
    got = read(path, tokenizer)
    assert (texts(got["words"]), [token["id"] for token in got["tokens"]]) == (["the", "the", "cat"], ids)
    assert ["40 ms" in each for each in got["warnings"]] == [True]

    soundfile.write(tmp_path / "a.wav", np.zeros(len(frames) * 1280), 16000)
    got = read(path, tokenizer)
    assert (got["tokens"][0]["start"], got["tokens"][0]["end"], got["warnings"]) == (0.08, 0.24, [])


def test_whispers_tokenizer_is_refused_for_a_ctc_models_logits():
    with pytest.raises(InspectorError, match=r"has 32 scores for each frame, and .* pieces\. They do not fit"):
        read(JFK, stand_in("whisper"))


def test_a_named_blank_makes_frames_only_where_it_stands_between_pieces(tmp_path):
    table = written(tmp_path, "tokens.txt", "<blk> 0\n<unk> 1\n▁ha 2\nha 3\n")
    assert texts(read(written(tmp_path, "a.json", [0, 2, 2, 0, 3, 3, 0, 3]), table)["words"]) == ["hahaha"]
    got = read(written(tmp_path, "a.json", [0, 0, 2, 2, 3]), table)
    assert (texts(got["words"]), got["words"][0]["timing"]) == (["ha", "haha"], "none")


def test_frames_that_overflowed_are_counted(tmp_path, letters):
    logits = LOGITS.copy()
    logits[30:90] = np.nan
    assert read(saved(tmp_path, logits), letters)["warnings"] == [
        "The scores of 60 frames are NaN, so any speech there is missing."
    ]


def test_damaged_and_pickled_archives_are_refused(tmp_path, letters):
    with pytest.raises(InspectorError, match="pickled"):
        read(archived(tmp_path, logits=np.array([{"a": 1}], object)), letters)
    path = archived(tmp_path, logits=LOGITS)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InspectorError, match=r"damaged \.npz"):
        read(path, letters)
    with pytest.raises(InspectorError, match=r"at \[1\], expected 2 numbers"):
        read(written(tmp_path, "a.json", [[0.5, 0.5], [0.5]]), letters)


def test_logits_feed_the_findings_and_the_plan(tmp_path, letters):
    before, after = "WE|WENT|DOWN|TO|THE|RIVER|EARLY|WITH|AN|OLD|", "|AND|SOME|BREAD|BUT|NOBODY|CAME|FOR|US|THAT|DAY"
    doubtful = [{letter: 0.4, "Q": 0.3, "X": 0.3} for letter in "MAP"]
    frames = posteriors(*[each for frame in (*before, *doubtful, *after) for each in (frame, "_", "_")])
    transcript = inspector.open_transcript(saved(tmp_path, frames), letters)
    [word] = [word for word in transcript.to_dict()["words"] if word["text"] == "MAP"]
    unsure = [(each.start, each.end) for each in inspector.check_transcript(transcript) if each.kind == "unsure"]
    assert unsure == [(word["start"], word["end"])]
    first = inspector.listening_plan(transcript)[0]
    assert first.start <= word["start"] < word["end"] <= first.end


def test_retyping_says_when_the_logits_are_gone(tmp_path, letters):
    source = saved(tmp_path, posteriors(*"_N___O_"))
    with inspector.open_review(source, tokenizer=letters) as review:
        source.unlink()
        review.set_text(0, "A B")
        [warning] = review.warnings
    assert "a.npy, which cannot be found" in warning
    assert "timed without the logits" in warning


def test_an_empty_list_of_findings_names_the_unsure_words(tmp_path, letters):
    doubtful = posteriors(*"_NO|", {"O": 0.4, "A": 0.3, "E": 0.3}, "_")
    assert "unsure of 1 word," in without_findings(inspector.open_transcript(saved(tmp_path, doubtful), letters))
    sure = inspector.open_transcript(saved(tmp_path, posteriors(*"_NO|O_")), letters)
    assert without_findings(sure).startswith("Nothing to look at.")


def test_a_review_file_finds_the_logits_while_its_source_is_unchanged(tmp_path, letters):
    source = jfk_in(tmp_path)
    with inspector.open_review(source, tokenizer=letters) as review:
        review.mark(0, "checked")

    def logits():
        return open_logits(inspector.open_transcript(tmp_path / "jfk.review.json").logits)

    os.utime(source, (0, 0))
    frames = logits().frames_between(1_000_000, 1_100_000)
    assert np.exp(logits().log_probabilities(frames)) == pytest.approx(POSTERIORS[50:55], abs=1e-5)
    np.save(source, LOGITS)
    with pytest.raises(InspectorError, match=r"jfk\.npy has changed"):
        logits()
    source.unlink()
    with pytest.raises(InspectorError, match=r"jfk\.npy, which cannot be found"):
        logits()
