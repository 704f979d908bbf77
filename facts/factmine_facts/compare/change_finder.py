"""Say what changed, from an alignment."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product, zip_longest

from rapidfuzz.fuzz import partial_ratio_alignment

from factmine_extract.requirements.exclusions import is_stub
from factmine_extract.statements.statement_text import Wording
from factmine_extract.text.tokens import words
from factmine_facts.compare.alignment import Alignment
from factmine_facts.compare.change import ChangeKind, Linked
from factmine_facts.compare.margin_changes import without_edition
from factmine_facts.compare.plain_text import OtherSide
from factmine_facts.compare.renumbered_citations import renumbered
from factmine_facts.compare.segments import Segment
from factmine_facts.compare.sides import SegmentedFile, Side
from factmine_facts.gate.differences import Difference, differences
from factmine_facts.gate.edits import Edit, edits_between
from factmine_facts.gate.fingerprint import fingerprint
from factmine_ingest.document import Kind
from factmine_ingest.markers import OBLIGATION

_WORD = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")
_LEAST_ALIKE = 85


@dataclass(frozen=True, slots=True)
class Changed:
    """A change whose sides are yet to be admitted as facts."""

    kind: ChangeKind
    old: Segment | None
    new: Segment | None
    differences: Sequence[Difference] = ()
    link: Linked | None = None
    shown: tuple[Segment, Segment] | None = None
    """The shares to show of statements that were split or merged."""
    faces_gap: bool = False
    """Its place on the other side was not read, so there is no saying that it changed."""

    @property
    def position(self) -> int:
        segment = self.new or self.old
        return segment.position if segment else 0


class ChangeFinder:
    def __init__(self, alignment: Alignment, old: Side, new: Side, files: dict[int, int]) -> None:
        self._alignment, self._sides = alignment, (old, new)
        self._files = files, {b: a for a, b in files.items()}
        self._repeats = Counter((segment.file, segment.key) for segment in alignment.old)
        self._pairs = {(a.key, b.key) for a, b in alignment.forward.items() if a.key != b.key}
        self._lone_keys = {
            s.key for side in (alignment.old, alignment.new) for s in alignment.left(side)
        }
        self._parts: defaultdict[Segment, list[Segment]] = defaultdict(list)
        for link in alignment.links:
            whole, part = (link.old, link.new) if link.kind == "split" else (link.new, link.old)
            partner = alignment.forward.get(whole) or alignment.backward[whole]
            self._parts[whole] += [part] if self._parts[whole] else [partner, part]
        self._in_order = _in_order(alignment.forward)
        same = {a: b for a in self._in_order if a.key == (b := alignment.forward[a]).key}
        back = {b: a for a, b in same.items()}
        self._others = OtherSide(alignment.new, same), OtherSide(alignment.old, back)
        self._kept_headings = {
            (old.file, old.section)
            for old, new in alignment.forward.items()
            if old.kind is new.kind is Kind.HEADING and old.section == new.section
        }

    def changes(self) -> list[Changed]:
        alignment = self._alignment
        links = {
            link.old if link.kind == "split" else link.new: link.kind for link in alignment.links
        }
        in_order = self._in_order
        found = [
            self._of_pair(old, new, links.get(old) or links.get(new), old in in_order)
            for old in alignment.old
            if (new := alignment.forward.get(old))
        ]
        found += [self._of_pair(link.old, link.new, link.kind, True) for link in alignment.links]
        found += [change for run in alignment.regrouped for change in _of_run(*run)]
        return [*filter(None, found), *self._one_sided(0), *self._one_sided(1)]

    def _of_pair(
        self, old: Segment, new: Segment, link: Linked | None, in_order: bool
    ) -> Changed | None:
        if old.key != new.key and (cut := self._cut_short(old, new)):
            return cut
        shown = self._share_of(old, new), self._share_of(new, old)
        if old.row and new.row and bool(old.wording.text) != bool(new.wording.text):
            # Only one side's table was read as having ids.
            shown = _as_whole_row(old), _as_whole_row(new)
        if found := self._differences(*shown) or _hyphens(old, new):
            is_margin = old.kind is new.kind is Kind.MARGIN
            if is_margin and without_edition(old.text) == without_edition(new.text):
                found = [replace(difference, edit=Edit.EDITORIAL) for difference in found]
            return Changed("modified", old, new, found, link, shown=shown)
        return Changed("moved", old, new) if self._has_moved(old, new, in_order) else None

    def _has_moved(self, old: Segment, new: Segment, in_order: bool) -> bool:
        """Return whether the same words now have another id, place or subject."""
        if Kind.MARGIN in (old.kind, new.kind):
            return False
        is_renumbered = bool(old.label and new.label) and words(old.label) != words(new.label)
        # Of words that recur, such as a table's header, nobody can say which copy went where.
        is_single = bool(old.label) or self._repeats[old.file, old.key] == 1
        is_elsewhere = self._files[0].get(old.file) != new.file or (
            is_single and not in_order and old.section != new.section
        )
        is_relocated = new.kind is not Kind.HEADING and new.text.count(" ") > 2 and is_elsewhere
        return is_renumbered or is_relocated or (is_single and self._has_other_subject(old, new))

    def _share_of(self, whole: Segment, part: Segment) -> Segment:
        """Return the words of a split or merged statement that its other parts do not have."""
        text = whole.wording.text
        for other in (piece for piece in self._parts.get(whole, ()) if piece is not part):
            match = partial_ratio_alignment(other.wording.text, text, score_cutoff=_LEAST_ALIKE)
            if match and match.dest_end - match.dest_start < len(text):
                start = text.rfind(" ", 0, match.dest_start + 1) + 1
                rest = text[match.dest_end - 1 :].partition(" ")[2]
                text = f"{text[:start]}{rest}".strip(" ,;")
        if text == whole.wording.text or not text:
            return whole
        return _worded(whole, text, replace(whole.wording, text=text))

    def _differences(self, old: Segment, new: Segment) -> list[Difference]:
        """Return the differences, except those in the context that are reported where they are."""
        if old.wording == new.wording:
            return []
        was, now = replace(old.wording, subject=()), replace(new.wording, subject=())
        lead_ins = tuple(fingerprint(wording.lead_in).casefold() for wording in (was, now))
        if not all(lead_ins) or lead_ins in self._pairs or self._lone_keys.intersection(lead_ins):
            was = replace(was, lead_in=now.lead_in)
        was, now = self._comparable_cells(0, was, new), self._comparable_cells(1, now, old)
        if old.header and new.header and bool(was.text) == bool(now.text):
            was = _renamed(was, old.header, new.header, now)
        elif not (old.has_fields and new.has_fields):
            was, now = Wording(old.text, was.lead_in), Wording(new.text, now.lead_in)
        works = self._sides[0].files[old.file].references, self._sides[1].files[new.file].references
        if was.text != now.text:
            was = replace(was, text=renumbered(was.text, *works))
        language = self._sides[1].language_of(new)
        found = differences(was, now, language)
        if not found and fingerprint(was.text).casefold() != fingerprint(now.text).casefold():
            # An equal quantity in other units changes nothing, but it is an edit.
            edits = edits_between(was.text, now.text, language)
            return [Difference("text", Edit.EDITORIAL, before, after) for _, before, after in edits]
        return found

    def _comparable_cells(self, side: int, wording: Wording, other: Segment) -> Wording:
        """Drop the fields of a record that the other side prints beside it."""
        names = {*other.header, *(name for name, _ in other.wording.cells)}
        cells = tuple(
            (name, text)
            for name, text in wording.cells
            if name in names or not self._others[side].prints_beside(text, other)
        )
        return replace(wording, cells=cells)

    def _has_other_subject(self, old: Segment, new: Segment) -> bool:
        """Return whether the heading differs, though neither heading is new, gone or reworded."""
        headings = zip(reversed(old.subject), reversed(new.subject), strict=False)
        differing = next((pair for pair in headings if pair[0] != pair[1]), ())
        return (
            bool(differing)
            and new.kind is not Kind.HEADING
            and all((old.file, heading) in self._kept_headings for heading in differing)
        )

    def _cut_short(self, old: Segment, new: Segment) -> Changed | None:
        """Return a change that faces a gap, if one side lacks only what is on an unread page."""
        for side, (whole, part) in enumerate(((old, new), (new, old))):
            unread = self._sides[1 - side].files[part.file].unread
            borders = {part.units[0] - 1, part.units[1] + 1}
            if part.key in whole.key and borders.intersection(unread or ()):
                return _lone(side, whole, faces_gap=True)
        return None

    def _one_sided(self, side: int) -> Iterator[Changed]:
        alignment = self._alignment
        segments = (alignment.old, alignment.new)[side]
        partners = (alignment.forward, alignment.backward)[side]
        anchors: defaultdict[int, list[Segment]] = defaultdict(list)
        for segment in segments:
            if segment in partners and partners[segment].file == self._files[side].get(
                segment.file
            ):
                anchors[segment.file].append(segment)
        others = self._sides[1 - side].files
        strays = any(
            file.unread is None for n, file in enumerate(others) if n not in self._files[1 - side]
        )
        removed = {segment.label for segment in alignment.left(alignment.old)} - {""}
        for segment in alignment.left(segments):
            if side and segment.label in removed and is_stub(segment.text):
                continue  # It only marks the removal, which is reported.
            if (file := self._files[side].get(segment.file)) is None:
                yield _lone(side, segment, faces_gap=strays)
            elif not self._is_only_set_otherwise(side, segment, others[file]):
                is_unread = _faces_gap(segment, others[file], anchors[segment.file], partners)
                yield _lone(side, segment, faces_gap=is_unread)

    def _is_only_set_otherwise(self, side: int, segment: Segment, other: SegmentedFile) -> bool:
        """Return whether the segment seems to be missing only because of the layout.

        Another format has other page headers, or none. A header with an obligation still counts.
        """
        if self._others[side].prints(segment):
            return True
        file = self._sides[side].files[segment.file]
        is_other = file.source.rpartition(".")[2].lower() != other.source.rpartition(".")[2].lower()
        return is_other and segment.kind is Kind.MARGIN and not OBLIGATION.search(segment.text)


def _worded(segment: Segment, text: str, wording: Wording) -> Segment:
    other = replace(segment, text=text, wording=wording)
    other.file, other.position = segment.file, segment.position
    return other


def _as_whole_row(segment: Segment) -> Segment:
    text = " | ".join(text for _, text in segment.row)
    return _worded(segment, text, Wording("", cells=segment.row, subject=segment.wording.subject))


def _hyphens(old: Segment, new: Segment) -> list[Difference]:
    """Find hyphens that were added or dropped inside a line, as in "re-cover" for "recover"."""
    if old.text == new.text or old.is_ocr or new.is_ocr:
        return []
    old_words, new_words = (
        {word.replace("-", "").casefold(): word for word in _WORD.findall(segment.text)}
        for segment in (old, new)
    )
    return [
        Difference("text", Edit.WORDING, word, new_words[key])
        for key, word in old_words.items()
        if key in new_words and word.count("-") != new_words[key].count("-")
        if key not in (*old.broken_words, *new.broken_words)
    ]


def _lone(side: int, segment: Segment, *, faces_gap: bool) -> Changed:
    if side:
        return Changed("added", None, segment, faces_gap=faces_gap)
    return Changed("removed", segment, None, faces_gap=faces_gap)


def _renamed(was: Wording, old: Sequence[str], new: Sequence[str], now: Wording) -> Wording:
    """Return the old wording with the new names of the columns whose headers were reworded."""
    gone, come = (
        [name for name in old if name not in new],
        [name for name in new if name not in old],
    )
    if len(gone) != len(come):
        # The columns were cut otherwise, so only the order of the cells can be compared.
        is_recut = len(gone) == len(old) or len(come) == len(new)
        is_recut = is_recut and len(was.cells) == len(now.cells)
        gone, come = ([name for name, _ in w.cells if is_recut] for w in (was, now))
    names = dict(zip(gone, come, strict=True))
    # Where two headers were read as one, a cell under that may belong to either.
    for (name, text), (other, same) in product(was.cells, now.cells):
        is_run_together = (name not in new or other not in old) and set(words(name)) & set(
            words(other)
        )
        if is_run_together and text == same and (name, text) not in now.cells:
            names[name] = other
    cells = tuple((names.get(name, name), text) for name, text in was.cells)
    is_kept = was.column in new and now.column in old
    return replace(was, column=was.column if is_kept else now.column, cells=cells)


def _of_run(olds: list[Segment], news: list[Segment]) -> Iterator[Changed]:
    """Report words that are only cut elsewhere as moved, if that gives them other ids."""
    labels = [{segment.label for segment in side} - {""} for side in (olds, news)]
    if all(labels) and labels[0] != labels[1] and len(olds) != len(news):
        link: Linked = "split" if len(news) > len(olds) else "merged"
        for old, new in zip_longest(olds, news):
            yield Changed("moved", old or olds[-1], new or news[-1], link=link)


def _faces_gap(
    segment: Segment,
    other: SegmentedFile,
    anchors: Sequence[Segment],
    partners: dict[Segment, Segment],
) -> bool:
    if not other.unread:
        return other.unread is None
    at = bisect_left(anchors, segment.position, key=lambda anchor: anchor.position)
    first = partners[anchors[at - 1]].units[0] if at else 1
    last = partners[anchors[at]].units[1] if at < len(anchors) else other.extent
    return any(min(first, last) <= page <= max(first, last) for page in other.unread)


def _in_order(pairs: dict[Segment, Segment]) -> set[Segment]:
    """Return the old segments of each file's longest chain of pairs that kept their order."""
    files: defaultdict[int, list[Segment]] = defaultdict(list)
    for old in sorted(pairs, key=lambda segment: segment.position):
        files[old.file].append(old)
    kept = set()
    for segments in files.values():
        tails: list[Segment] = []
        before: dict[Segment, Segment | None] = {}
        for old in segments:
            at = bisect_left(tails, pairs[old].position, key=lambda tail: pairs[tail].position)
            before[old] = tails[at - 1] if at else None
            tails[at : at + 1] = [old]
        link: Segment | None = tails[-1]
        while link:
            kept.add(link)
            link = before[link]
    return kept
