"""Check what has no counterpart against the plain text at its place on the other side."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cache, cached_property

from factmine_facts.compare.segments import Segment
from factmine_facts.gate.fingerprint import fingerprint
from factmine_ingest.document import Kind

_CUTS = re.compile(r"[.,;:|](?= |$)|[()•]")
_LEAST_LETTERS, _LONGEST_STRETCH, _BESIDE = 12, 60, 2


class OtherSide:
    """The plain text of the other set.

    `anchors` are the pairs that kept their words and their order, this side first.
    """

    def __init__(self, others: Sequence[Segment], anchors: Mapping[Segment, Segment]) -> None:
        self._others = others
        self._anchors = sorted(
            (anchor.position, other.position) for anchor, other in anchors.items()
        )
        self._between = cache(self._text_between)

    def prints(self, segment: Segment) -> bool:
        """Return whether the segment's words stand at its place here too, cut in another way."""
        key = _spelled(segment)
        if segment.kind is Kind.MARGIN:
            return key in self._whole
        at = bisect_left(self._anchors, (segment.position, 0))
        start = self._anchors[at - 1][1] + 1 if at else 0
        end = self._anchors[at][1] if at < len(self._anchors) else len(self._others)
        is_checked = len(key) >= _LEAST_LETTERS and end - start <= _LONGEST_STRETCH
        return is_checked and key in self._between(start, end)

    def prints_beside(self, text: str, other: Segment) -> bool:
        """Return whether the text stands next to `other`.

        A note may be a field of its record on one side, and a paragraph on the other.
        """
        key = fingerprint(_CUTS.sub(" ", text))
        start = max(other.position - _BESIDE, 0)
        near = (
            segment
            for segment in self._others[start : other.position + _BESIDE + 1]
            if segment is not other
        )
        parts = (
            part
            for segment in near
            for part in (segment.text, *dict(segment.wording.cells).values())
        )
        return len(key) >= _LEAST_LETTERS and key in fingerprint(_CUTS.sub(" ", " ".join(parts)))

    def _text_between(self, start: int, end: int) -> str:
        return "".join(map(_spelled, self._others[start:end]))

    @cached_property
    def _whole(self) -> str:
        return self._text_between(0, len(self._others))


def _spelled(segment: Segment) -> str:
    return fingerprint(_CUTS.sub(" ", f"{segment.label} {segment.text}"))
