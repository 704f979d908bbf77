import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factmine_extract.text.languages import languages

LOOKAROUND = re.compile(r"\(\?<?[=!]")
LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZàáäéíîóöüÖßÿ’', -"


def without_lookarounds(pattern):
    """Return a looser pattern, for which Hypothesis can generate text."""
    while found := LOOKAROUND.search(pattern):
        depth, end = 1, found.end()
        while depth:
            depth += {"(": 1, ")": -1}.get(pattern[end], 0)
            end += 1
        pattern = pattern[: found.start()] + pattern[end:]
    return pattern


@pytest.mark.parametrize("kind", ["modals", "undertakings"])
@pytest.mark.parametrize("language", languages(), ids=lambda language: language.code)
@settings(max_examples=150, deadline=None)
@given(st.data())
def test_quick_look_passes_over_no_modal(language, kind, data):
    words = getattr(language, kind)
    modal = data.draw(st.sampled_from(next(language.lists.entries(words.key))))
    pattern = without_lookarounds(modal["pattern"])

    assert words.may_be_in(data.draw(st.from_regex(pattern, fullmatch=True, alphabet=LETTERS)))
