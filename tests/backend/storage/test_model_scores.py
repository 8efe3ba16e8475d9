"""A local model's scores: saved beside the corrections, for as long as their words stand."""

import json
import shutil

import numpy as np
import pytest

import inspector
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.analysis.plan.build import plan_of
from inspector.backend.corpus.members import open_corpus
from inspector.backend.corpus.survey import agendas_of, survey
from inspector.backend.storage import autosave
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.transcript.model_scores import scores_for
from tests.support import read, written

CUES = "".join(f"{at + 1}\n00:00:{at}0,000 --> 00:00:{at}2,000\nword{at} and more\n\n" for at in range(3))


@pytest.fixture
def talk(tmp_path):
    return written(tmp_path / "field", "talk.srt", CUES)


def score(desk, probabilities, model="base"):
    scores = scores_for(desk.transcript, list(probabilities), list(probabilities.values()), model, "en")
    desk.document.add_scores(scores)
    return desk


def scored(transcript):
    words = transcript.to_dict()["words"]
    return {row: word["model_probability"] for row, word in enumerate(words) if "model_probability" in word}


def test_a_score_lapses_with_its_word_and_is_no_step_to_undo(talk, opened):
    desk = opened(talk).type(2, "other words here")
    desk.document.undo()
    score(desk, {0: 0.25, 3: 0.5, 4: np.nan})
    assert (desk.document.done, len(desk.document.undone)) == ([], 1)
    desk.type(0, "wort0 and more")
    assert scored(desk.transcript) == {3: 0.5}
    desk.document.undo()
    assert scored(desk.transcript) == {0: 0.25, 3: 0.5}
    assert np.isnan(desk.transcript.certainty).all()


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_latest_scores_survive_a_restart(talk, opened, monkeypatch, is_killed):
    if is_killed:
        monkeypatch.setattr(autosave.Autosave, "_should_compact", lambda *_: False)
    score(opened(talk), {0: 0.25, 3: 0.5}).close()
    path = score(opened(talk), {3: 0.75}, "small").close().path
    assert path.exists() != is_killed
    again = opened(talk)
    assert scored(again.transcript) == {0: 0.25, 3: 0.75}
    assert again.transcript.to_dict()["model"] == "base, small"
    assert again.review.warnings() == []
    if not is_killed:
        assert [each["text"] for each in json.loads(path.read_bytes())["model_scores"]] == [["word0"], ["word1"]]


def test_a_merge_adds_a_colleagues_scores_and_keeps_ours(talk, opened, tmp_path):
    theirs = shutil.copytree(talk.parent, tmp_path / "colleague") / talk.name
    copy = score(opened(theirs).type(2, "typed there"), {0: 0.125, 3: 0.5, 6: 0.75}).close().path
    score(opened(talk), {0: 0.25}).close()
    with inspector.open_review(talk) as review:
        assert review.merge(copy) == []
    assert scored(opened(talk).transcript) == {0: 0.25, 3: 0.5, 6: 0.75}


def test_our_json_keeps_scores_through_a_review_of_it_and_a_table_lists_them(talk, opened, tmp_path):
    transcript = score(opened(talk), {0: 0.25, 4: 0.5}).transcript
    inspector.export_transcript(transcript, tmp_path / "out.json")
    review = opened(tmp_path / "out.json").type(2, "typed").close().path
    assert scored(inspector.open_transcript(review)) == {0: 0.25, 4: 0.5}

    inspector.export_transcript(transcript, tmp_path / "out.csv", level="word")
    header, first, second, *_ = (line.split(",") for line in (tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    column = header.index("model_probability")
    assert (first[column], second[column]) == ("0.25", "")
    back = read(tmp_path / "out.csv")
    assert [(word["text"], word["confidence"]) for word in back["words"][:2]] == [("word0", None), ("and", None)]
    assert not any(segment.get("notes") for segment in back["segments"])


@pytest.mark.parametrize("suffix", [".eaf", ".TextGrid"])
def test_scores_get_a_tier_of_their_own_which_is_not_taken_for_speech_or_an_edit(talk, opened, tmp_path, suffix):
    score(opened(talk), {0: 0.25, 4: 0.5}).close()
    out = tmp_path / f"out{suffix}"
    with inspector.open_review(talk) as review:
        review.export(out, confidence=True)
        before = review.transcript.to_dict()
        out.write_bytes(out.read_bytes() + b"\n")
        assert (review.merge(out), review.transcript.to_dict()) == ([], before)
    back = read(out)
    tiers = {tier["name"]: [item["text"] for item in tier["items"] if item["text"]] for tier in back["tiers"]}
    assert (tiers["model probability"], "confidence" in tiers) == (["0.25", "0.50"], False)
    assert (back["segments"][0]["text"], back["segments"][0].get("notes")) == ("word0 and more", None)


def test_scores_lead_the_plan_of_a_file_and_of_its_corpus(talk, opened):
    members = open_corpus(OpenRequest(talk.parent)).members
    survey(members, CheckSettings(), listen=False)  # what it caches must not hide the scores
    desk = score(opened(talk), dict.fromkeys(range(6), 0.99) | {4: 0.001, 3: 0.01})
    desk.close()
    plan = plan_of(desk.transcript, {}, [])
    assert plan.basis == "The plan rests on the scores of the model base for 67% of the words."
    assert (plan[0].start, plan[0].cause, plan.has_scores) == (10, "model", True)
    ((agenda, _),) = agendas_of(open_corpus(OpenRequest(talk.parent)).members, CheckSettings())
    assert (agenda.stretches[0].words.start, agenda.stretches[0].cause) == (3, "model")
