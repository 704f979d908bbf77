"""Carry rows over that may have been cut otherwise from their file than its lines are now.

Those are the rows of a file that has not changed, and of a review that does not say whether it has.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from factmine.exports.lines import Line
from factmine.exports.sources import open_documents
from factmine.review.anchoring import Pairs
from factmine.review.changed_rows import carried_from, carried_whole
from factmine.review.file_matching import sole_pairs
from factmine.review.migrations.workbook_0_1 import SourceNow, is_reworded_piece, may_be_cut_short
from factmine.review.pieces import (
    Spot,
    has_room,
    is_attribute_of,
    is_named_by,
    likely_holders,
    spots_of,
)
from factmine.review_records import Carried, Row
from factmine.settings import Settings
from factmine_extract.statements.statement_text import Wording, subject_of
from factmine_extract.text.languages import Language
from factmine_facts.gate.differences import differences
from factmine_ingest.document import Document

RowsOf = dict[str, list[Row]]
"""The rows by the id of their line."""


class Recut:
    def __init__(
        self,
        files: list[tuple[list[Row], list[Line], Pairs]],
        language: Language,
        settings: Settings,
    ) -> None:
        recut = (_RecutFile(*file, language) for file in files)
        self._files = {file.source: file for file in recut if file.rows}
        doubted = (file.lines[0].evidence[0] for file in self._files.values() if file.is_doubted)
        for source, document in open_documents(doubted, settings):
            if source in self._files:
                self._files[source].read(document)
        self._settled: set[int] = set()

    def placed(self) -> RowsOf:
        """Put each row whose words still stand on the line that holds them."""
        rows_of: RowsOf = {}
        for file in self._files.values():
            self._settled |= file.place(rows_of)
        return rows_of

    def is_settled(self, row: Row) -> bool:
        """Whether the row has its line, or stands as it did and is no longer listed."""
        return id(row) in self._settled

    def add_pieces(self, rows_of: RowsOf) -> None:
        """Add each row that is left to the line that it is part of, if that has a row already."""
        taken = {id(row) for rows in rows_of.values() for row in rows}
        for row, line in (pair for file in self._files.values() for pair in file.holders):
            if (
                id(row) not in taken
                and line.id in rows_of
                and has_room(line, rows_of[line.id], row)
            ):
                rows_of[line.id].append(row)
                taken.add(id(row))
        for file in self._files.values():
            left = [row for row in file.rows if id(row) not in taken and not self.is_settled(row)]
            file.add_reworded(left, rows_of)

    def judged(self, rows_of: RowsOf) -> dict[str, Carried]:
        return dict(pair for file in self._files.values() for pair in file.judged(rows_of))


class _RecutFile:
    def __init__(
        self, rows: list[Row], lines: list[Line], anchors: Pairs, language: Language
    ) -> None:
        self._anchors = anchors
        self.source, self.lines, self._language = lines[0].source, lines, language
        digests = {line.source_digest for line in lines if line.sheet == "facts"} - {None}
        self._is_same = any(row.source_digest in digests for row in rows)
        is_unknown = all(row.source_digest is None and row.context is None for row in rows)
        self.rows = rows if self._is_same or is_unknown else []
        self._now = SourceNow(None, language)

    @property
    def is_doubted(self) -> bool:
        same = {(line.text, line.section) for line in self.lines}
        return not self._is_same and any((r.text, r.section) not in same for r in self.rows)

    def read(self, document: Document) -> None:
        self._now = SourceNow(document, self._language)

    @cached_property
    def _equals(self) -> list[tuple[Row, Line]]:
        """The anchors, and of the rest those that are the only ones with their id and text."""
        taken = {id(entry) for pair in self._anchors for entry in pair}
        rows = [((r.sheet, r.label, r.text), r) for r in self.rows if id(r) not in taken]
        lines = [((n.sheet, n.label, n.text), n) for n in self.lines if id(n) not in taken]
        return [*self._anchors, *sole_pairs(rows, lines)]

    @cached_property
    def holders(self) -> list[tuple[Row, Line]]:
        paired = {id(row) for row, _ in self._equals}
        rows = [row for row in self.rows if row.sheet == "facts" and id(row) not in paired]
        lines = [line for line in self.lines if line.sheet == "facts"]
        return list(likely_holders(rows, lines)) if rows else []

    def place(self, rows_of: RowsOf) -> set[int]:
        """Put the rows on their lines in `rows_of`, and return the identities of those settled."""
        rows_of |= {line.id: [row] for row, line in self._equals}
        settled = {id(row) for row, _ in self._equals}
        labels = {
            line.label: line for line in self.lines if len(line.label) > 3 and line.sheet == "facts"
        }
        self._place_pieces(rows_of, settled, labels)
        for row in (row for row in self.rows if row.label in labels and id(row) not in settled):
            if (line := labels[row.label]).id in rows_of and is_attribute_of(row, line):
                rows_of[line.id].append(row)
                settled.add(id(row))
        return settled | {
            id(row)
            for row in self.rows
            if row.sheet == "facts"
            and (self._is_same or (row.label not in labels and self._now.holds(row)))
        }

    def _place_pieces(self, rows_of: RowsOf, settled: set[int], labels: dict[str, Line]) -> None:
        """Settle each row on the likeliest line that holds its words and has room for it."""
        for row, line in self.holders:
            # After an amendment, a row with another line's id may have been renumbered or swapped.
            is_rivalled = not self._is_same and row.label in labels and not is_named_by(row, line)
            is_free = id(row) not in settled and has_room(line, rows_of.get(line.id, ()), row)
            if is_free and not is_rivalled and (self._is_same or self._now.holds(row, line)):
                rows_of.setdefault(line.id, []).append(row)
                settled.add(id(row))

    def add_reworded(self, rows: list[Row], rows_of: RowsOf) -> None:
        """Put each row with the rows that stood beside it, if their line has a sentence like it."""
        beside: defaultdict[Spot, list[Line]] = defaultdict(list)
        for line in (line for line in self.lines if line.sheet == "facts"):
            for spot in spots_of(row.evidence_path or "" for row in rows_of.get(line.id, ())):
                beside[spot].append(line)
        for row in (row for row in rows if row.sheet == "facts"):
            near = (n for spot in sorted(spots_of([row.evidence_path or ""])) for n in beside[spot])
            if holder := next((n for n in near if is_reworded_piece(row, n, rows_of[n.id])), None):
                rows_of[holder.id].append(row)

    def judged(self, rows_of: RowsOf) -> Iterator[tuple[str, Carried]]:
        row_ids = set(map(id, self.rows))
        lines = [n for n in self.lines if n.id in rows_of and id(rows_of[n.id][0]) in row_ids]
        amended = {
            line.id
            for line in lines
            if line.sheet == "facts"
            and not self._is_same
            and self._is_amended(rows_of[line.id], line)
        }
        # Words that a row lacks are taken for an amendment only if the file shows a surer one.
        if all(self._may_be_cut(rows_of[line.id], line) for line in lines if line.id in amended):
            amended = set()
        for line in lines:
            rows = rows_of[line.id]
            if line.sheet != "facts" and amended:
                yield line.id, carried_from(rows[0], line, self._language)
            else:
                yield (
                    line.id,
                    carried_whole(rows, line, self._language, is_amended=line.id in amended),
                )

    def _is_amended(self, rows: list[Row], line: Line) -> bool:
        if not all(self._is_in_place(row, line) for row in rows):
            return True
        if len(rows) == 1 and not differences(
            Wording(rows[0].text), Wording(line.text), self._language
        ):
            return False
        return not all(self._now.holds(row, line) for row in rows) or self._now.has_grown(
            rows, line
        )

    def _may_be_cut(self, rows: list[Row], line: Line) -> bool:
        return may_be_cut_short(rows, line) and all(
            self._now.holds(row, line) and self._is_in_place(row, line) for row in rows
        )

    def _is_in_place(self, row: Row, line: Line) -> bool:
        """Whether the heading has the same subject, or the row and its heading are where they
        were."""
        old, new = (
            Wording("", subject=subject_of([section or ""]))
            for section in (row.section, line.section)
        )
        cited = spots_of(item.evidence_path for item in line.evidence)
        return not differences(old, new, self._language) or (
            self._now.has(row.section or "")
            and not cited.isdisjoint(spots_of([row.evidence_path or ""]))
        )
