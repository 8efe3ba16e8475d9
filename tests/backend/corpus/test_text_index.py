import os
import shutil
import sys
import time

import pytest

import inspector
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.corpus import text_index
from inspector.backend.corpus.completion import corpus_lexicon
from inspector.backend.corpus.concordance import concordance
from inspector.backend.corpus.frequencies import frequencies
from inspector.backend.corpus.members import open_corpus
from inspector.backend.corpus.replacing.proposals import Rule, list_replacement
from inspector.backend.corpus.survey import survey
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.reading_choice import ReadingChoice
from inspector.backend.storage.store import Store
from inspector.backend.transcript.search import TextQuery
from tests.support import written

EVERY_WORD = TextQuery(r"\w+", is_regex=True)


@pytest.fixture(autouse=True)
def reads(monkeypatch, tmp_path):
    """The names of the files that the index has had to read."""
    monkeypatch.setenv("TOKEN_INSPECTOR_CACHE", str(tmp_path / "cache"))
    names = []
    open_member = text_index.open_member
    monkeypatch.setattr(
        text_index, "open_member", lambda member, finder: names.append(member.group.name) or open_member(member, finder)
    )
    return names


@pytest.fixture
def story(tmp_path):
    (tmp_path / "stories").mkdir()
    return cue(tmp_path / "stories", "one")


def cue(folder, text, name="story.srt"):
    return written(folder, name, f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n")


def listed(file, **options):
    return open_corpus(OpenRequest(file.parent, **options))


def words(corpus):
    return [line.match for line in concordance(corpus, EVERY_WORD, "text").lines]


def test_after_the_survey_nothing_is_read_and_the_answers_are_those_of_the_files(talk, reads):
    with inspector.open_review(talk) as review:
        review.set_text(1, "ọmọ náà")
        review.mark(1, "checked")
        review.set_note(0, "English", "the child")
    corpus = listed(talk)

    def answers():
        searches = [concordance(corpus, EVERY_WORD, unit) for unit in ("text", "speech", "token")]
        changes = list_replacement(corpus.request, [Rule(TextQuery("the"), "a")])
        return searches, frequencies(corpus), changes, corpus_lexicon(corpus.request, talk.parent, "").words

    from_the_file = answers()
    assert from_the_file[-1] == ["náà", "ọmọ"]
    shutil.rmtree(text_index.folder())
    survey(corpus.members, CheckSettings(), listen=False)
    reads.clear()
    assert answers() == from_the_file
    assert reads == []


def test_corrections_count_from_the_journal_and_the_review_file_until_they_are_deleted(story, opened):
    assert words(listed(story)) == ["one"]
    desk = opened(story)
    for text in ("two", "six"):
        desk.type(0, text).autosave.flush()
        assert words(listed(story)) == [text]
    desk.close()
    assert words(listed(story)) == ["six"]
    story.with_name("story.review.json").unlink()
    assert words(listed(story)) == ["one"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no date that a program cannot put back")
def test_a_change_that_keeps_the_size_and_the_date_is_noticed(story):
    assert words(listed(story)) == ["one"]
    before = story.stat()
    while story.stat().st_ctime_ns == before.st_ctime_ns:  # the file system's clock is coarse
        os.utime(cue(story.parent, "two"), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert words(listed(story)) == ["two"]


def test_corrections_made_since_the_listing_are_not_stored_as_the_sources_text(story, opened):
    corpus = listed(story)
    opened(story).type(0, "two").close()
    assert words(corpus) == ["two"]
    story.with_name("story.review.json").unlink()
    assert words(listed(story)) == ["one"]


def test_another_choice_of_tier_or_edition_is_read_again(story, reads, monkeypatch):
    grid = story.with_suffix(".TextGrid")
    tier = '"IntervalTier" "{}" 0 1 1 0 1 "{}"'
    head = 'File type = "ooTextFile"\nObject class = "TextGrid"\n0 1 <exists> 2'
    grid.write_text("\n".join([head, tier.format("a", "left"), tier.format("b", "right")]))
    for name, word in (("a", "left"), ("b", "right")):
        Store().choices().choose_for_folder(grid.parent, ReadingChoice.of(tier=name))
        assert [each.word for each in frequencies(listed(grid))] == [word]
    monkeypatch.setattr(text_index, "EDITION", text_index.EDITION + 1)
    words(listed(grid))
    assert reads == ["story"] * 3


def test_an_edited_tokenizer_is_noticed(story, tmp_path):
    story.unlink()
    ids = written(story.parent, "ids.json", "[1, 2]")
    for piece in ("ta", "kan"):
        table = written(tmp_path, "tokens.txt", f"<blk> 0\n▁{piece} 1\nna 2\n")
        assert words(listed(ids, tokenizer=text_index.TokenizerSpec(str(table)))) == [f"{piece}na"]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"one", b"two")]
)
def test_a_damaged_entry_is_made_again(story, reads, damage):
    words(listed(story))
    (entry,) = text_index.folder().iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert words(listed(story)) == words(listed(story)) == ["one"]
    assert reads == ["story"] * 2


def test_a_cache_that_cannot_be_written_only_costs_time(story, tmp_path):
    written(tmp_path, "cache", "a file in its place")
    assert words(listed(story)) == ["one"]


def test_entries_go_once_they_are_old_or_over_the_limit(story, monkeypatch):
    cue(story.parent, "two", "b.srt")
    cue(story.parent, "six", "c.srt")
    words(listed(story))
    entries = sorted(text_index.folder().iterdir())
    for entry, unused_s in zip(entries, (0, 60, text_index.KEPT_S + 60), strict=True):
        os.utime(entry, (time.time() - unused_s,) * 2)
    text_index.trim()
    assert sorted(text_index.folder().iterdir()) == entries[:2]
    monkeypatch.setattr(text_index, "CAP_BYTES", entries[0].stat().st_size)
    text_index.trim()
    assert list(text_index.folder().iterdir()) == entries[:1]
