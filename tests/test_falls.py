import pytest

from support.falls import falls


@pytest.mark.parametrize(
    ("before", "now", "expected"),
    [
        ({"usable": 0.9, "junk": 0.1}, {"usable": 0.8, "junk": 0.0}, ["usable 0.9 -> 0.8"]),
        ({"usable": 0.9, "junk": 0.1}, {"usable": 1.0, "junk": 0.2}, ["junk 0.1 -> 0.2"]),
        ({"right": 3}, {"right": 3, "wrong": 1}, ["wrong 0 -> 1"]),
        ({"right": 3, "stated": 5}, {"stated": 4}, ["right 3 -> 0"]),
        ({"false": {"verified": 0}}, {"false": {"verified": 2}}, ["false.verified 0 -> 2"]),
        ({}, {"wrong": 1}, []),
    ],
)
def test_a_fall_goes_by_what_the_figure_means(before, now, expected):
    assert list(falls(before, now)) == expected
