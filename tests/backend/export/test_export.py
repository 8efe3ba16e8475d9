import csv
import io
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pympi
import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid

import inspector
from inspector import InspectorError, export_transcript, open_transcript
from inspector.backend.base import bundled
from tests.backend.formats.test_exchange import EAF, GRID, pympi_spans
from tests.support import close_to, public, read, spans, stand_in, texts, written

SUFFIXES = ["eaf", "TextGrid", "srt", "vtt", "ctm", "csv", "tsv", "txt", "json"]


def transcript_of(folder, *segments, tokenizer=None):
    """Each segment is a speaker, a start, an end and its words."""
    rows = [
        {
            "speaker": speaker,
            "start": start,
            "end": end,
            "text": " ".join(word[0] for word in words),
            "words": [{"word": text, "start": a, "end": b, "score": 0.5} for text, a, b in words],
        }
        for speaker, start, end, words in segments
    ]
    return open_transcript(written(folder, "source.json", {"segments": rows}), tokenizer)


def praat_tiers(path):
    """praatio refuses overlaps and intervals of no length."""
    grid = textgrid.openTextgrid(str(path), False, reportingMode="error")
    return {tier.name: [(entry.label, entry.start, entry.end) for entry in tier.entries] for tier in grid.tiers}


def elan_tiers(path):
    """Checked against ELAN's rules on the way."""
    eaf = pympi.Eaf(str(path), suppress_version_warning=True)
    tiers = {name: pympi_spans(eaf, name) for name in eaf.get_tier_names()}
    for name, items in tiers.items():
        assert all(start < end for _, start, end in items)
        assert all(before[2] <= after[1] for before, after in pairwise(items))
        if parent := eaf.get_parameters_for_tier(name).get("PARENT_REF"):
            assert all(any(a <= start and end <= b for _, a, b in tiers[parent]) for _, start, end in items)
    return tiers


both_tools = pytest.mark.parametrize(("suffix", "tiers_of"), [("TextGrid", praat_tiers), ("eaf", elan_tiers)])


@both_tools
def test_a_word_of_no_length_survives_and_the_repair_is_listed(tmp_path, suffix, tiers_of):
    repairs = export_transcript(
        transcript_of(tmp_path, (None, 0, 2, [("a", 0, 1), ("b", 1, 1), ("c", 1, 2)])), tmp_path / f"out.{suffix}"
    )
    assert tiers_of(tmp_path / f"out.{suffix}") == {
        "utterances": [("a b c", 0, 2)],
        "words": [("a", 0, 1), ("b", 1, 1.02), ("c", 1.02, 2)],
    }
    assert repairs[0] == "Word “b” had no length at 0:01.000, and is now 0:01.000–0:01.020."


@both_tools
def test_sound_times_do_not_move(tmp_path, suffix, tiers_of, whisper):
    transcript = open_transcript(bundled.DEMO)
    # One of the demo's segments starts after its own first word, so that segment alone must grow.
    assert export_transcript(transcript, tmp_path / f"out.{suffix}") == [
        "Segment “The rain has stopped.” did not hold its words at 0:43.860–0:45.020, and is now 0:43.640–0:45.020."
    ]
    assert tiers_of(tmp_path / f"out.{suffix}")["words"] == close_to(spans(transcript.to_dict()["words"]))
    pairs = zip(
        spans(read(tmp_path / f"out.{suffix}")["segments"]), spans(transcript.to_dict()["segments"]), strict=True
    )
    assert [now for now, was in pairs if now != was] == [("The rain has stopped.", 43.64, 45.02)]


@both_tools
def test_one_wild_time_moves_only_its_own_word(tmp_path, suffix, tiers_of):
    export_transcript(
        transcript_of(tmp_path, (None, 0, 4, [("a", 0, 1), ("b", 500, 501), ("c", 2, 3), ("d", 3, 4)])),
        tmp_path / f"out.{suffix}",
    )
    assert tiers_of(tmp_path / f"out.{suffix}")["words"] == [("a", 0, 1), ("b", 1, 1.02), ("c", 2, 3), ("d", 3, 4)]


@both_tools
def test_speech_that_overlaps_gets_a_tier_and_keeps_its_times(tmp_path, suffix, tiers_of):
    transcript = transcript_of(
        tmp_path, ("A", 0, 9, [("a", 0, 1), ("c", 8, 9)]), ("A", 4, 5, [("b", 4, 5)]), ("B", 0, 1, [("d", 0, 1)])
    )
    export_transcript(transcript, tmp_path / f"out.{suffix}")
    tiers = tiers_of(tmp_path / f"out.{suffix}")
    assert (tiers["A overlap 1 - words"], tiers["B - words"]) == ([("b", 4, 5)], [("d", 0, 1)])
    assert [each["speaker"] for each in read(tmp_path / f"out.{suffix}")["segments"]] == ["A", "B", "A"]


@both_tools
def test_optional_tiers_names_and_the_aligners_preset(tmp_path, suffix, tiers_of, whisper):
    transcript = open_transcript(bundled.DEMO)
    export_transcript(
        transcript, tmp_path / f"all.{suffix}", tokens=True, confidence=True, tier_names={"utterances": "tx"}
    )
    tiers = tiers_of(tmp_path / f"all.{suffix}")
    assert list(tiers) == ["tx", "words", "tokens", "confidence"]
    assert (tiers["tokens"][0], tiers["confidence"][0], len(tiers["tokens"])) == (
        ("␣This", 0, 0.68),
        ("0.87", 0, 0.68),
        97,
    )
    export_transcript(transcript_of(tmp_path, ("A", 0, 1, [("a", 0, 1)])), tmp_path / f"mfa.{suffix}", preset="mfa")
    assert tiers_of(tmp_path / f"mfa.{suffix}") == {"A": [("a", 0, 1)]}


def test_a_tiny_time_is_written_without_an_exponent(tmp_path):
    export_transcript(transcript_of(tmp_path, (None, 0.00002, 1, [("a", 0.00002, 1)])), tmp_path / "out.TextGrid")
    assert praat_tiers(tmp_path / "out.TextGrid")["words"] == [("a", 0.00002, 1)]


TIMES = st.none() | st.sampled_from([0, 1, 1.0004, 2]) | st.floats(-5, 40) | st.floats(-1e6, 1e6)
WORD_TEXTS = st.text("abɛ̃1=<>&\"'-{\\,;", min_size=1, max_size=4).map(lambda text: "w" + text)
SEGMENTS = st.lists(
    st.tuples(
        st.sampled_from([None, "A", 'B "2"']),
        TIMES,
        TIMES,
        st.lists(st.tuples(WORD_TEXTS, TIMES, TIMES), min_size=1, max_size=5),
    ),
    max_size=7,
)


@given(segments=SEGMENTS)
def test_any_times_export_to_files_that_read_back_with_every_word(segments):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        transcript = transcript_of(folder, *segments, tokenizer=stand_in("whisper"))
        words = Counter(word[0] for *_, each in segments for word in each)
        for name, level in [
            *((f"out.{suffix}", "segment") for suffix in SUFFIXES),
            ("words.csv", "word"),
            ("tokens.tsv", "token"),
        ]:
            export_transcript(transcript, folder / name, level=level, tokens=True, confidence=True)
            assert Counter(texts(read(folder / name)["words"])) == words, name
        for tiers in (praat_tiers(folder / "out.TextGrid"), elan_tiers(folder / "out.eaf")):
            assert sum(len(items) for name, items in tiers.items() if name.endswith("words")) == words.total()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_text_stays_text(tmp_path, suffix):
    words = ["=1+1", "<s>", '"x"', "a&b", "-->", "&amp;", "{\\an8}", "مرحبا", "بالعالم", "tʰa", "a\x01b"]
    path = tmp_path / f"out.{suffix}"
    repairs = export_transcript(
        transcript_of(tmp_path, (None, 0, 11, [(text, at, at + 1) for at, text in enumerate(words)])), path
    )
    *kept, control = texts(read(path)["words"])
    assert kept == words[:-1]
    assert control == "a\x01b" or (control == "a␁b" and "U+0001" in repairs[-1])
    if suffix == "csv":
        assert list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))[0]["text"].startswith("'=1+1")  # noqa: RUF015
        assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    elif suffix == "srt":
        assert "s>" in pysubs2.load(str(path))[0].plaintext


def test_our_json_reads_back_the_same(tmp_path, whisper):
    transcript = open_transcript(bundled.DEMO)
    export_transcript(transcript, tmp_path / "out.json")
    assert read(tmp_path / "out.json") == transcript.to_dict() | {"format": "token-inspector"}


def canonical(path):
    return ElementTree.canonicalize(from_file=path)


@pytest.mark.parametrize("name", ["japanese-english.eaf", "unaligned-slots.eaf"])
def test_eaf_to_eaf_keeps_everything(tmp_path, name):
    source = public(f"eaf/{name}")
    assert export_transcript(open_transcript(source), tmp_path / name) == []
    assert canonical(tmp_path / name) == canonical(source)


@pytest.mark.parametrize(
    "name", ["long-utf16-ipa-points", "mfa-words-phones", "newlines-in-labels", "short-crlf-points"]
)
def test_textgrid_to_textgrid_keeps_everything(tmp_path, name):
    source = open_transcript(public(f"textgrid/{name}.TextGrid"))
    assert export_transcript(source, tmp_path / "out.TextGrid") == []
    assert open_transcript(tmp_path / "out.TextGrid").document == source.document


def test_a_media_link_still_works_from_the_new_folder(tmp_path):
    written(tmp_path, "a.wav", b"")
    (tmp_path / "out").mkdir()
    export_transcript(open_transcript(written(tmp_path, "a.eaf", EAF)), tmp_path / "out" / "a.eaf")
    assert 'RELATIVE_MEDIA_URL="../a.wav"' in (tmp_path / "out" / "a.eaf").read_text("utf-8")


def test_between_the_formats_what_is_lost_is_listed(tmp_path):
    lost = export_transcript(open_transcript(written(tmp_path, "a.eaf", EAF)), tmp_path / "a.TextGrid")
    assert lost[-1] == "A TextGrid cannot hold which tier depends on which, media links and participants."
    assert list(praat_tiers(tmp_path / "a.TextGrid")) == ["tx", "wd", "mb"]
    lost = export_transcript(
        open_transcript(written(tmp_path, "b.TextGrid", GRID.replace("tone", "tx"))), tmp_path / "b.eaf"
    )
    assert elan_tiers(tmp_path / "b.eaf")["tx 2"] == [('say "H"', 1.25, 1.251)]
    assert ["points" in lost[0], "“tx” became “tx 2”" in lost[1]] == [True, True]


def test_a_textgrid_that_praat_would_misread_is_mended(tmp_path):
    faulty = written(tmp_path, "a.TextGrid", GRID.replace('2.5\n3\n""', '3\n3\n"um"'))
    assert "had no length" in export_transcript(open_transcript(faulty), tmp_path / "b.TextGrid")[0]
    assert spans(read(tmp_path / "b.TextGrid")["segments"])[1:] == [("um", 3, 3.02), ("12", 3.02, 4)]


def test_nothing_is_replaced_unasked_and_the_source_never(tmp_path):
    transcript = transcript_of(tmp_path, (None, 0, 1, [("a", 0, 1)]))
    before, other = transcript.path.read_bytes(), written(tmp_path, "mine.txt", "mine")
    with pytest.raises(InspectorError, match="never replaced"):
        export_transcript(transcript, tmp_path / "." / "source.json", overwrite=True)
    with pytest.raises(InspectorError, match="already exists"):
        export_transcript(transcript, other)
    assert (transcript.path.read_bytes(), other.read_text("utf-8")) == (before, "mine")
    export_transcript(transcript, other, overwrite=True)
    assert other.read_text("utf-8") == "a\n"


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    transcript, other = transcript_of(tmp_path, (None, 0, 1, [("a", 0, 1)])), written(tmp_path, "mine.txt", "mine")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InspectorError, match="no space left"):
        export_transcript(transcript, other, overwrite=True)
    assert (other.read_text("utf-8"), len(list(tmp_path.iterdir()))) == ("mine", 2)


def test_several_recordings_need_a_choice_where_there_is_one_clock(tmp_path):
    transcript = open_transcript(written(tmp_path, "a.ctm", "x 1 0 1 a\ny 1 0 1 b\n"))
    with pytest.raises(InspectorError, match="several recordings"):
        export_transcript(transcript, tmp_path / "a.eaf")
    export_transcript(transcript, tmp_path / "a.eaf", recording="y")
    assert elan_tiers(tmp_path / "a.eaf")["words"] == [("b", 0, 1)]


def test_a_pasted_line_break_that_xml_cannot_hold_still_parts_its_words(tmp_path):
    source = written(tmp_path, "a.srt", "1\n00:00:01,000 --> 00:00:02,000\nx\n")
    with inspector.open_review(source) as review:
        review.set_text(0, "one\vtwo")
        repairs = review.export(tmp_path / "a.eaf")
    assert inspector.open_transcript(tmp_path / "a.eaf").words.texts() == ["one", "two"]
    assert "This format cannot hold U+000B, which became a space." in repairs
