"""Count the ids of a document's requirements, so that none is missed in silence."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from factmine_extract.statements.labels import CODE, Label, Style, may_be_tag, unpadded
from factmine_extract.statements.records.record import PrintedRecord, RecordIndex, RecordState
from factmine_extract.text.languages import WORDS
from factmine_ingest.document import APART, Block, Document, Kind, Span
from factmine_ingest.markers import OBLIGATION

_SHORTEST_STEM = 3
"""Outside brackets, "R1" and "A.2" may be anything."""
_UNCOUNTED = (RecordState.OTHER, RecordState.INFORMATIVE, RecordState.QUOTED)
_NO_BODY = (Kind.CONTENTS, Kind.CODE, Kind.FIGURE, *APART)
_ANY_CODE = r"((?=[^\s,;]{,30}\d)[^\W\d_][^\s,;\[\](){}]{,40}\w)"
_AT_AN_EDGE = re.compile(
    rf"^\W{{,4}}(?:[\w ]{{1,20}}: )?{_ANY_CODE}(?![\w.]*,? [a-z])(?!\w)"
    rf"|(?:[.\[({{<]|\. ){_ANY_CODE}\W{{,3}}$"
)
"""A code at the start or end of a text, unless it is the sentence's subject or object."""
_LONGEST_ID_LINE, _LEAST_UNUSED = 120, 3
_MOSTLY, _LONGEST_SKIP = 0.7, 6
_MOST_PATTERNS = 5
_NEAR = 60
"""The characters on each side of an id that are searched for a word such as "deleted"."""


@dataclass(frozen=True, slots=True)
class Census:
    patterns: tuple[str, ...]
    withdrawn: tuple[str, ...]
    printed: dict[str, Span]
    """The ids of the winning series, each with a place that prints it."""
    not_found: tuple[str, ...]
    """The printed ids that have no text."""
    unused: dict[str, Span]
    """Ids of no winning series, which stand beside duties that have none."""
    skipped: tuple[str, ...]
    """The numbers that a series passes over."""


def census_of(records: Sequence[PrintedRecord], document: Document) -> Census:
    counted = [record for record in records if record.state not in _UNCOUNTED]
    informative = {r.label for r in records if r.state is RecordState.INFORMATIVE}
    listed = [record for record in counted if record.state is RecordState.LISTED]
    labels = {record.label.text: record.label for record in listed}
    tags = _tags_in_series_of(labels.values(), counted) - informative
    index = RecordIndex(listed)
    mentions = {
        label: at
        for label, at in _mentions(tags, records, document).items()
        if not _is_second_name(at, index, document)
    }
    withdrawn = _withdrawn(counted, mentions, document)
    printed = _first_places(tags, counted) | mentions
    return Census(
        _patterns(listed),
        tuple(label for label in withdrawn if label not in labels),
        printed,
        tuple(label for label in printed if label not in labels and label not in withdrawn),
        _unused([r for r in records if r.state is not RecordState.OTHER], document),
        tuple(_skipped([*printed, *(label.text for label in informative)])),
    )


def _tags_in_series_of(labels: Iterable[Label], records: Sequence[PrintedRecord]) -> set[Label]:
    series = {label.series for label in labels}
    return {r.label for r in records if r.label.style is Style.TAG and r.label.series in series}


def _first_places(tags: set[Label], records: Sequence[PrintedRecord]) -> dict[str, Span]:
    places = {r.label.text: Span(r.start, r.end) for r in reversed(records) if r.label in tags}
    return dict(reversed(places.items()))


def _withdrawn(
    records: Sequence[PrintedRecord], mentions: dict[str, Span], document: Document
) -> dict[str, None]:
    """Return, in order, the ids that their record or a change log marks as withdrawn."""
    marked = {r.label.text: None for r in records if r.state is RecordState.WITHDRAWN}
    return marked | {label: None for label, at in mentions.items() if _is_told_gone(at, document)}


def _unused(records: Sequence[PrintedRecord], document: Document) -> dict[str, Span]:
    """Return the family of codes that stands beside many duties with no id, if there is one."""
    labels = {record.label.text for record in records}
    blocks = _untagged_blocks(records, document)
    has_duty = [OBLIGATION.search(document[block.span]) is not None for block in blocks]
    families: defaultdict[str, dict[str, Span]] = defaultdict(dict)
    beside: defaultdict[str, set[str]] = defaultdict(set)
    for n, block in enumerate(blocks if any(has_duty) else ()):
        is_beside = has_duty[n] or _is_line_beside_duty(n, blocks, has_duty)
        if block.cells and not is_beside:
            continue
        for span in _codes_at_edges(block, document):
            if (code := document[span]) not in labels and may_be_tag(code):
                family = re.sub(r"[\d.]+", "0", code)
                families[family].setdefault(code, span)
                if is_beside:
                    beside[family].add(code)
    most = max(families, key=lambda family: len(beside[family]), default="")
    is_many = len(families[most]) >= max(_LEAST_UNUSED, len(labels) / 10)
    return families[most] if is_many and 3 * len(beside[most]) > sum(has_duty) else {}


def _untagged_blocks(records: Sequence[PrintedRecord], document: Document) -> list[Block]:
    taken = RecordIndex([r for r in records if r.label.style is Style.TAG or not r.binds])
    body = (block for block in document.blocks if block.kind not in _NO_BODY)
    return [block for block in body if not taken.within(block.span)]


def _is_line_beside_duty(index: int, blocks: list[Block], has_duty: list[bool]) -> bool:
    block = blocks[index]
    is_short = block.span.end - block.span.start < _LONGEST_ID_LINE
    near = (n for n in (index - 1, index + 1) if 0 <= n < len(blocks) and _touch(block, blocks[n]))
    return is_short and any(has_duty[n] for n in near)


def _codes_at_edges(block: Block, document: Document) -> Iterator[Span]:
    """Yield each code, whatever its shape, that opens or closes the block or one of its cells."""
    for span in block.cells or [block.span]:
        for match in _AT_AN_EDGE.finditer(document[span]):
            start, end = match.span(match.lastindex or 0)
            yield Span(span.start + start, span.start + end)


def _touch(first: Block, second: Block) -> bool:
    return (
        max(first.span.start - second.span.end, second.span.start - first.span.end)
        < _LONGEST_ID_LINE
    )


def _skipped(labels: Sequence[str]) -> Iterator[str]:
    """Yield the ids missing from each series that counts by ones. Others leave gaps on purpose."""
    counts: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for label in labels:
        if found := re.fullmatch(r"(.*?)(\d{1,9})", label):
            counts[found[1]][int(found[2])] = found[2]
    for stem, numbers in counts.items():
        steps = list(pairwise(sorted(numbers)))
        if sum(b - a == 1 for a, b in steps) >= max(_MOSTLY * len(steps), 2):
            for a, b in (step for step in steps if step[1] - step[0] <= _LONGEST_SKIP):
                yield from (f"{stem}{n:0{len(numbers[a])}}" for n in range(a + 1, b))


def _mentions(
    tags: set[Label], records: Sequence[PrintedRecord], document: Document
) -> dict[str, Span]:
    """Find ids of these series that have no record, and are no group or part of one that has."""
    series = {(tag.shape, tag.series) for tag in tags}
    stems = tuple({tag.series for tag in tags})
    known = {record.label.text for record in records}
    known |= {label[: cut.start()] for label in known for cut in re.finditer(r"[-.(]", label)}
    plain = set(map(unpadded, known))
    worded = "|".join(re.escape(stem) for stem in stems if " " in stem)
    pattern = re.compile(rf"\b(?:{worded})\d+(?:[-.]\d+)*|{CODE.pattern}") if worded else CODE
    mentions: dict[str, Span] = {}
    for match in pattern.finditer(document.text) if tags else ():
        if match[0] in known or not match[0].startswith(stems):
            continue
        label = Label(match[0], Style.TAG)
        is_clear = len(label.series) >= _SHORTEST_STEM or document.text[match.start() - 1] == "["
        whole = re.sub(r"(?:\(\w+\))+$|(?<=\d)[a-z]$", "", match[0])
        is_new = unpadded(whole) not in plain
        if is_clear and is_new and (label.shape, label.series) in series:
            mentions.setdefault(match[0], Span(*match.span()))
    return mentions


def _is_second_name(mention: Span, listed: RecordIndex, document: Document) -> bool:
    """Whether the mention opens a row that is listed under another id."""
    row = document.blocks[document.position_at(mention.start)]
    return row.cells[:1] == (mention,) and bool(listed.within(row.span))


def _is_told_gone(mention: Span, document: Document) -> bool:
    """Whether a change log withdraws the id, as in "Removed R-7" or "R-7 was deleted"."""
    for match in re.finditer(rf"{re.escape(document[mention])}(?![\w.]?\w)", document.text):
        before = document.text[max(match.start() - _NEAR, 0) : match.start()]
        after = document.text[match.end() : match.end() + _NEAR]
        clause = re.split(r"\. |\n|;", before)[-1] + " " + re.split(r"\. |\n|;", after)[0]
        if WORDS.phrases("statements.withdrawn").search(clause):
            return True
    return False


def _patterns(listed: Sequence[PrintedRecord]) -> tuple[str, ...]:
    counts = Counter((record.label.shape, record.place) for record in listed)
    first = {(record.label.shape, record.place): record for record in reversed(listed)}
    return tuple(
        f"{count} like {first[key].label.text}, {key[1].wording}"
        for key, count in counts.most_common(_MOST_PATTERNS)
    )
