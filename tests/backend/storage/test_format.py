import json
import shutil

import pytest

import inspector
from inspector.backend.corrections.entries import Corrections
from inspector.backend.storage.review_file.history import common_ancestor
from inspector.backend.storage.review_file.load import read_saved
from tests.support import DATA, written

SAMPLES = sorted((DATA / "reviews").glob("*.review.json"))


def within(old, new):
    """As much of the new value as the old one has. Later versions may add to what is shown."""
    if isinstance(old, dict):
        return {key: within(value, new[key]) for key, value in old.items()}
    return [within(*pair) for pair in zip(old, new, strict=True)] if isinstance(old, list) else new


def shown(path):
    transcript = inspector.open_transcript(path)
    return {
        "corrected": transcript.to_dict(),
        "original": transcript.original.to_dict(),
        "tiers": list(transcript.own_tiers),
        "dismissed": [each.kind for each in transcript.dismissed],
    }


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_saved_files_open_whole_are_untouched_until_edited_and_are_whole_after(sample, tmp_path, opened):
    expected = json.loads(sample.with_name(sample.name.replace(".review.", ".expected.")).read_bytes())
    for path in sample.parent.glob(sample.stem + ".*"):
        shutil.copy(path, tmp_path)
    copy = tmp_path / sample.name
    before = contents(tmp_path)
    assert within(expected, shown(copy)) == expected
    opened(copy).close()
    inspector.open_review(copy).close()
    assert contents(tmp_path) == before
    with inspector.open_review(copy) as review:
        review.set_text(0, "for a moment")
        review.undo()
    assert list(contents(tmp_path)) == [copy.name]
    assert within(expected, shown(copy)) == expected
    old = json.loads(before[copy.name])
    new = json.loads(copy.read_bytes())
    assert new["version"] == 2
    for name in old.keys() - {"version", "stamp", "history", "corrections", "tiers", "dismissed"}:
        assert new[name] == old[name]


def test_members_that_we_do_not_know_are_kept_at_any_depth(talk):
    with inspector.open_review(talk) as review:
        review.set_text(1, "one two")
        review.mark(2, "checked")
    data = json.loads(review.path.read_bytes())

    def places(data):
        correction = next(each for each in data["corrections"] if each["segment"] == 1)
        entry = correction["becomes"][0]
        return [
            data,
            data["source"],
            data["original"]["words"],
            data["history"][0],
            correction,
            entry,
            entry["words"][0],
        ]

    for number, place in enumerate(places(data)):
        place["later"] = {"ŋ": [number]}
    review.path.write_text(json.dumps(data, indent=4))
    with inspector.open_review(talk) as review:
        review.set_text(0, "before it")
        review.set_text(1, "one two three")
    data = json.loads(review.path.read_bytes())
    assert [place["later"] for place in places(data)] == [{"ŋ": [number]} for number in range(7)]
    assert inspector.open_transcript(review.path).segments.texts()[:2] == ["before it", "one two three"]


def test_the_history_gives_the_common_ancestor_of_copies_taken_in_the_middle_of_work(tmp_path):
    def ancestor(*sources):
        saved = [read_saved(source.with_suffix(".review.json")) for source in sources]
        return common_ancestor(*((each.corrections, each.history) for each in saved))

    mine = written(tmp_path / "mine", "talk.txt", "a\nb\nc\n")
    with inspector.open_review(mine, "A") as review:
        review.set_text(0, "first sitting")
    with inspector.open_review(mine, "A") as review:
        review.set_text(1, "shared")
        review.save()
        shared = read_saved(review.path).corrections
        theirs = shutil.copytree(mine.parent, tmp_path / "theirs") / mine.name
        review.set_text(1, "mine")
    for text in ("theirs", "theirs again"):
        with inspector.open_review(theirs, "B") as review:
            review.set_text(0, text)
            review.set_note(2, "ft", text)
    assert ancestor(mine, theirs) == shared
    assert ancestor(theirs, mine) == shared
    assert [each["author"] for each in json.loads(review.path.read_bytes())["history"]] == ["A", "A", "B", "B"]
    with inspector.open_review(stranger := written(tmp_path / "stranger", "talk.txt", "a\nb\nc\n")) as review:
        review.set_text(1, "shared")
    assert ancestor(mine, stranger) == Corrections()


def test_a_review_file_leads_to_no_tokenizer_on_another_computer(tmp_path):
    with inspector.open_review(written(tmp_path, "talk.txt", "a\n")) as review:
        review.set_text(0, "b")
    saved = tmp_path / "talk.review.json"
    stored = json.loads(saved.read_text("utf-8"))
    unsaid = {"family": None, "options": {}, "reason": "", "problem": ""}
    stored["original"]["tokenizer"] = {"name": "tuned", "source": "//lab/models/tuned", "available": True, **unsaid}
    saved.write_text(json.dumps(stored), "utf-8")
    assert inspector.open_transcript(saved).choice.spec.source == str(tmp_path / "tuned")
