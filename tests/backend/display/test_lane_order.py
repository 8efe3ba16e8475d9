import pytest

from inspector.backend.display.lane_order import distinct_short_names


def shorten(name):
    return name if len(name) <= 11 else f"{name[:5]}…{name[-5:]}"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Ana", "Words", "Ben", "Words"], ["Ana", "Words", "Ben", "Words"]),
        (["Person1 (Language)", "Person2 (Language)", "Ana"], ["…son1 (L…", "…son2 (L…", "Ana"]),
        (
            ["speaker A x left channel", "speaker B x left channel", "speaker B y left channel"],
            ["…er A x le…", "…er B x le…", "…er B y le…"],
        ),
        (
            ["first-a-long-1-stretch-x-name", "first-a-long-2-stretch-x-name", "first-b-long-1-stretch-y-and-x-name"],
            ["1 fir…-name", "2 fir…-name", "3 fir…-name"],
        ),
    ],
)
def test_names_that_are_cut_short_still_differ(names, expected):
    assert distinct_short_names(names, shorten) == expected
