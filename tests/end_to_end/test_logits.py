"""A CTC model's logits in the window."""

import numpy as np
from PySide6.QtCore import QRect

from inspector.backend.analysis.right_spelling.answer import TITLE
from inspector.views.timeline.scale import GUTTER
from tests.logits import letters_tokenizer, posteriors


def test_see_the_runner_up_in_the_heat_map_correct_the_word_and_learn_how_likely_that_was(user, tmp_path):
    frames = [*"_" * 20, "A", "|", *"_" * 9, {"C": 0.7, "B": 0.3}, *"___A___T_|", *"_" * 9]
    frames += [*"_" * 9, {"_": 0.8, "I": 0.2}, *"____S__A__T", *"_" * 20, *"|DEFGHJKLMNPQR"]
    np.save(source := tmp_path / "a.npy", posteriors(*frames))
    user.drop(source, letters_tokenizer(tmp_path))
    track = user.window.review.timeline.heat_map
    assert track.isVisible()
    assert [label for label, _ in track.picture.latest.at(630_000)] == ["C", "B"]
    names = track.grab(QRect(GUTTER - 12, 4, 9, track.height() - 8)).toImage()  # of rows thinner than their letters
    assert len({names.pixel(x, y) for x in range(names.width()) for y in range(names.height())}) > 1

    user.click_item(1, "CAT")
    user.press("B", "A", "T", "Return")
    user.click_item(1, "bat")
    right, written, _, tokenizer = user.facts(user.window.review.details.facts)[TITLE]
    assert (right, written) == (("bat", "24% · right"), ("CAT", "56% · written"))  # times 0.8, for no I
    assert "BAT" in tokenizer[1]

    user.window.review.timeline.lanes.setFocus()
    user.press("B", "A", "T", "Space", "I", "Return")
    assert user.session.review.transcript.words.spans()[2] == (1_200_000, 1_220_000)  # where it nearly wrote one

    source.unlink()
    user.press("Ctrl+=")
    assert "a.npy, which cannot be found" in track.picture.problem
    user.window.review.timeline.lanes.setFocus()
    user.press("O", "Space", "N", "Return")
    user.qtbot.waitUntil(lambda: any("timed without the logits" in each for each in user.banners()), timeout=30_000)
    user.window.commands["heat_map"].trigger()
    assert not track.isVisible()
