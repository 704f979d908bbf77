"""Which figures of a set are worse than they were."""

import re

_BETTER_IF_LOWER = re.compile(
    r"junk|wrong|denied|missed|others|verified_wrong|under_another_id|falsely_flagged"
    r"|false|false_(alarms|backed|met)|false\.(verified|supported)|true[._]contradicted"
)
_BETTER_IF_HIGHER = re.compile(
    r"usable|verified|recall|precision|(word_)?f1|modality|cited|right|absent|accuracy|on_page"
    r"|found(_as_often)?|briefed|passed|true_backed|false[._]contradicted|needles|story_in_order"
    r"|survived|flagged|\w+\.exact|\w+_right|left_open"
)


def falls(before, now):
    """Yield the scores that got worse. Other figures, such as a key's size, are ignored."""
    olds, news = dict(_figures(before)), dict(_figures(now))
    for name in olds | news if olds else ():
        old, new = olds.get(name, 0), news.get(name, 0)  # A tally leaves out its zeros.
        worse_if = _BETTER_IF_LOWER if new > old else _BETTER_IF_HIGHER
        if new != old and worse_if.fullmatch(name):
            yield f"{name} {old} -> {new}"


def _figures(row, prefix=""):
    for name, value in row.items():
        if isinstance(value, dict):
            yield from _figures(value, f"{prefix}{name}.")
        elif isinstance(value, int | float):
            yield prefix + name, value
