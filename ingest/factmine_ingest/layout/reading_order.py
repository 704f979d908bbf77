"""Let our order of a page and the layout model's compete on how well the text runs on."""

from itertools import combinations, pairwise

from factmine_ingest.document import Kind
from factmine_ingest.layout.doubts import nearest_region
from factmine_ingest.layout.page_model import LaidPassage, Layer, Part, bounds, lines_of
from factmine_ingest.markers import ends_sentence

_PROSE = (Kind.PARAGRAPH, Kind.ITEM)
_JOIN = 2
"""A sentence made whole is worth one step there and one back."""
_LEAST_SPACES = 4
"""The fewest spaces in a line of prose."""


def best_order(parts: list[Part], layer: Layer) -> list[Part]:
    """The model is asked only if an order could do better than ours."""
    if layer.ask_model is None or not _can_be_mended(parts) or not _has_columns(parts):
        return parts
    regions = layer.ask_model(bounds(list(lines_of(parts))))
    if not regions:
        return parts
    model_order = sorted(parts, key=lambda part: nearest_region(next(lines_of([part])), regions))
    is_better = _joins(model_order) > _joins(parts) and _flow(model_order) > _flow(parts)
    return model_order if is_better else parts


def _joins(parts: list[Part]) -> int:
    """Count the sentences that go on from one passage into the next."""
    passages = [part for part in parts if isinstance(part, LaidPassage)]
    return sum(_is_cut(a) and _is_rest(b) and _is_same_type(a, b) for a, b in pairwise(passages))


def _flow(parts: list[Part]) -> int:
    """Score an order by its joins, less its steps to another column."""
    passages = [part for part in parts if isinstance(part, LaidPassage)]
    boxes = (bounds(passage.lines) for passage in passages)
    steps = sum(a[2] < b[0] or b[2] < a[0] for a, b in pairwise(boxes))
    return _JOIN * _joins(parts) - steps


def _can_be_mended(parts: list[Part]) -> bool:
    """A page may open with the rest of a sentence, and close with the start of one."""
    passages = [part for part in parts if isinstance(part, LaidPassage)]
    pairs = [(_is_cut(a), _is_rest(b)) for a, b in pairwise(passages)]
    return (True, False) in pairs and (False, True) in pairs


def _is_same_type(a: LaidPassage, b: LaidPassage) -> bool:
    return abs(a.lines[-1].size - b.lines[0].size) < 1


def _is_cut(passage: LaidPassage) -> bool:
    last = passage.lines[-1].text
    return _is_prose(passage) and passage.full and not ends_sentence(last)


def _is_rest(passage: LaidPassage) -> bool:
    opening = passage.lines[0].text.partition(" ")[0].rstrip(",.")
    return passage.kind is Kind.PARAGRAPH and opening.isalpha() and opening.islower()


def _is_prose(passage: LaidPassage) -> bool:
    return passage.kind in _PROSE and passage.lines[0].text.count(" ") >= _LEAST_SPACES


def _has_columns(parts: list[Part]) -> bool:
    boxes = [bounds(p.lines) for p in parts if isinstance(p, LaidPassage) and _is_prose(p)]
    return any(
        (a[2] < b[0] or b[2] < a[0]) and a[1] < b[3] and b[1] < a[3]
        for a, b in combinations(boxes, 2)
    )
