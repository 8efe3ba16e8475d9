"""Splits, joins, times and speakers that go back into tiers which someone else laid out."""

import tempfile
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector import export_transcript, open_transcript
from inspector.backend.corrections.edits import marks, structure
from inspector.backend.corrections.edits.segment_times import set_times
from inspector.backend.corrections.edits.text import retype
from inspector.backend.storage.review_file.original_columns import decode_original, encode_original
from inspector.backend.transcript.tiers import SECOND
from tests.backend.export import elan_rules
from tests.backend.export.elan_rules import annotations
from tests.backend.export.test_export import praat_tiers, transcript_of
from tests.backend.export.test_in_place import (
    EDITS,
    ROWS,
    attempted,
    edited,
    lines,
    move_end,
    names,
    praat_grid,
    tier_texts,
)
from tests.support import written

PUBLIC = Path(__file__).parents[4] / "shared" / "public"
STORY = {
    "A": [(1000, 3000, "ɓa ɗe ŋo", "it rains"), (3000, 5000, "ku mi", "we wait"), (9000, 11000, "sa te lu", "")],
    "B": [(6000, 8000, "wo ya", "oh yes")],
}
DECLARATIONS = """
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="top" TIME_ALIGNABLE="true"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="one" CONSTRAINTS="Symbolic_Association" TIME_ALIGNABLE="false"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="free" CONSTRAINTS="Symbolic_Association" CONTROLLED_VOCABULARY_REF="cv"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="parts" CONSTRAINTS="Symbolic_Subdivision" TIME_ALIGNABLE="false"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="timed" CONSTRAINTS="Time_Subdivision" TIME_ALIGNABLE="true"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="within" CONSTRAINTS="Included_In" TIME_ALIGNABLE="true"/>
<CONTROLLED_VOCABULARY CV_ID="cv"><CV_ENTRY_ML CVE_ID="e1"><CVE_VALUE LANG_REF="und">oh no</CVE_VALUE></CV_ENTRY_ML>
</CONTROLLED_VOCABULARY>"""
_numbers = count()


def story_eaf(folder, word_type="parts", tier=None):
    """Two speakers with ref, tx, ft, word and gloss tiers. Annotations that touch share a slot."""
    slots = set()

    def annotation(id, text, place):
        tag = "REF_ANNOTATION" if "ANNOTATION_REF" in place else "ALIGNABLE_ANNOTATION"
        value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
        return f'<ANNOTATION><{tag} ANNOTATION_ID="{id}" {place}>{value}</{tag}></ANNOTATION>'

    def timed(start, end):
        slots.update((start, end))
        return f'TIME_SLOT_REF1="t{start}" TIME_SLOT_REF2="t{end}"'

    body = ""
    for (code, sentences), speaker in zip(STORY.items(), ("Ana", "Ben"), strict=True):
        items = dict.fromkeys(("ref", "tx", "ft", "word", "gloss"), "")
        for start, end, text, translation in sentences:
            name = text[:2]
            items["ref"] += annotation(f"ref-{name}", f"story.{start}", timed(start, end))
            items["tx"] += annotation(f"tx-{name}", text, f'ANNOTATION_REF="ref-{name}"')
            if translation:
                items["ft"] += annotation(f"ft-{name}", translation, f'ANNOTATION_REF="ref-{name}"')
            words = text.split()
            for at, word in enumerate(words):
                if word_type == "parts":
                    place = f'ANNOTATION_REF="tx-{name}"' + (f' PREVIOUS_ANNOTATION="w-{words[at - 1]}"' if at else "")
                else:
                    place = timed(*(start + (end - start) * edge // len(words) for edge in (at, at + 1)))
                items["word"] += annotation(f"w-{word}", word, place)
                items["gloss"] += annotation(f"g-{word}", word.upper(), f'ANNOTATION_REF="w-{word}"')
        above_words = "tx" if word_type == "parts" else "ref"
        layout = [("ref", "top", ""), ("tx", "one", "ref"), ("ft", "free", "ref"), ("word", word_type, above_words)]
        for role, type, parent in [*layout, ("gloss", "one", "word")]:
            link = f'PARENT_REF="{parent}@{code}"' if parent else ""
            body += f'<TIER TIER_ID="{role}@{code}" PARTICIPANT="{speaker}" LINGUISTIC_TYPE_REF="{type}" {link}>'
            body += f"{items[role]}</TIER>"
    order = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{time}" TIME_VALUE="{time}"/>' for time in sorted(slots))
    body += DECLARATIONS
    xml = f"<ANNOTATION_DOCUMENT><HEADER/><TIME_ORDER>{order}</TIME_ORDER>{body}</ANNOTATION_DOCUMENT>"
    return open_transcript(written(folder, "story.eaf", xml), tier=tier)


def exported(transcript, tier=None, folder=None):
    """The export in its source's format, checked and opened again, and its messages."""
    path = (folder or transcript.path.parent) / f"own{next(_numbers)}{transcript.path.suffix}"
    messages = export_transcript(transcript, path)
    (elan_rules.check if path.suffix == ".eaf" else praat_tiers)(path)
    return open_transcript(path, tier=tier), messages


def differences(source, again):
    """The annotations that are new or changed, and None for those that are gone. New ids are left unnamed."""
    before = annotations(source.path)
    after = annotations(again.path)
    found = {id: after.get(id) for id in before if after.get(id) != before[id]}
    return found, [each[:2] for id, each in after.items() if id not in before]


def speech(transcript):
    rows = range(len(transcript.segments))
    spans = [(round(start / 1000), round(end / 1000)) for start, end in transcript.segments.spans()]
    return sorted(zip(spans, map(str, map(transcript.speaker, rows)), map(repr, lines(transcript)), strict=True))


def test_a_moved_edge_leaves_the_neighbour_that_shared_its_slot(tmp_path):
    story = story_eaf(tmp_path, "timed")
    again, _ = exported(edited(story, (move_end, 0, -0.01)))
    moved = {"ref-ɓa": ("ref@A", "story.1000", 1000, 2990), "w-ŋo": ("word@A", "ŋo", 2333, 2990)}
    assert differences(story, again) == (moved, [])


def test_a_split_takes_its_words_and_their_glosses_along(tmp_path):
    story = story_eaf(tmp_path)
    again, _ = exported(edited(story, (structure.split_segment, 0, 2), (marks.set_note, 1, "ft", "hard")))
    changed, new = differences(story, again)
    assert new == [("ref@A", ""), ("tx@A", "ɗe ŋo"), ("ft@A", "hard")]
    assert set(changed) == {"ref-ɓa", "tx-ɓa", "w-ɗe", "w-ŋo"}
    assert annotations(again.path)[changed["w-ɗe"][2]][1] == "ɗe ŋo"


def test_a_join_keeps_the_first_ids_and_all_words(tmp_path):
    story = story_eaf(tmp_path)
    again, _ = exported(edited(story, (structure.merge_segments, 0, 1)))
    changed, new = differences(story, again)
    assert ([id for id, now in changed.items() if now is None], new) == (["ref-ku", "tx-ku", "ft-ku"], [])
    assert changed["w-ku"] == ("word@A", "ku", "tx-ɓa", "w-ŋo")
    assert lines(again)[0] == ("ɓa ɗe ŋo ku mi", None, {"ft": "it rains we wait"})


def test_what_a_change_leaves_stale_is_kept_and_listed(tmp_path):
    story = story_eaf(tmp_path)
    again, messages = exported(edited(story, (retype, 0, "oh ɓa ɗe ŋo"), (structure.delete_segments, [1])))
    assert set(differences(story, again)[0]) == {"tx-ɓa", "tx-ku", "ft-ku"}
    assert messages[1:] == [
        "“ɓa ɗe ŋo” at 0:01.000 was retyped. Kept, and perhaps out of date: “word@A” and “gloss@A”.",
        "“ku mi” at 0:03.000 was deleted. Kept, and perhaps out of date: “word@A” and “gloss@A”.",
    ]


def test_a_segment_moves_to_another_speakers_tiers_with_its_ids(tmp_path):
    story = story_eaf(tmp_path)
    again, _ = exported(edited(story, (marks.set_speaker, [1], "Ben")))
    changed, new = differences(story, again)
    assert (names(again), new) == (names(story), [])
    assert [now[0] for now in changed.values()] == ["ref@B", "tx@B", "ft@B", "word@B", "word@B", "gloss@B", "gloss@B"]


def test_a_new_speaker_gets_tiers_of_the_same_types_and_a_renamed_one_keeps_theirs(tmp_path):
    story = story_eaf(tmp_path)
    again, _ = exported(edited(story, (marks.set_speaker, [1], "Cy"), (marks.rename_speaker, "Ben", "Bo")))
    assert names(again) == [*names(story), "ref@Cy", "tx@Cy", "ft@Cy", "word@Cy", "gloss@Cy"]
    assert again.speakers == ("Ana", "Cy", "Bo")
    assert ElementTree.parse(again.path).find("TIER[@TIER_ID='ft@Cy']").get("LINGUISTIC_TYPE_REF") == "free"


@pytest.mark.parametrize("tier", ["tx", "word"])
def test_speech_that_overlaps_its_speakers_own_goes_to_further_tiers(tmp_path, tier):
    story = story_eaf(tmp_path, tier=tier)
    changed = edited(story, (structure.insert_segment, 1, (2 * SECOND, 4 * SECOND), -1, "hm hm"))
    again, messages = exported(changed, tier)
    assert speech(again) == speech(changed)
    assert messages[0].endswith(f"A tier cannot hold that, so it went to “{tier}@A overlap 1”.")


def test_a_note_refers_to_the_vocabularys_entry_only_while_it_has_its_text(tmp_path):
    def entry(transcript):
        return ElementTree.parse(transcript.path).find(".//*[@ANNOTATION_ID='ft-wo']").get("CVE_REF")

    first, _ = exported(edited(story_eaf(tmp_path), (marks.set_note, 2, "ft", "oh no")))
    second, _ = exported(edited(first, (marks.set_note, 2, "ft", "oh well")))
    assert (entry(first), entry(second)) == ("e1", None)


def test_a_faulty_tier_gets_new_ones_beside_it_and_the_reason(tmp_path):
    xml = story_eaf(tmp_path).path.read_text("utf-8").replace('TIME_SLOT_REF2="t3000"', 'TIME_SLOT_REF2="t5000"')
    changed = edited(open_transcript(written(tmp_path, "faulty.eaf", xml)), (move_end, 3, 0.5))
    messages = export_transcript(changed, tmp_path / "out.eaf")
    assert any(each.endswith("“ref@A” at 0:03.000 overlaps another or has no length.") for each in messages)
    assert open_transcript(tmp_path / "out.eaf").segments.seconds(3) == (9, 11.5)


def test_a_textgrid_takes_a_split_a_time_and_an_insertion_in_its_own_tiers(tmp_path):
    tx = [(1, 3, "a b"), (3, 5, "#"), (5, 6, "c d")]
    story = open_transcript(praat_grid(tmp_path, tx=tx, ft=[(1, 3, "one"), (5, 6, "two")], phones=[(5, 5.5, "k")]))
    again, messages = exported(
        edited(
            story,
            (structure.split_segment, 0, 1),
            (set_times, 2, 4 * SECOND, 6 * SECOND),
            (retype, 2, "e d"),
            (structure.insert_segment, 3, (7 * SECOND, 8 * SECOND), -1, "f"),
        )
    )
    assert praat_tiers(again.path) == {
        "tx": [("a", 1, 2), ("b", 2, 3), ("#", 3, 4), ("e d", 4, 6), ("f", 7, 8)],
        "ft": [("one", 1, 2), ("two", 4, 6)],
        "phones": [("k", 5, 5.5)],
    }
    assert messages[-1] == "“c d” at 0:05.000 was retyped. Kept, and perhaps out of date: “phones”."


def test_an_aligners_words_take_new_words_and_a_split_adds_a_tier_of_segments(tmp_path):
    story = open_transcript(praat_grid(tmp_path, words=[(1, 2, "aa"), (2, 3, "bb"), (3, 4, "cc")]))
    again, _ = exported(edited(story, (retype, 0, "aa x y cc")))
    assert praat_tiers(again.path) == {"words": [("aa", 1, 2), ("x", 2, 2.5), ("y", 2.5, 3), ("cc", 3, 4)]}
    again, _ = exported(edited(story, (structure.split_segment, 0, 2)))
    assert tier_texts(again) == {"words": ["aa", "bb", "cc"], "utterances": ["aa", "bb cc"]}


@pytest.mark.parametrize("suffix", ["eaf", "TextGrid"])
def test_words_typed_at_a_segments_ends_leave_its_edges_in_our_own_export(tmp_path, suffix):
    export_transcript(transcript_of(tmp_path, (None, 1, 3, [("a", 1, 2), ("b", 2, 3)])), tmp_path / f"ours.{suffix}")
    changed = edited(open_transcript(tmp_path / f"ours.{suffix}"), (retype, 0, "well a b then"))
    again, _ = exported(changed)
    assert changed.segments.seconds(0) == again.segments.seconds(0) == (1, 3)
    assert again.words.texts() == ["well", "a", "b", "then"]


def test_only_a_segment_that_was_cut_from_words_grows_for_a_typed_word(tmp_path):
    cue = open_transcript(written(tmp_path, "a.srt", "1\n00:00:01,000 --> 00:00:02,000\naa bb\n"))
    typed = edited(cue, (retype, 0, "aa bb cc dd"))
    assert typed.segments.seconds(0) == (1, 2)
    assert typed.words.seconds(3) == (1.75, 2)
    words = open_transcript(written(tmp_path, "a.ctm", "a 1 1.0 0.5 aa\na 1 1.5 0.5 bb\n"))
    stored = decode_original(msgspec.Raw(encode_original(words)), words.path)
    assert edited(stored, (retype, 0, "aa bb cc")).segments.seconds(0)[1] > 2


def insert_after(transcript, row):
    end = int(transcript.segments.end[row])
    return structure.insert_segment(transcript, row + 1, (end, end + SECOND // 2), text="new one")


def shift(transcript, row, seconds):
    start, end = (time + round(seconds * SECOND) for time in transcript.segments.spans()[row])
    return set_times(transcript, row, start, end)


MORE_EDITS = st.one_of(
    EDITS, st.tuples(st.just(insert_after), ROWS), st.tuples(st.just(shift), ROWS, st.sampled_from([-0.1, 0.1, 20]))
)


@given(
    edits=st.lists(MORE_EDITS, min_size=1, max_size=6),
    word_type=st.sampled_from(["parts", "timed", "within"]),
    tier=st.sampled_from(["tx", "word"]),
)
def test_any_edits_give_a_valid_eaf_that_reopens_as_corrected_with_the_rest_unchanged(edits, word_type, tier):
    with tempfile.TemporaryDirectory() as scratch:
        story = story_eaf(Path(scratch), word_type, tier)
        changed = edited(story, *((attempted, *edit) for edit in edits))
        again, messages = exported(changed, tier)
        before = annotations(story.path)
        after = annotations(again.path)
    said = " ".join(messages)
    assert "in new tiers" not in said
    # Read from its words alone, a segment of one word passes for no sentence, and two at one time cannot be told apart.
    spans = changed.segments.spans()
    is_plain = tier == "tx" or (all(" " in text for text in changed.segments.texts()) and len(set(spans)) == len(spans))
    if "clashed" not in said and is_plain and all(map(changed.speaker, range(len(changed.segments)))):
        assert speech(again) == speech(changed)
    assert sorted(again.segments.texts()) == sorted(changed.segments.texts())
    glosses = " ".join(text for name, text, *_ in after.values() if name.startswith("gloss"))
    assert sorted(glosses.split()) == sorted(text for name, text, *_ in before.values() if name.startswith("gloss"))
    for row in range(len(changed.segments)):
        if changed.segments.entry[row] is None and "clashed" not in said:
            words = changed.segments.text(row).split()
            own = [f"{role}-{words[0]}" for role in ("ref", "tx", "ft")] + [f"g-{word}" for word in words]
            assert [after.get(id) for id in own] == [before.get(id) for id in own]


def real_edits(transcript):
    """Each kind of edit once, on the first segments. Later rows come first, so that the numbers hold."""
    text = transcript.segments.text
    rows = range(len(transcript.segments))
    if len(rows) > 6 and transcript.speaker(5) == transcript.speaker(6):
        yield structure.merge_segments, 5, 6
    if len(rows) > 4:
        yield structure.delete_segments, [4]
        yield marks.set_speaker, [3], "Cy" if transcript.speakers else None
    if " " in text(1):
        yield structure.split_segment, 1, text(1).index(" ")
    yield retype, 0, f"well {text(0)} then"
    yield move_end, 0, -0.01
    if transcript.note_tiers:
        yield marks.set_note, 0, transcript.note_tiers[0], "a new note"


def check_real_eaf(path, folder):
    source = open_transcript(path)
    changed = edited(source, *real_edits(source))
    again, messages = exported(changed, folder=folder)
    assert "in new tiers" not in " ".join(messages)
    assert speech(again) == speech(changed)
    now = elan_rules.declarations(again.path)
    assert [each for each in elan_rules.declarations(path) if each not in now] == []
    edited_until = int(source.segments.end[:7].max())
    later = {tier.name: int((tier.start >= edited_until).sum()) for tier in source.tiers}
    before = annotations(path)
    after = annotations(again.path)
    for tier in source.tiers:
        same = sum(each[0] == tier.name and after.get(id) == each for id, each in before.items())
        assert same >= later[tier.name]
    return again


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the real EAFs are not part of the repository")
@pytest.mark.parametrize("path", sorted(PUBLIC.glob("*/*.eaf")), ids=lambda path: path.stem)
def test_a_real_eaf_survives_edit_export_and_reopening(path, tmp_path):
    check_real_eaf(path, tmp_path)


def test_speech_that_is_nobodys_stays_so_beside_a_new_speakers_tier(tmp_path):
    story = open_transcript(praat_grid(tmp_path, speech=[(1, 3, "a b"), (4, 6, "c d")]))
    again, _ = exported(edited(story, (marks.set_speaker, [1], "Cy")))
    assert (names(again), [again.speaker(row) for row in (0, 1)]) == (["speech", "speech@Cy"], [None, "Cy"])


def test_a_split_of_words_that_have_tags_on_a_second_line_is_read_again(tmp_path):
    story = open_transcript(praat_grid(tmp_path, word=[(1, 2, "aa\nNoun"), (2, 3, "bb\nVerb"), (3, 4, "cc\nNoun")]))
    again, _ = exported(edited(story, (structure.split_segment, 0, 8)))
    assert again.segments.texts() == ["aa\nNoun", "bb\nVerb cc\nNoun"]
