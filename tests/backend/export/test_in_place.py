"""Corrections, notes and marks that are written back into the tiers of their source."""

import json
import tempfile
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

import msgspec
import pympi
import pytest
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid

from inspector import InspectorError, export_transcript, open_transcript
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.document import Document
from inspector.backend.corrections.edits import boundaries, marks, structure
from inspector.backend.corrections.edits.text import retype
from inspector.backend.corrections.entries import Change, Corrections
from inspector.backend.storage.review_file.original_columns import decode_original, encode_original
from inspector.backend.transcript.selection import SEGMENTS, Selection
from inspector.backend.transcript.tiers import SECOND
from tests.backend.export.test_export import elan_tiers, praat_tiers, transcript_of
from tests.support import read, stand_in, texts, written

both_formats = pytest.mark.parametrize("suffix", ["eaf", "TextGrid"])
_numbers = count()


def edited(transcript, *edits):
    """Each edit is a function and its arguments."""
    document = Document(Corrected.untouched(transcript), Corrections())
    for function, *arguments in edits:
        document.edit("step", lambda found: function(found, *arguments))  # noqa: B023
    return document.transcript


def exported(transcript, suffix, **options):
    """The export opened again, and its messages. Other libraries check it against ELAN's and Praat's rules."""
    path = transcript.path.with_name(f"out{next(_numbers)}.{suffix}")
    messages = export_transcript(transcript, path, **options)
    if suffix == "eaf":
        elan_tiers(path)
        ids = [each.get("ANNOTATION_ID") for each in ElementTree.parse(path).iterfind("TIER/ANNOTATION/*")]
        assert len(set(ids)) == len(ids)
    elif suffix == "TextGrid":
        praat_tiers(path)
    return open_transcript(path), messages


def lines(transcript):
    rows = range(len(transcript.segments))
    return [(transcript.segments.text(row), transcript.status(row), transcript.notes(row)) for row in rows]


def names(transcript):
    return [tier.name for tier in transcript.tiers]


def tier_texts(transcript):
    return {tier.name: tier.texts() for tier in transcript.tiers}


def as_version_1(transcript):
    stored = json.loads(encode_original(transcript))
    del stored["remarks"], stored["note_tiers"]
    for tier in stored["tiers"]:
        del tier["parent"], tier["relation"]
    return decode_original(msgspec.Raw(json.dumps(stored).encode()), transcript.path)


def move_end(transcript, row, seconds):
    time = int(transcript.segments.end[row]) + round(seconds * SECOND)
    return boundaries.move_edge(transcript, Selection.of(SEGMENTS, row), "end", time)


def reviewed(folder):
    transcript = transcript_of(
        folder,
        ("Ana", 1, 4, [("one", 1, 2), ("two", 2, 3), ("three", 3, 4)]),
        ("Ben", 5, 7, [("four", 5, 6), ("five", 6, 7)]),
        ("Ana", 8, 10, [("six", 8, 9), ("seven", 9, 10)]),
        tokenizer=stand_in("whisper"),
    )
    return edited(
        transcript,
        (marks.add_tier, "ft"),
        (marks.set_note, 0, "ft", '=ŋá, "b"'),
        (marks.set_note, 2, "ft", "سبعة"),
        (marks.set_status, [0], "checked"),
        (marks.set_status, [1], "doubtful"),
    )


REVIEWED = [
    ("one two three", "checked", {"ft": '=ŋá, "b"'}),
    ("four five", "doubtful", {}),
    ("six seven", None, {"ft": "سبعة"}),
]


def toolbox_eaf(folder, with_words=False):
    """Sentence ids with the speech and a translation under them, and a comment under the translation."""
    eaf = pympi.Eaf()
    eaf.remove_tier("default")
    eaf.add_linguistic_type("one", "Symbolic_Association", False)
    eaf.add_linguistic_type("parts", "Included_In")
    eaf.add_tier("ref@A", part="Ana")
    for name, parent in [("tx@A", "ref@A"), ("ft@A", "ref@A"), ("nt@A", "ft@A")]:
        eaf.add_tier(name, "one", parent, part="Ana")
    for number, (start, text) in enumerate([(1000, "ɓa ɗe"), (4000, "ŋo ku")]):
        eaf.add_annotation("ref@A", start, start + 2000, f"s{number}")
        eaf.add_ref_annotation("tx@A", "ref@A", start + 1, text)
    eaf.add_ref_annotation("ft@A", "ref@A", 1001, "it rains")
    eaf.annotations["n1"] = "nt@A"
    eaf.tiers["nt@A"][1]["n1"] = (next(iter(eaf.tiers["ft@A"][1])), "unsure", None, None)
    if with_words:
        eaf.add_tier("wd@A", "parts", "ref@A", part="Ana")
        eaf.add_annotation("wd@A", 1000, 3000, "ɓa")
    eaf.to_file(str(folder / "story.eaf"))
    return open_transcript(folder / "story.eaf", tier="tx@A")


def praat_grid(folder, **tiers):
    grid = textgrid.Textgrid()
    for name, items in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, items, 0, 12))
    grid.save(str(folder / "story.TextGrid"), "long_textgrid", includeBlankSpaces=True)
    return folder / "story.TextGrid"


def test_an_edited_note_goes_into_the_sources_own_annotation(tmp_path):
    story = toolbox_eaf(tmp_path)
    changed = edited(story, (marks.set_note, 0, "ft", "it pours"), (marks.set_note, 1, "nt", "new"), (retype, 1, "ŋo"))
    again, messages = exported(changed, "eaf")
    assert tier_texts(again) == {
        "ref@A": ["s0", "s1"],
        "tx@A": ["ɓa ɗe", "ŋo"],
        "ft@A": ["it pours", ""],
        "nt@A": ["unsure", "new"],
    }
    assert set(pympi.Eaf(story.path).annotations.items()) < set(pympi.Eaf(again.path).annotations.items())
    assert messages == ["3 annotations corrected in “tx@A”, “ft@A” and “nt@A”. Nothing was changed in “ref@A”."]


def test_a_mark_adds_one_tier_in_the_files_manner_once(tmp_path):
    first, messages = exported(edited(toolbox_eaf(tmp_path), (marks.set_status, [1], "checked")), "eaf")
    assert messages == ["1 tier added: “status@A”."]
    second, _ = exported(edited(open_transcript(first.path, tier="tx@A"), (marks.set_status, [0], "doubtful")), "eaf")
    assert tier_texts(second) == tier_texts(first) | {"status@A": ["doubtful", "checked"]}


def test_a_mark_never_becomes_a_textgrids_first_tier(tmp_path):
    story = open_transcript(praat_grid(tmp_path, tx=[(1, 2, "a b"), (5, 6, "c")]))
    again, _ = exported(edited(story, (marks.set_status, [1], "checked")), "TextGrid")
    assert lines(again) == [("a b", None, {}), ("c", "checked", {})]


@pytest.mark.parametrize(
    ("suffix", "level"),
    [*((each, "segment") for each in ("eaf", "TextGrid", "json", "csv", "tsv")), ("csv", "word"), ("tsv", "token")],
)
def test_our_exports_reopen_with_their_notes_and_marks(tmp_path, suffix, level):
    again, _ = exported(reviewed(tmp_path), suffix, level=level)
    assert lines(again) == REVIEWED
    assert again.source_note_tiers == ("ft",)
    assert again.warnings == []


def test_a_tables_tier_keeps_its_name_and_a_note_stays_with_its_segment(tmp_path):
    table = 'Start_s,End_s,Text,STATUS,"tier: Free, ""É"""\n0,1,<sil>,checked,no\n1,2,a,,yes\n2,3,b,done,\n'
    found = open_transcript(written(tmp_path, "a.csv", table))
    assert lines(found) == [("a", None, {'Free, "É"': "yes"}), ("b", None, {})]
    assert "“done”" in found.warnings[0]


@both_formats
@pytest.mark.parametrize(
    "edit",
    [
        lambda transcript, turn: Change(),
        lambda transcript, turn: marks.set_status(transcript, [turn], [None, "checked", "doubtful"][turn]),
        lambda transcript, turn: marks.set_note(transcript, turn, "ft", f"note {turn}"),
        lambda transcript, turn: retype(transcript, turn, "other words here"),
        lambda transcript, turn: structure.split_segment(transcript, 2 * turn, 4),
        lambda transcript, turn: move_end(transcript, turn, 0.25),
    ],
    ids=["unedited", "marked", "noted", "retyped", "split", "retimed"],
)
def test_exporting_our_own_export_three_times_over_keeps_its_tiers(tmp_path, suffix, edit):
    first, _ = exported(reviewed(tmp_path), suffix, tokens=True, confidence=True)
    again = first
    for turn in range(3):
        changed = edited(again, (edit, turn))
        again, messages = exported(changed, suffix)
        assert names(again) == names(first)
        assert lines(again) == lines(changed)
        assert again.segments.spans() == changed.segments.spans()
        assert [" corrected in " in each for each in messages] == ([True] if changed.is_touched else [])


@both_formats
def test_a_renamed_speaker_takes_their_tiers_along(tmp_path, suffix):
    first, _ = exported(reviewed(tmp_path), suffix)
    again, _ = exported(edited(first, (marks.rename_speaker, "Ana", "Ama")), suffix)
    assert names(again) == [name.replace("Ana", "Ama") for name in names(first)]
    assert again.speakers == ("Ama", "Ben")
    assert lines(again) == REVIEWED


def glossed(folder):
    """Our export, to which a linguist has added a gloss of the word "three" in ELAN."""
    first, _ = exported(reviewed(folder), "eaf")
    eaf = pympi.Eaf(first.path)
    eaf.add_tier("gloss", "associated", "Ana - words")
    eaf.add_ref_annotation("gloss", "Ana - words", 3500, "NUM")
    eaf.to_file(str(folder / "glossed.eaf"))
    return open_transcript(folder / "glossed.eaf")


def test_a_gloss_stays_on_its_word_through_a_split(tmp_path):
    source = glossed(tmp_path)
    again, _ = exported(edited(source, (structure.split_segment, 0, 4)), "eaf")
    assert names(again) == names(source)
    assert elan_tiers(again.path)["gloss"] == [("NUM", 3, 4)]


def test_a_gloss_is_not_lost_with_its_word(tmp_path):
    changed = edited(glossed(tmp_path), (structure.delete_words, range(2, 3)))
    again, messages = exported(changed, "eaf")
    assert tier_texts(again)["gloss"] == ["NUM"]
    assert tier_texts(again)["Ana - words"] == ["one", "two", "", "six", "seven"]
    assert lines(again) == lines(changed)
    assert messages[-1].endswith("Kept, and perhaps out of date: “gloss”.")


@both_formats
def test_a_review_of_version_1_erases_no_note_that_it_never_showed(tmp_path, suffix):
    first, _ = exported(reviewed(tmp_path), suffix)
    again, _ = exported(edited(as_version_1(first), (retype, 0, "won"), (marks.set_status, [2], "checked")), suffix)
    assert names(again) == names(first)
    assert lines(again) == [("won", *REVIEWED[0][1:]), REVIEWED[1], ("six seven", "checked", {"ft": "سبعة"})]
    again, _ = exported(edited(as_version_1(first), (structure.delete_segments, [2])), suffix)
    assert "سبعة" in [text for tier in again.tiers for text in tier.texts()]


@both_formats
def test_corrections_that_went_through_our_json_reach_the_tiers(tmp_path, suffix):
    first, _ = exported(reviewed(tmp_path), "eaf")
    changed = edited(first, (retype, 1, "for five"), (marks.set_note, 0, "ft", "new"))
    again, _ = exported(exported(changed, "json")[0], suffix)
    assert names(again) == names(first)
    assert lines(again) == lines(changed)


def test_a_tier_that_a_user_once_named_status_is_not_taken_for_the_marks(tmp_path):
    changed = edited(
        transcript_of(tmp_path, (None, 0, 1, [("a", 0, 1)])),
        (lambda _: Change(tiers=("status",)),),
        (marks.set_note, 0, "status", "elder"),
        (marks.set_status, [0], "checked"),
    )
    again, messages = exported(changed, "TextGrid")
    assert lines(again) == [("a", "checked", {"status notes": "elder"})]
    assert "“status” became “status notes”" in messages[0]


def on_row(function):
    return lambda found, row, value: function(found, [row], value)


def set_translation(transcript, row, text):
    return marks.set_note(transcript, row, "ft", text) if "ft" in transcript.note_tiers else Change()


ROWS = st.integers(0, 20)
EDITS = st.one_of(
    st.tuples(st.just(retype), ROWS, st.sampled_from(["x", "one two", "a b c d"])),
    st.tuples(st.just(structure.split_segment), ROWS, st.integers(1, 6)),
    st.tuples(st.just(lambda found, row: structure.merge_segments(found, row, row + 1)), ROWS),
    st.tuples(st.just(lambda found, row: structure.delete_segments(found, [row])), ROWS),
    st.tuples(st.just(move_end), ROWS, st.sampled_from([-0.3, 0.4])),
    st.tuples(st.just(set_translation), ROWS, st.sampled_from(["", "n"])),
    st.tuples(st.just(on_row(marks.set_status)), ROWS, st.sampled_from([None, "checked"])),
    st.tuples(st.just(on_row(marks.set_speaker)), ROWS, st.sampled_from([None, "Ana", "Ben", "Cy"])),
)


def attempted(transcript, function, row, *arguments):
    if len(transcript.segments) < 2:
        return Change()
    try:
        return function(transcript, row % len(transcript.segments), *arguments)
    except InspectorError:
        return Change()


@given(rounds=st.lists(st.tuples(st.lists(EDITS, max_size=4), st.sampled_from(["eaf", "TextGrid"])), max_size=4))
def test_any_edits_come_back_from_any_chain_of_our_exports(rounds):
    with tempfile.TemporaryDirectory() as scratch:
        again, _ = exported(reviewed(Path(scratch)), "eaf", tokens=True, confidence=True)
        for edits, suffix in rounds:
            changed = edited(again, *((attempted, *edit) for edit in edits))
            again, _ = exported(changed, suffix)
            assert lines(again) == lines(changed)
            assert list(map(again.speaker, range(len(again.segments)))) == list(
                map(changed.speaker, range(len(changed.segments)))
            )
            assert texts(read(again.path)["words"]) == changed.words.texts()
            assert not any("before correction" in name for name in names(again))
            assert set(again.source_note_tiers) <= {"ft"}
