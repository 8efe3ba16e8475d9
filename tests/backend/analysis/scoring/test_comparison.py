"""Confusions, speakers, byte cuts, checked segments and disagreements."""

import pytest

import inspector
from inspector.backend.analysis.scoring.byte_cuts import ByteCuts
from inspector.backend.analysis.scoring.examples import Example
from inspector.backend.analysis.scoring.rates import commonest
from inspector.backend.corrections.edits import marks, structure
from inspector.backend.storage.store import Store
from inspector.backend.tasks.compare_file import Other, Request, set_beside
from inspector.backend.tasks.compare_folders import FolderRequest, score_folders
from tests.backend.analysis.scoring.made import compared, counts, ctm
from tests.backend.conftest import Desk
from tests.support import XLMR, published, stand_in, written


@pytest.fixture
def desk(tmp_path):
    lines = "a 1 Ana 0 3 we eat bred\na 1 Ana 4 7 she soes maize\na 1 Ana 8 10 thank you\n"
    opened = Desk(written(tmp_path, "talk.stm", lines))
    yield opened
    opened.close()


def beside(desk, mode, text=None):
    folder = desk.transcript.path.parent
    other = text and Other(written(folder, "other.ctm", text), Store())
    return set_beside(Request(desk.transcript, mode, other))


def test_confusions_pair_the_words_that_are_alike_and_come_commonest_first(tmp_path):
    report = compared(tmp_path, "a cat b cat c sun", "a the cats b cats c").report()
    assert commonest(report.words) == [("cat", "cats", 2), ("", "the", 1), ("sun", "", 1)]


def test_errors_of_tone_or_diacritics_alone_are_counted_apart(tmp_path):
    report = compared(tmp_path, "ẹ̀kọ́ ma˥ ma⁵⁵ ma1 بِكُمْ k'a tʰa किताब", "ẹ́kọ̀ ma˩ ma²¹ ma3 بكم ka ta कताब").report()
    assert (report.total.words.errors, report.total.marks_only) == (8, 5)
    assert [each.hypothesis for each in commonest(report.words) if not each.marks_only] == ["ka", "ta", "कताब"]


def test_each_speaker_has_a_rate_and_they_add_up(tmp_path):
    reference = "a 1 Ana 0 2 one two\na 1 Bo 3 6 four five six\n"
    report = compared(tmp_path, reference, ctm("one two") + ctm("uh four fife", start=3), ("stm", "ctm")).report()
    assert {name: each.words.error_rate for name, each in report.speakers.items()} == {"Ana": 0, "Bo": 1}
    assert report.speakers["Ana"] + report.speakers["Bo"] == report.total


def test_errors_on_words_cut_into_bytes_are_set_against_the_rest(tmp_path):
    tokenizer = inspector.load_tokenizer(stand_in("whisper"))
    cuts = compared(tmp_path, "ꜛɓa the " * 8, "ba the " * 8).report(tokenizer).byte_cuts
    assert cuts == (8, 8, 8, 0)
    assert cuts.sentence().startswith("Errors gather on")
    assert ByteCuts(10, 3, 100, 25).sentence().startswith("No clear link")
    assert ByteCuts(2, 2, 100, 0).sentence().startswith("Too few")


def test_a_confusion_leads_to_each_of_its_examples(desk):
    found = beside(desk, "reference", ctm("we eat bread she sows maize thank you")).beside
    table = found.tables.graphemes
    row = list(zip(*table.texts, strict=True)).index(("w", "e"))
    (example,) = (Example.at(found.columns, column) for column in table.examples(row))
    assert example.texts == ("she [sows] maize", "she [soes] maize")
    assert 4_000_000 < example.start_us < 6_000_000


def test_corrections_score_everything_and_checked_segments_only_themselves(desk):
    desk.type(0, "we eat bread now").type(1, "she sows maize").edit(marks.set_status, range(1), "checked")
    assert counts(beside(desk, "corrections").beside.report.total.words) == (6, 2, 1, 0)
    assert counts(beside(desk, "checked").beside.report.total.words) == (2, 1, 1, 0)


def test_a_segment_that_was_deleted_whole_counts_against_the_recogniser(desk):
    desk.edit(structure.delete_words, range(6, 8)).edit(marks.set_status, range(1), "checked")
    assert counts(beside(desk, "checked").beside.report.total.words) == (3, 0, 0, 2)


def test_a_folder_against_itself_scores_its_checked_segments(desk, tmp_path):
    desk.type(0, "we eat bread").edit(marks.set_status, range(1), "checked").autosave.flush()
    written(tmp_path, "untouched.txt", "nobody has checked this")
    scores = score_folders(FolderRequest(tmp_path, tmp_path, Store()))
    assert counts(scores.report.total.words) == (2, 1, 0, 0)
    assert scores.files[1].note.startswith("No segment is marked as checked")


def test_disagreements_are_never_high_and_end_once_the_user_has_decided(desk):
    other = ctm("we eat bread") + ctm("she sows maize", start=4) + ctm("thank-you", start=8)
    found = beside(desk, "recogniser", other).findings
    assert [(each.kind, each.severity, each.words) for each in found] == [
        ("disagreement", "low", range(2, 3)),
        ("disagreement", "low", range(4, 5)),
    ]
    assert all(text in found[0].reason for text in ("bred", "bread", "other.ctm"))
    assert not beside(desk, "reference", other).findings
    desk.type(0, "we eat bran")
    assert len(beside(desk, "recogniser", other).findings) == 1
    desk.edit(marks.set_status, range(1, 2), "checked")
    assert not beside(desk, "recogniser", other).findings


def test_a_sentence_that_only_the_other_recogniser_has_is_one_finding_at_its_time(desk):
    other = ctm("we eat bred she soes maize thank you") + ctm("and then it started raining", start=20)
    (found,) = beside(desk, "recogniser", other).findings
    assert (found.severity, found.start, found.end) == ("medium", 20, 25)


def test_errors_are_grouped_by_tokens_per_word_and_by_letters(tmp_path):
    tokenizer = published(XLMR)
    report = compared(tmp_path, "the the tʰa 𐓘a The", "the a tha the").report(tokenizer)
    report.add(compared(tmp_path, "tʰa", "tʰa").report(tokenizer))
    assert report.word_costs.by_letters == [("unknown", 1, 1), ("rewritten", 2, 1), ("whole", 3, 1)]
    assert report.word_costs.by_tokens == [("1", 5, 2), ("3", 1, 1)]
    assert report.to_dict()["by_tokens"][0] == {"group": "1", "words": 5, "errors": 2, "error_rate": 0.4}


def test_a_vocabulary_of_one_case_lacks_no_letters(tmp_path):
    report = compared(tmp_path, "The CAT", "the cat").report(inspector.load_tokenizer(stand_in("ctc_nested")))
    assert report.word_costs.by_letters == [("whole", 2, 0)]
