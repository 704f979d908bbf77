"""Tools with small replies, for an agent over MCP or a model that explores."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from math import ceil
from typing import Literal

from factmine.errors import UsageError
from factmine.exports.summary import coverage_lines
from factmine.jobs.counting import count_in
from factmine.jobs.search.line_search import check_regex
from factmine.jobs.search.search_job import search
from factmine.jobs.show import MOST_LINES, ShownLine, show_by_line
from factmine.jobs.size import size
from factmine.jobs.tool_replies import Piece, ToolReply, starts_of
from factmine.results import FileSize, Size
from factmine.runtime.pipeline import convert_each, look_through
from factmine.runtime.run import Run
from factmine.settings import Settings
from factmine.wording import counted
from factmine_facts.coverage import Account, Coverage, CoverageGap, Entry, FileCoverage, as_ranges
from factmine_ingest.bulk.line_file import LineFile, decode
from factmine_ingest.characters import clean
from factmine_ingest.document import Document, Kind
from factmine_ingest.formats import is_bulk
from factmine_ingest.gaps import Gap
from factmine_ingest.locators import Unit, parse_evidence_path

_MOST_MATCHES = 1000
_RANGE_BYTES = 64 * 1024
"""About a dozen replies of `read`."""
_USUAL_PARTS, _MOST_PARTS = 32, 1000
_OPENING = 80
_FEW = 5


@dataclass
class Toolbox:
    """Remembers what it has read and what it has only searched."""

    settings: Settings
    everything: tuple[str, ...] = (".",)
    allowed: frozenset[str] | None = None
    """The only files that may be read, where no root confines them."""
    _files: dict[str, FileCoverage] = field(default_factory=dict)
    _read: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    _searched: defaultdict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    _gaps: defaultdict[str, dict[CoverageGap, None]] = field(
        default_factory=lambda: defaultdict(dict)
    )

    _delivered: defaultdict[tuple[str, int], set[Piece]] = field(
        default_factory=lambda: defaultdict(set)
    )
    """By an evidence path and the hash of its text."""

    def size(self, path: str = "") -> ToolReply:
        """Count files, bytes, pages and lines, and say how to go through them. Use it first."""
        found = size(*self._paths(path), settings=self.settings)
        total = f"{counted(found.files, 'file')}, {_extent(found)}"
        head = [total, *_passed_over(found.coverage), f"Plan: {found.plan}", "Largest:"]
        return ToolReply(head, [f"{f.source}: {_extent(f)}" for f in found.largest])

    def outline(self, path: str = "", parts: int | None = None) -> ToolReply:
        """A folder's files; a document's headings; a file of code's definitions; or a log cut
        into disjoint ranges to hand to sub-agents, as many as `parts`."""
        if parts is not None and not 1 <= parts <= _MOST_PARTS:
            raise UsageError(f"parts must be from 1 to {_MOST_PARTS:,}")
        with Run(self._paths(path), self.settings) as run:
            source, *others = run.sources
            if others:
                return ToolReply(_passed_over(run.coverage), [s.name for s in run.sources])
            if is_bulk(source.path) and not source.gap:
                cut = look_through(run, source, partial(_ranges, source.name, parts))
                ranges = [] if isinstance(cut, Gap) else cut
                total = f"{counted(len(ranges), 'disjoint range')}, each with how it begins."
                return ToolReply([total, *_caveats(run.coverage)], ranges)
            (converted,) = convert_each(run, run.sources)
            document = converted.document
            heads = (block for block in document.blocks if block.kind in (Kind.HEADING, Kind.CODE))
            lines = [
                f"{converted.path_of(b.span)} {'#' * b.level} "
                + document[b.span].splitlines()[0].strip()
                for b in heads
            ]
            return ToolReply(coverage_lines(run.coverage, _FEW), lines)

    def search(
        self, query: str, path: str = "", match: Literal["words", "literal", "regex"] = "words"
    ) -> ToolReply:
        """Find lines of logs and passages of documents, by words, a literal or an RE2 regex."""
        found = search(
            query, *self._paths(path), match=match, limit=_MOST_MATCHES, settings=self.settings
        )
        self._note(found.coverage, query)
        total = f"{found.matches:,} matching lines or passages, each counted once"
        if found.matches > len(found.passages):
            total += f"; the first {len(found.passages):,} can be listed"
        return ToolReply(
            [f"{total}.", *_caveats(found.coverage)],
            [f"{p.evidence_path} {p.text}" for p in found.passages],
        )

    def read(self, evidence_path: str) -> ToolReply:
        """The text at a path such as a.pdf#page=12, a.docx#paragraph=41 or a.log:100-140."""
        citation = parse_evidence_path(evidence_path)
        if self.allowed is not None and (citation is None or citation.source not in self.allowed):
            raise UsageError(f"{evidence_path}: is no evidence path in the files that were named")
        found, lines = show_by_line(evidence_path, self.settings)
        self._note_gaps(found.coverage)
        (file,) = found.coverage.files
        self._files[file.source] = file
        texts = tuple(line.text for line in lines)
        cited = citation.numbers if citation else range(0)

        def on_delivery(pieces: set[Piece]) -> None:
            delivered = self._delivered[evidence_path, hash(texts)]
            delivered |= pieces
            self._read[file.source] |= _units_delivered(lines, delivered, _within(cited, file))

        gaps = [f"Gap: {gap}" for gap in found.coverage.gaps[:3]]
        return ToolReply(gaps, texts, [line.evidence_path for line in lines], on_delivery)

    def count(self, path: str = "", pattern: str = "", field: str = "") -> ToolReply:
        """Count every match of an RE2 pattern, by its first group. Or count every value of a
        field (a.b, through lists) in JSON lines: in those that match, if there is a pattern."""
        check_regex(pattern)
        with Run(self._paths(path), self.settings) as run:
            total, groups = count_in(run, pattern, field)
            coverage = run.coverage
        self._note(coverage, pattern or field)
        return ToolReply([total, *_caveats(coverage)], groups)

    def unsearched_ranges(self, path: str = "") -> ToolReply:
        """For each file: what has been read, what only searched and for what, and what neither."""
        with Run(self._paths(path), self.settings) as run:
            standings = [self._standing(source.name) for source in run.sources]
            return ToolReply(_passed_over(run.coverage), standings)

    def note_read(self, source: str, numbers: range) -> None:
        # This is for a caller that delivers the text of `read` in a form of its own.
        if file := self._files.get(source):
            self._read[source].update(_within(numbers, file))

    def account(self, source: str) -> Account:
        # Return what the tools have read of a file, and its gaps. A docstring would make it a tool.
        file = self._files.get(source)
        unit, total = (file.unit, file.total) if file else (Unit.FILE, 1)
        left_out = tuple(file.left_out.items()) if file else ()
        entry = Entry(source, Document("", (), (), unit, total, left_out=left_out))
        entry.keep_only(
            {n for n in self._read[source] if 0 < n <= total}, tuple(self._searched[source]) or None
        )
        for gap in self._gaps[source]:
            numbers = [n for first, last in gap.ranges for n in range(first, last + 1)]
            entry.record(gap.state, gap.cause, gap.remedy, numbers)
        return entry.close()

    def _standing(self, source: str) -> str:
        if source not in self._files:
            return f"{source}: neither read nor searched"
        file, read = self._files[source], as_ranges(self._read[source])
        edges = [0, *(edge for pair in read for edge in pair), file.total + 1]
        rest = [(a + 1, b - 1) for a, b in zip(edges[::2], edges[1::2], strict=True) if b - a > 1]
        read_ranges, other_ranges = (
            ", ".join(f"{a}-{b}" for a, b in ranges) or "none" for ranges in (read, rest)
        )
        queries = ", ".join(map(repr, self._searched[source]))
        state = f"only searched, for {queries}" if queries else "neither read nor searched"
        return f"{source}: {file.unit}s read: {read_ranges}; {state}: {other_ranges}"

    def _paths(self, path: str) -> tuple[str, ...]:
        return (path,) if path else self.everything

    def _note_gaps(self, coverage: Coverage) -> None:
        for gap in coverage.gaps:
            self._gaps[gap.source][gap] = None

    def _note(self, coverage: Coverage, query: str) -> None:
        self._note_gaps(coverage)
        for file in coverage.files:
            if file.unit is not Unit.FILE:
                self._files[file.source] = file
                self._searched[file.source][query] = None


def _extent(of: Size | FileSize) -> str:
    return f"{of.bytes:,} bytes, {of.pages:,} pages, {of.lines:,} lines"


def _caveats(coverage: Coverage) -> list[str]:
    is_short = coverage.gaps or coverage.unread_parts
    return [*coverage_lines(coverage, _FEW), *_passed_over(coverage)] if is_short else []


def _passed_over(coverage: Coverage) -> list[str]:
    names = [file.source for file in coverage.files if file.unit is Unit.FILE and file.left_out]
    more = f" and {len(names) - _FEW:,} more" if names[_FEW:] else ""
    notice = (
        f"Hidden or ignored, and read only if named as the path: {', '.join(names[:_FEW])}{more}"
    )
    return [notice] if names else []


def _ranges(source: str, parts: int | None, file: LineFile) -> tuple[list[str], set[int]]:
    length = sum(len(window.data) for window in file.windows())
    total = file.count()
    if not total:
        return [], set()
    wanted = parts or min(ceil(length / _RANGE_BYTES), _USUAL_PARTS)
    # Each range must be one that `read` takes.
    number = min(max(wanted, ceil(total / MOST_LINES)), total)
    edges = [1 + total * part // number for part in range(number + 1)]
    openings = {n: clean(decode(line))[:_OPENING] for n, line in file.read(edges[:-1]).items()}
    return [f"{source}:{a}-{b - 1} {openings.get(a, '')}" for a, b in pairwise(edges)], set()


def _within(numbers: range, file: FileCoverage) -> range:
    return range(max(numbers.start, 1), min(numbers.stop, file.total + 1))


def _units_delivered(lines: list[ShownLine], delivered: set[Piece], cited: range) -> set[int]:
    """Return the units whose every piece was delivered. One with no text follows the one before."""
    is_whole: dict[int, bool] = {}
    for index, line in enumerate(lines):
        has_gone = all((index, start) in delivered for start in starts_of(line.text))
        for unit in line.units:
            is_whole[unit] = has_gone and is_whole.get(unit, True)
    is_read = is_whole[min(is_whole)] if is_whole else False
    return {unit for unit in cited if (is_read := is_whole.get(unit, is_read))}
