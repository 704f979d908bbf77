"""Read a matrix that people have worked in."""

import datetime
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl.utils import get_column_letter

from factmine.errors import FactmineError
from factmine.exports.attribute_columns import FROM_DOCUMENT, OTHERS
from factmine.exports.tabular import TITLES
from factmine.exports.workbook.seals import (
    CONTEXT,
    COVERAGE_SHEET,
    DIGEST,
    MARK_LENGTH,
    NOTES,
    OUR_COLUMNS,
    OVERVIEW_SHEETS,
    PICTURES,
    ROW_ID,
    SEAL,
    SHEET_TITLES,
    TOPIC,
    coverage_mark,
    name_mark,
    overview_mark,
    sealed_digest,
    sealed_mark,
    value_mark,
)
from factmine.review.left_behind import left_behind
from factmine.review.stored import StoredSheet, stored_sheets
from factmine.review_records import (
    ANSWER_COLUMNS,
    DECISION,
    REJECTED,
    Earlier,
    Grid,
    KeptBook,
    KeptSheet,
    Row,
    Typed,
    Value,
    as_text,
)

_ALWAYS_OURS = ("Id", "Text", "Source", "Evidence", "Change", "Previous text", ROW_ID, SEAL)
_STANDING = frozenset(map(str.casefold, OUR_COLUMNS))
_SHAPES = {
    SEAL: re.compile(r"[a-z]+( [@~?]?[0-9a-f]{12,16})+"),
    ROW_ID: re.compile(r"[0-9a-f]{12}(-\w+)*"),
}
_OFFER_SHEET = re.compile(r"\d+ ")
_HEADER_WITHIN = 200
_SAMPLED_ROWS = 200


def read_workbook(path: Path) -> Earlier:
    content = path.read_bytes()
    sheets = stored_sheets(content)
    tables = _review_sheets(sheets)
    if not tables:
        raise FactmineError(f"{path}: has no “{ROW_ID}” column; use a matrix that factmine wrote")
    live, parts = _without_copies(tables, path)
    rows = [row for table in live.values() for row in table.rows]
    rows += [row.model_copy(update={"places": ()}) for table in parts for row in table.rows]
    columns = [name for table in (*live.values(), *parts) for name in table.own_columns]
    overviews = _untouched_overviews(sheets)
    others = _user_sheets(sheets, {table.sheet.title for table in live.values()} | overviews)
    return Earlier(
        rows=tuple(rows),
        columns=tuple(dict.fromkeys([*columns, *(name for row in rows for name in row.answers)])),
        above={role: _grid(t.sheet, t.header) for role, t in live.items() if t.header > 1},
        sheets={sheet.title: _grid(sheet) for sheet in others},
        hidden=tuple(sheet.title for sheet in others if sheet.is_hidden) or None,
        left_behind=tuple(left_behind(content, sheets)),
        workbook=KeptBook(
            path, content, {role: table.kept() for role, table in live.items()}, overviews
        ),
    )


def _untouched_overviews(sheets: list[StoredSheet]) -> set[str]:
    named = (s for s in sheets if s.title in OVERVIEW_SHEETS or _OFFER_SHEET.match(s.title))
    return {sheet.title for sheet in named if _is_untouched_overview(sheet)}


def _user_sheets(sheets: list[StoredSheet], generated: set[str]) -> list[StoredSheet]:
    """Return the sheets that people added, and the coverage sheet if they wrote on it."""
    coverage = {s.title for s in sheets if s.title == COVERAGE_SHEET and not _is_annotated(s)}
    return [sheet for sheet in sheets if sheet.title not in generated | coverage]


def _review_sheets(sheets: list[StoredSheet]) -> list["_ReviewSheet"]:
    return [_ReviewSheet(sheet, at) for sheet in sheets if (at := _header_row(sheet))]


def _header_row(sheet: StoredSheet) -> int | None:
    names = {ROW_ID.casefold(), SEAL.casefold()}
    for row, values in islice(sheet.values.items(), _HEADER_WITHIN):
        if not names.isdisjoint(str(value).strip().casefold() for value in values.values()):
            return row
    return None


def _without_copies(
    tables: list["_ReviewSheet"], path: Path
) -> tuple[dict[str, "_ReviewSheet"], list["_ReviewSheet"]]:
    """Return the matrix of each role, and the sheets to which some of its rows were moved."""

    def rank(table: _ReviewSheet) -> tuple[bool, bool, bool]:
        title = table.sheet.title
        # A spreadsheet program names a copy after its original.
        is_copy = any(t is not table and t.sheet.title in title for t in tables)
        return table.sheet.is_hidden, title not in (*TITLES, *SHEET_TITLES.values()), is_copy

    live: dict[str, _ReviewSheet] = {}
    taken: list[_ReviewSheet] = []
    for table in sorted(tables, key=rank):
        answers = table.answers()
        rivals = (t for t in taken if t.role == table.role and answers.keys() & t.answers().keys())
        if (rival := next(rivals, None)) is None:
            if table.role not in live or answers:
                live.setdefault(table.role, table)
                taken.append(table)
        elif rank(rival) == rank(table) and rival.answers() != answers:
            raise FactmineError(
                f"{path}: the sheets “{rival.sheet.title}” and “{table.sheet.title}” answer the"
                " same rows differently; hide the one that is out of date"
            )
    return live, [table for table in taken if live[table.role] is not table]


def _is_annotated(sheet: StoredSheet) -> bool:
    """Whether someone wrote on the coverage sheet, whose last cell seals all the others."""
    values = [value for row in sheet.values.values() for value in row.values()]
    return bool(sheet.comments) or not values or values[-1] != coverage_mark(values[:-1])


def _is_untouched_overview(sheet: StoredSheet) -> bool:
    values = [value for row in sheet.values.values() for value in row.values()]
    return bool(values) and values[-1] == overview_mark(values[:-1], sheet.comments.values())


class _ReviewSheet:
    def __init__(self, sheet: StoredSheet, header: int) -> None:
        self.sheet, self.header = sheet, header
        self._comments: defaultdict[int, dict[int, str]] = defaultdict(dict)
        for (row, column), text in sheet.comments.items():
            self._comments[row][column] = text
        numbers = sorted(row for row in {*sheet.values, *self._comments} if row > header)
        self._body = {row: sheet.values.get(row, {}) for row in numbers}
        self._names = self._printed_names()
        self._at = {name.casefold(): column for column, name in self._names.items()}
        self._renamed: set[int] = set()
        self._find_by_shape()
        seals = (self._text(cells, SEAL).split() for cells in self._body.values())
        by_title = next((role for role, t in SHEET_TITLES.items() if t == sheet.title), "facts")
        self.role, *marks = next(filter(None, seals), [by_title])
        self._is_sealed = bool(marks)
        sealed = {mark[:MARK_LENGTH] for mark in marks}
        self._find_by_seal(sealed)
        sealed.update(map(name_mark, _ALWAYS_OURS if self._body else OUR_COLUMNS))
        self._ours = {c: name for c, name in self._names.items() if name_mark(name) in sealed}
        self._attributes = [
            name
            for name in self._ours.values()
            if name.casefold() not in _STANDING and self.role != "table"
        ]
        self.own_columns = [
            name
            for column, name in self._names.items()
            if column in sheet.values[header] and column not in self._ours
        ]
        self._spread_merged_answers()
        self.rows = list(self._rows())

    def answers(self) -> dict[str, dict[str, Value]]:
        return {row.id: row.answers for row in self.rows if row.id}

    def kept(self) -> KeptSheet:
        listed = [row.places[0] for row in self.rows if row.id and not row.is_vanished]
        return KeptSheet(
            title=self.sheet.title,
            part=self.sheet.part,
            header=self.header,
            last_listed=max(listed, default=self.header),
            bottom=max(self._body, default=self.header),
            top={row: values for row, values in self.sheet.values.items() if row <= self.header},
            ours={name: column for column, name in self._ours.items()},
            theirs={name: c for c, name in self._names.items() if c not in self._ours},
            renamed=frozenset(self._renamed),
            looks=self.sheet.looks,
        )

    def _spread_merged_answers(self) -> None:
        """One cell beside several rows answers each of them."""
        numbers = list(self._body)
        for column, top, _, bottom in self.sheet.merged:
            value = self._body.get(top, {}).get(column)
            if value is not None and column not in self._ours:
                for row in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
                    self._body[row] = self._body[row] | {column: value}

    def _printed_names(self) -> dict[int, str]:
        header, names, taken = self.sheet.values[self.header], {}, set()
        for column in sorted(set(header).union(*self._body.values(), *self._comments.values())):
            name = " ".join(str(header.get(column, "")).split()) or f"Column {column}"
            names[column] = f"{name} ({column})" if name.casefold() in taken else name
            taken.add(name.casefold())
        return names

    def _find_by_shape(self) -> None:
        sample = list(islice(self._body.values(), _SAMPLED_ROWS))
        for name, shape in _SHAPES.items():
            if name.casefold() not in self._at:
                fits = [c for cells in sample for c, v in cells.items() if shape.fullmatch(str(v))]
                self._rename(name, fits, len(sample))

    def _find_by_seal(self, sealed: set[str]) -> None:
        """Find the columns that were renamed, by the sealed values that they still hold."""
        known = sealed.union(map(name_mark, ANSWER_COLUMNS))
        for name in sorted(OUR_COLUMNS):
            if name_mark(name) not in sealed or name.casefold() in self._at:
                continue
            marks = ((c, sealed_mark(self._text(c, SEAL), name)) for c in self._body.values())
            filled = ((cells, mark) for cells, mark in marks if mark not in (None, value_mark("")))
            sample = list(islice(filled, _SAMPLED_ROWS))
            fits = [
                column
                for cells, mark in sample
                for column, value in cells.items()
                if value_mark(value) == mark and name_mark(self._names[column]) not in known
            ]
            self._rename(name, fits, len(sample))

    def _rename(self, name: str, fits: list[int], rows: int) -> None:
        for column, count in Counter(fits).most_common(1):
            if 2 * count >= rows:
                del self._at[self._names[column].casefold()]
                self._names[column], self._at[name.casefold()] = name, column
                self._renamed.add(column)

    def _rows(self) -> Iterator[Row]:
        for number, cells in self._body.items():
            seal = self._text(cells, SEAL)
            answers: dict[str, Value] = {}
            formulas: dict[str, str] = {}
            notes = []
            for column, value in cells.items():
                name, formula = self._names[column], self.sheet.formulas.get((number, column))
                if column not in self._ours:
                    is_bare = formula == value
                    answers[name] = Typed(kind="formula", text=value) if is_bare else _value(value)
                    formulas |= {name: formula} if formula else {}
                    target, _ = self.sheet.looks.links.get((number, column), (None, None))
                    notes += [f"{name} links to {target}"] if target else []
                elif self._is_edited(name, formula or value, seal):
                    notes.append(f"{name}: {formula or value}")
            notes += [f"{self._names[c]}: {t}" for c, t in self._comments.get(number, {}).items()]
            written = as_text(answers.get(NOTES, ""))
            if notes := [note for note in notes if f"\n{note}\n" not in f"\n{written}\n"]:
                answers[NOTES] = "\n".join(filter(None, [written, *notes]))
            if self.role == REJECTED and self._at.get(DECISION.casefold()) is None:
                answers[DECISION] = REJECTED
            if answers or self._text(cells, ROW_ID):
                yield self._row(number, answers, formulas)

    def _is_edited(self, name: str, value: object, seal: str) -> bool:
        is_sealed = self._is_sealed and name not in (ROW_ID, SEAL)
        return is_sealed and sealed_mark(seal, name) != value_mark(value)

    def _row(self, number: int, answers: dict[str, Value], formulas: dict[str, str]) -> Row:
        cells = self._body[number]
        seal = self._text(cells, SEAL)
        digest, topic = sealed_digest(seal, DIGEST), sealed_digest(seal, TOPIC)
        attributes = {n.removesuffix(FROM_DOCUMENT): self._text(cells, n) for n in self._attributes}
        others = (line.partition(": ") for line in attributes.pop(OTHERS, "").split("\n"))
        attributes |= {name: text for name, _, text in others}
        source = self._text(cells, "Source")
        return Row(
            id=self._text(cells, ROW_ID),
            sheet="facts" if self.role == REJECTED else self.role,
            home=self.role,
            topic=topic and TOPIC + topic,
            value=self._our_text(cells, "Value") if self.role != "table" else None,
            pictures=sealed_digest(seal, PICTURES),
            previous_text=self._our_text(cells, "Previous text") or None,
            label=self._text(cells, "Id"),
            text=self._text(cells, "Text"),
            source=source,
            evidence_path=self._text(cells, "Evidence").partition(f", {source}")[0] or None,
            section=self._our_text(cells, "Section"),
            context=self._our_text(cells, CONTEXT),
            title=self._our_text(cells, "Title"),
            attributes={n: text for n, text in attributes.items() if text}
            if self._attributes or digest
            else None,
            source_digest=digest,
            seal=seal,
            places=(number,),
            is_vanished=self._text(cells, "Change") == "vanished",
            answers=answers,
            formulas=formulas or None,
        )

    def _our_text(self, cells: dict[int, Any], name: str) -> str | None:
        return self._text(cells, name) if self._at.get(name.casefold()) in self._ours else None

    def _text(self, cells: dict[int, Any], name: str) -> str:
        return str(cells.get(self._at.get(name.casefold(), 0), ""))


def _grid(sheet: StoredSheet, before: int | None = None) -> Grid:
    end = before or max(sheet.values, default=0) + 1

    def cell(row: int, column: int) -> Value | None:
        if formula := sheet.formulas.get((row, column)):
            return Typed(kind="formula", text=formula)
        return _value(sheet.values[row][column]) if column in sheet.values[row] else None

    rows = (
        tuple(cell(row, column + 1) for column in range(max(sheet.values[row])))
        if row in sheet.values
        else ()
        for row in range(1, end)
    )
    notes = (
        (f"Note on {get_column_letter(column)}{row}: {text}",)
        for (row, column), text in sheet.comments.items()
        if before is None or row < before
    )
    return (*rows, *notes)


def _value(value: object) -> Value:
    if isinstance(value, datetime.date):
        return Typed(kind="datetime", text=value.isoformat())
    if isinstance(value, datetime.time):
        return Typed(kind="time", text=value.isoformat())
    if isinstance(value, datetime.timedelta):
        return Typed(kind="timedelta", text=str(value.total_seconds()))
    return value if isinstance(value, bool | int | float) else str(value)
