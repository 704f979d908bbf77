"""Match each old segment to its new form: the same words first, then the most alike."""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from factmine_extract.text.languages import Language
from factmine_extract.text.ranking import content_stems
from factmine_extract.text.tokens import words
from factmine_facts.compare.change import Linked
from factmine_facts.compare.likeness import Vectors
from factmine_facts.compare.margin_changes import without_edition
from factmine_facts.compare.rewriting import rewritten_pairs
from factmine_facts.compare.segments import Segment
from factmine_facts.gate.differences import is_same_text
from factmine_ingest.document import ROWS, Kind

_NEAR_IDENTICAL = 0.8
_LONGEST_RUN = 8
_LEAST_SCORE, _LEAST_COSINE = 0.5, 0.15
_PART_OF = 0.6
_IDS_KEPT, _ALIKE_WITH_ID = 0.8, 0.5
_CUTS = re.compile(r"[.,;:|](?= |$)")
"""The punctuation at which a text is cut into segments or cells."""


@dataclass(frozen=True, slots=True)
class Link:
    """A further pair, of which one side is already paired."""

    old: Segment
    new: Segment
    kind: Linked


class Alignment:
    def __init__(
        self,
        old: list[Segment],
        new: list[Segment],
        files: dict[int, int],
        language: Language,
        *,
        one_to_one: bool = False,
        known: Iterable[tuple[Segment, Segment]] = (),
    ) -> None:
        """Align two sets.

        `files` gives the new file of each old one that has a counterpart. With `one_to_one`, as for
        the rows of a review, nothing is split or merged, and a kept id keeps its row.
        """
        self.old, self.new, self._files, self._language = old, new, files, language
        self._one_to_one = one_to_one
        self.forward: dict[Segment, Segment] = {}
        self.backward: dict[Segment, Segment] = {}
        self.regrouped: list[tuple[list[Segment], list[Segment]]] = []
        """Runs of segments that have the same words, cut at other places."""
        self.links: list[Link] = []
        self._settled: set[Segment] = set()
        for pair in known:
            self._pair(*pair)
        self._match_equal(lambda s: (s.label, s.wording))
        self._match_equal(lambda s: (s.subject, s.label, s.wording.lead_in))
        self._match_equal(lambda s: (s.section, s.label))
        self._match_swapped()
        self._match_equal(lambda s: s.section)
        self._match_rivalled()
        self._match_equal(lambda s: s.label)
        self._match_equal(lambda s: None)
        if not one_to_one:
            self._match_runs(lambda s: [s.text])
            self._match_runs(lambda s: [s.label, s.text, *_cells_beside(s)])
        self._match_equal(lambda s: s.label, across_files=True)
        self._match_equal(lambda s: None, across_files=True)
        if one_to_one:
            self._match_kept_ids()
        self._match_margins()
        self._match_alike()

    def left(self, side: list[Segment]) -> list[Segment]:
        return [segment for segment in side if segment not in self._settled]

    def _pair(self, old: Segment, new: Segment) -> None:
        self.forward[old], self.backward[new] = new, old
        self._settled.update((old, new))

    def _grouped(
        self, key: Callable[[Segment], Hashable]
    ) -> Iterator[tuple[list[Segment], list[Segment]]]:
        """Group the unsettled segments of paired files by key, where both sides have that key."""
        groups: defaultdict[Hashable, tuple[list[Segment], list[Segment]]] = defaultdict(
            lambda: ([], [])
        )
        for segment in self.left(self.old):
            groups[self._files.get(segment.file), key(segment)][0].append(segment)
        for segment in self.left(self.new):
            groups[segment.file, key(segment)][1].append(segment)
        return (group for group in groups.values() if all(group))

    def _match_equal(
        self, context: Callable[[Segment], Hashable], *, across_files: bool = False
    ) -> None:
        waiting: defaultdict[Hashable, deque[Segment]] = defaultdict(deque)
        for segment in self.left(self.new):
            waiting[None if across_files else segment.file, segment.key, context(segment)].append(
                segment
            )
        for segment in self.left(self.old):
            file = None if across_files else self._files.get(segment.file, -1)
            queue = waiting.get((file, segment.key, context(segment)))
            is_distinct = self._one_to_one or not across_files or segment.text.count(" ") > 3
            if queue and is_distinct:
                self._pair(segment, queue.popleft())

    def _match_swapped(self) -> None:
        """Pair by id where two ids trade their values: both have changed, and neither moved."""
        kept = [
            (o[0], n[0])
            for o, n in self._grouped(lambda s: s.label)
            if o[0].label and len(o + n) == 2
        ]
        trades = {(old.key, new.key) for old, new in kept}
        for old, new in kept:
            if (new.key, old.key) in trades and similarity(old, new) > _NEAR_IDENTICAL:
                self._pair(old, new)

    def _match_rivalled(self) -> None:
        """Prefer a near twin under the same heading to an equal that has its twin elsewhere."""
        twins = [
            (old, new)
            for olds, news in self._grouped(lambda s: (s.section, s.key[:8]))
            for old in olds[:20]
            for new in news[:20]
            if similarity(old, new) > _NEAR_IDENTICAL
        ]
        equals = {old.key for old, _ in twins} & {new.key for _, new in twins}
        for old, new in sorted(twins, key=lambda pair: -similarity(*pair)):
            if equals.intersection((old.key, new.key)) and self._settled.isdisjoint((old, new)):
                self._pair(old, new)

    def _match_margins(self) -> None:
        """Pair headers and footers without their dates, since a footer may hold little else."""
        for olds, news in list(
            self._grouped(lambda s: without_edition(s.text) if s.kind is Kind.MARGIN else None)
        ):
            for pair in zip(olds, news, strict=False) if olds[0].kind is Kind.MARGIN else ():
                self._pair(*pair)

    def _match_kept_ids(self) -> None:
        """Pair by id, unless the document was renumbered and the id now stands on other text."""
        kept = [old.label == new.label for old, new in self.forward.items() if old.label]
        is_stable = sum(kept) >= max(_IDS_KEPT * len(kept), 1)
        for olds, news in list(self._grouped(lambda s: s.label)):
            is_kept = is_stable or similarity(olds[0], news[0]) >= _ALIKE_WITH_ID
            if len(olds + news) == 2 and _has_id(olds[0]) and is_kept:
                self._pair(olds[0], news[0])

    def _match_runs(self, parts: Callable[[Segment], list[str]]) -> None:
        def spell(segment: Segment) -> str:
            return "".join(words(" ".join(parts(segment))))

        def is_same(run: tuple[list[Segment], list[Segment]]) -> bool:
            texts = [_CUTS.sub(" ", " ".join(p for s in side for p in parts(s))) for side in run]
            return is_same_text(texts[0], texts[1], self._language)

        for olds, news in list(self._grouped(lambda s: None)):
            old_texts, new_texts = list(map(spell, olds)), list(map(spell, news))
            starts = defaultdict(list)
            for b in range(len(news)):
                starts["".join(new_texts[b : b + _LONGEST_RUN])[:10]].append(b)
            for a in range(len(olds)):
                for b in starts.get("".join(old_texts[a : a + _LONGEST_RUN])[:10], [])[:200]:
                    if ends := _equal_run(old_texts, new_texts, a, b):
                        run = olds[a : ends[0]], news[b : ends[1]]
                        is_recut = len(run[0] + run[1]) > 2 or _is_cut_otherwise(olds[a], news[b])
                        if is_recut and self._settled.isdisjoint(run[0] + run[1]) and is_same(run):
                            self.regrouped.append(run)
                            self._settled.update(run[0] + run[1])
                            break

    def _match_alike(self) -> None:
        language = self._language
        olds, news = self.left(self.old), self.left(self.new)
        vectors = Vectors(
            [*olds, *news],
            lambda s: content_stems(language.modals.pattern.sub("", s.text), language),
        )
        if self._is_rewritten(olds, news, vectors):
            self._match_rewritten(olds, news)
            olds, news = self.left(olds), self.left(news)
        candidates = self._candidates(olds, news, vectors)
        in_place = self._in_place(olds, news)
        scores = {
            (old, new): self._score(old, new, vectors, new in in_place[old])
            for old in olds
            for new in (*candidates[old], *in_place[old])
        }
        ranked = sorted(scores, key=lambda pair: -scores[pair])
        for old, new in ranked:
            if scores[old, new] >= _LEAST_SCORE and self._settled.isdisjoint((old, new)):
                self._pair(old, new)
        for old, new in ranked:
            if (old in self._settled) != (new in self._settled) and not self._one_to_one:
                self._link(old, new, vectors)

    def _match_rewritten(self, olds: list[Segment], news: list[Segment]) -> None:
        """Pair the segments with an id among themselves, and then those without one."""
        for has_id in (True, False):
            before, after = ([s for s in side if _has_id(s) == has_id] for side in (olds, news))
            for pair in rewritten_pairs(before, after, self._language):
                self._pair(*pair)

    def _candidates(
        self, olds: list[Segment], news: list[Segment], vectors: Vectors
    ) -> dict[Segment, list[Segment]]:
        """Map each old segment to the new ones that are near it in wording, or have its label."""
        candidates = vectors.nearest(olds, news, 6)
        for new, near in vectors.nearest(news, olds, 3).items():
            for old in near:
                candidates[old].append(new)
        for before, after in self._grouped(lambda s: s.label):
            for old in before if before[0].label and len(after) < 5 else ():
                candidates[old] += after
        return candidates

    def _in_place(
        self, olds: list[Segment], news: list[Segment]
    ) -> defaultdict[Segment, list[Segment]]:
        """Map each old segment to the new ones about as far past the same unchanged text."""
        positions = [segment.position for segment in news]
        unsettled, near = set(olds), defaultdict(list)
        firsts = {segment.file: segment.position for segment in reversed(self.new)}
        file, expected = None, 0
        for segment in self.old:
            if segment.file != file:
                file, expected = segment.file, firsts.get(self._files.get(segment.file, -1), -9)
            if segment in self.forward:
                expected = self.forward[segment].position
            elif segment in unsettled:
                start = bisect_left(positions, expected - 2)
                near[segment] = [n for n in news[start : start + 5] if n.position <= expected + 2]
            expected += 1
        return near

    def _is_rewritten(self, olds: list[Segment], news: list[Segment], vectors: Vectors) -> bool:
        """Return whether little is the same, and even the closest wording is mostly far off."""
        if len(olds) < 50 or len(self.forward) > 0.25 * len(self.old):
            return False
        sample = vectors.nearest(olds[:: len(olds) // 50], news, 1)
        close = sum(vectors.cosine(old, new) > 0.7 for old, near in sample.items() for new in near)
        return close < 0.4 * len(sample) and any(sample.values())

    def _score(self, old: Segment, new: Segment, vectors: Vectors, in_place: bool) -> float:
        cosine = vectors.cosine(old, new)
        if (old.kind is Kind.HEADING) != (new.kind is Kind.HEADING):
            cosine *= 0.7
        in_order = Indel.normalized_similarity(words(old.text), words(new.text))
        likeness = max((cosine + in_order) / 2, similarity(old, new) - 0.3)
        if cosine < _LEAST_COSINE and similarity(old, new) < _NEAR_IDENTICAL:
            return 0
        if self._files.get(old.file) != new.file:
            return likeness - 0.2
        # An id or a place decides among the alike, and never joins what is unlike.
        same_id = bool(old.label) and old.label == new.label
        return (
            likeness + 0.15 * same_id + 0.1 * in_place + 0.05 * (old.section == new.section) - 0.05
        )

    def _link(self, old: Segment, new: Segment, vectors: Vectors) -> None:
        part, whole = (new, old) if old in self._settled else (old, new)
        partner = self.forward.get(whole) or self.backward.get(whole)
        if partner is None or part.text.count(" ") < 4 or vectors.held_in(part, whole) < _PART_OF:
            return
        # A near copy of the partner is a new or a dropped sibling, and no part of anything.
        if vectors.held_in(part, partner) < vectors.held_in(part, whole) - 0.2:
            self.links.append(Link(old, new, "split" if whole is old else "merged"))
            self._settled.add(part)


def _cells_beside(segment: Segment) -> list[str]:
    return [text for _, text in segment.wording.cells] if segment.wording.text else []


def _is_cut_otherwise(old: Segment, new: Segment) -> bool:
    """Return whether only one is a row, or one has an id or cells that the other runs into."""
    if (old.kind in ROWS) != (new.kind in ROWS):
        return True
    return words(old.text) != words(new.text) and bool(old.label) != bool(new.label)


def _has_id(segment: Segment) -> bool:
    """Return whether the label is an id, rather than the counter of a list."""
    return len(segment.label.strip("().")) > 2


def similarity(old: Segment, new: Segment) -> float:
    return Indel.normalized_similarity(old.key, new.key)


def _equal_run(olds: list[str], news: list[str], a: int, b: int) -> tuple[int, int] | None:
    """Return the ends of the runs from `a` and `b` that spell the same text, if there are any."""
    left, right, i, j = olds[a], news[b], a + 1, b + 1
    while left != right:
        if i - a > _LONGEST_RUN or j - b > _LONGEST_RUN:
            return None
        if right.startswith(left) and i < len(olds):
            left, i = left + olds[i], i + 1
        elif left.startswith(right) and j < len(news):
            right, j = right + news[j], j + 1
        else:
            return None
    return i, j
