from inspector.backend.base import bundled
from inspector.backend.text.characters import without_isolates

WORDS = 1


def test_seeing_why_a_word_came_out_wrong_and_taking_another_reading(user):
    review = user.window.review
    user.drop(bundled.OFFLINE_DEMO)
    user.click_item(WORDS, "Cusco")
    title, bars = next(iter(user.facts(review.details.facts).items()))
    assert title == "Weakest token (1 of 3)"
    assert [(label, without_isolates(value)) for label, value in bars[:2]] == [
        ("␣C", "21% · written"),
        ("␣Costco", "21% · gives Costco"),
    ]

    user.press("Alt+O")
    assert user.column(review.readings.list, 1)[:3] == ["Costco", "Cuskel", "Cousco"]
    user.press("3")
    user.refocus()
    assert (review.readings.isVisible(), user.selected) == (False, "Cousco")
    assert user.session.review.transcript.segments.text(1).endswith("in Cousco Quature.")

    user.press("F2", "Alt+O")  # while typing, too
    assert user.column(review.readings.list, 1)[:2] == ["Cusco", "Costco"]
    user.press("Down", "Return")
    user.refocus()
    user.press("s")
    assert user.session.review.transcript.segments.text(1).endswith("in Costcos Quature.")

    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert not user.session.review.transcript.is_touched
    user.press("Alt+O", "Esc")
    assert not review.readings.isVisible()
