"""What each sheet of a workbook holds, whichever workbook it is written into."""

import datetime
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from factmine.exports.attribute_columns import attribute_columns
from factmine.exports.lines import NEW, Line, lines_of, rejected_lines
from factmine.exports.summary import closing_lines
from factmine.exports.tabular import answer_columns, columns_of, title_of
from factmine.exports.wide import WideCell, wide_lines, wide_rows
from factmine.exports.workbook.seals import (
    CONTEXT,
    LONGEST_CELL,
    NOTES,
    OUR_COLUMNS,
    ROW_ID,
    SEAL,
    SHEET_TITLES,
    as_in_cell,
    coverage_mark,
    is_cut,
    seal_of,
)
from factmine.results import ResultRecord
from factmine.review_records import (
    ANSWER_COLUMNS,
    EARLIER_ANSWER,
    REJECTED,
    Review,
    Row,
    Typed,
    as_text,
)
from factmine_facts.coverage import State
from factmine_facts.outcomes import Fact
from factmine_ingest.characters import clean
from factmine_ingest.formats import named_reader
from factmine_ingest.locators import INSIDE, parse_evidence_path

_WIDTHS = {"Text": 70, "Old text": 50, "Previous text": 50, "Response": 45, "Kind": 21}
_WIDTHS |= {"Evidence": 34, "Source": 30, "Section": 26, "Remarks": 30, "Value": 24, "Notes": 40}
_WIDTHS |= {CONTEXT: 30, "Title": 28, EARLIER_ANSWER: 40}
_FITTED_WIDTHS = 12, 50
TINTS = {"changed": "#FFE699", "new": "#DDEBF7", "vanished": "#D9D9D9", "uncertain": "#FCE4D6"}
TINTS |= dict.fromkeys(("conflict", "contradicted", "unreadable", "stale"), "#F8CBAD")
TINTS |= {"met": "#C6E0B4", "partly": "#FFE699", "not_met": "#F8CBAD", "to_check": "#DDEBF7"}
TINTS |= {"no_evidence": "#D9D9D9"}
_RESERVED = {
    n.casefold() for n in (*ANSWER_COLUMNS, ROW_ID, SEAL, "Id", "Text", "Source", "Change", "Notes")
}
_RARE = 0.05
MOST_LINKS = 65_000
_ISO_DATE = re.compile(r"(?:19|2\d)\d\d-\d\d-\d\d")
LINK_COLOUR, HEADER_COLOUR = "#0563C1", "#D9E1F2"
COVERAGE_WIDTHS = (80, *[12] * 7)
_LONGEST_TITLE = 31


@dataclass(frozen=True, slots=True)
class MatrixColumn:
    name: str
    width: int
    answer: str | None = None
    """If people fill it, the name that its answers go by."""
    is_hidden: bool = False
    is_linked: bool = False
    is_tinted: bool = False

    @property
    def colour(self) -> str:
        return "#FFF2CC" if self.answer else HEADER_COLOUR

    def tint_for(self, value: object) -> str | None:
        """Return a cell's tint, or None if the column's colours are not factmine's to choose."""
        if self.answer == EARLIER_ANSWER:
            return TINTS["changed"] if value else ""
        return TINTS.get(str(value), "") if self.is_tinted else None


def matrices_of(result: ResultRecord, standing: Mapping[str, Sequence[str]]) -> Iterator["Matrix"]:
    """`standing` has the columns of factmine's that each sheet has already, even if empty now."""
    if rows := wide_rows(result).values():
        wide = [_wide(cells) for cells in rows]
        yield Matrix(result, "table", wide_lines(result), wide, standing.get("table", ()))
    lines = lines_of(result)
    for role in ("facts", "placeholders"):
        sheet_lines = [line for line in lines if line.sheet == role]
        yield Matrix(result, role, sheet_lines, [], standing.get(role, ()))
    if (rejected := rejected_lines(result, with_remarks=False)) or REJECTED in standing:
        yield Matrix(result, REJECTED, rejected, [], standing.get(REJECTED, ()))


class Matrix:
    def __init__(
        self,
        result: ResultRecord,
        role: str,
        lines: list[Line],
        wide: list[dict[str, object]],
        standing: Sequence[str],
    ) -> None:
        self.role, self.lines, self._wide = role, lines, wide
        self.title = SHEET_TITLES.get(role) or title_of(result)
        self.earlier = _earlier_rows(result.review, role, lines)
        ours = self._filled_columns()
        # Only these get links and tints: an attribute is the document's text, whatever its name.
        ruled = set(ours)
        answers = _answer_names(result, ours)
        taken = [*OUR_COLUMNS, *answers, NOTES]
        self._attributes = attribute_columns([line.attributes for line in lines], taken)
        at = ours.index("Evidence") if "Evidence" in ours else len(ours)
        uses = Counter(name for row in self._attributes for name in row)
        # Columns that are nearly empty would push the answers out of sight.
        rare = [name for name, count in uses.items() if count < _RARE * len(lines)]
        ours[at:at] = (name for name in uses if name not in rare)
        used = {name.casefold() for name in (*ours, *answers, *rare, ROW_ID, SEAL)}
        rare += [name for name in standing if name.casefold() not in used]
        self._sealed = [*ours, *rare]
        self.columns = [
            *(self._column(name, is_ruled=name in ruled) for name in ours),
            *(MatrixColumn(name, _WIDTHS.get(name, 16), key) for name, key in answers.items()),
            *(self._column(name, is_ruled=False) for name in rare),
            MatrixColumn(ROW_ID, 16),
            MatrixColumn(SEAL, 16, is_hidden=True),
        ]

    def rows(self) -> Iterator[dict[str, object]]:
        """Yield each row's values by the names of the columns."""
        for line, filled, attributes in zip(
            self.lines, self._cells(), self._attributes, strict=True
        ):
            cells = filled | attributes
            sealed = {name: _fitted(cells.get(name, "")) for name in self._sealed}
            given = ((c.name, line.answers.get(c.answer)) for c in self.columns if c.answer)
            answers = {name: as_in_cell(v) if isinstance(v, str) else v for name, v in given}
            seal = seal_of(self.role, sealed, line)
            yield {**sealed, **answers, ROW_ID: line.lasting_id, SEAL: seal}

    def _filled_columns(self) -> list[str]:
        """Return the columns that have a value in any row. With no Id, the Clause comes first."""
        is_filled: dict[str, bool] = {}
        for cells in self._cells():
            is_filled |= {n: v != "" for n, v in cells.items() if not is_filled.get(n)}
        names = [name for name in is_filled if is_filled[name] or name == "Text"] or ["Text"]
        if "Id" not in names:
            names.sort(key=lambda name: name != "Clause")
        return names

    def _column(self, name: str, *, is_ruled: bool) -> MatrixColumn:
        if not is_ruled:
            return MatrixColumn(name, _width_for(name, (a.get(name, "") for a in self._attributes)))
        if name in ("Id", "Clause", "Party"):
            width = _width_for(name, (str(cells.get(name, "")) for cells in self._cells()))
        else:
            width = _WIDTHS.get(name, 28 if name.endswith("evidence") else 16)
        return MatrixColumn(
            name,
            width,
            is_hidden=self.role == "table" and name == "Text",
            is_linked=name.lower().endswith("evidence"),
            is_tinted=name in ("Change", "Kind", "Reason", "Verdict")
            or name.lower().endswith("confidence"),
        )

    def _cells(self) -> Iterator[dict[str, object]]:
        for position, line in enumerate(self.lines):
            if self.role != "table":
                # The offer is the row's source.
                yield {
                    **columns_of(line),
                    "Offer": "",
                    CONTEXT: line.context,
                    "Source": line.source,
                }
                continue
            yield {
                "Source": line.source,
                "Id": line.label,
                **(self._wide[position] if position < len(self._wide) else {}),
                "Text": line.text,
                "Change": line.change,
                "Previous text": line.previous_text,
            }


def _answer_names(result: ResultRecord, ours: list[str]) -> dict[str, str]:
    """Map the header of each column that people fill to the name that its answers go by."""
    taken, names = set(map(str.casefold, ours)), {}
    for key in answer_columns(result):
        name = key
        while name.casefold() in taken:
            name += " (yours)"
        taken.add(name.casefold())
        names[name] = key
    return names


def _earlier_rows(review: Review | None, role: str, lines: list[Line]) -> list[Row | None]:
    if review is None:
        return [None] * len(lines)
    gone = (row for row in review.vanished if row.sheet == role)
    rows = (
        (review.rejected or ())
        if role == REJECTED
        else (
            next(gone) if line.change == "vanished" else review.lines.get(line.id, NEW).earlier
            for line in lines
        )
    )
    # Its formats stay behind when a row goes to another sheet.
    return [r.model_copy(update={"places": ()}) if r and r.home != role else r for r in rows]


def left_behind_rows(review: Review | None) -> list[str]:
    """Return what could not be carried, and answers too long for a cell, for a separate sheet."""
    if review is None:
        return []
    texts = list(review.left_behind or ())
    carried = (entry.earlier for entry in review.lines.values() if entry.earlier)
    for row in (*carried, *review.vanished, *(review.rejected or ())):
        long = ((name, value) for name, value in row.answers.items() if is_cut(as_text(value)))
        texts += [f"the whole {name} of {row.label or row.id}: {value}" for name, value in long]
    room = LONGEST_CELL // 2
    return [clean(text[at : at + room]) for text in texts for at in range(0, len(text), room)]


def coverage_rows(result: ResultRecord) -> tuple[list[list[object]], int]:
    """Return the coverage sheet's rows and its header's position. The last row seals the rest."""
    rows: list[Sequence[str | int]] = [[line] for line in closing_lines(result)]
    header = len(rows) + 1
    rows += [
        [],
        ["Source", "Unit", "Total", *(state.replace("_", " ").capitalize() for state in State)],
    ]
    rows += [
        [f.source, str(f.unit), f.total, *(f.states.get(s, 0) for s in State)]
        for f in result.coverage.files
    ]
    fitted = [[_fitted(value) for value in row] for row in rows]
    return [*fitted, [coverage_mark([value for values in fitted for value in values])]], header


def unused_title(title: str, taken: Iterable[str], prefix: str) -> str:
    used = set(map(str.casefold, taken))
    free, copy = title, 0
    while free.casefold() in used:
        copy += 1
        free = f"{prefix} {f'{copy} ' if copy > 1 else ''}{title}"[:_LONGEST_TITLE]
    return free


class Links:
    """Relative links, which work wherever the workbook and its sources are sent together."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._paths: dict[str, str | None] = {}

    def to(self, where: str) -> tuple[str, str] | None:
        """Return the file to link to, and the page in it if it has pages."""
        # A comma parts several places, but may also stand in a file's name.
        starts = accumulate(where.rpartition(" → ")[2].split(", "), lambda a, b: f"{a}, {b}")
        citation = next(filter(None, map(parse_evidence_path, starts)), None)
        if citation is None:
            return None
        if citation.source not in self._paths:
            self._paths[citation.source] = self._relative(citation.source)
        page = f"page={citation.numbers.start}" if citation.prefix == "#page=" else ""
        return (path, page) if (path := self._paths[citation.source]) else None

    def _relative(self, source: str) -> str | None:
        if "://" in source or "#" in source:
            return None
        # A click on a script would run it, and no link reaches into a container.
        if named_reader(Path(source)) in (None, "code") or INSIDE in source:
            return None
        try:
            return Path(os.path.relpath(source, self._folder)).as_posix()
        except ValueError:
            return None  # It is on another drive.


def _wide(cells: dict[str, WideCell]) -> dict[str, object]:
    """Return each value in its own type, with its unit, confidence and evidence beside it."""
    columns: dict[str, object] = {}
    for name, cell in cells.items():
        single = cell.exact
        if name.casefold() in _RESERVED:
            name += " (field)"
        columns[name] = typed_value(single) if single else cell.text
        columns[f"{name} unit"] = (single and single.unit) or ""
        columns[f"{name} condition"] = cell.condition
        columns |= {f"{name} confidence": str(cell.status), f"{name} evidence": cell.where}
    return columns


def typed_value(fact: Fact) -> object:
    try:
        is_date = isinstance(fact.value, str) and _ISO_DATE.fullmatch(fact.value)
        return datetime.date.fromisoformat(str(fact.value)) if is_date else fact.value
    except ValueError:
        return fact.value


def _width_for(name: str, texts: Iterable[str]) -> int:
    """Return a width at which nine in ten of the cells fit on one line, unless they are prose."""
    lengths = sorted(map(len, filter(None, texts))) or [0]
    least, most = _FITTED_WIDTHS
    return min(max(lengths[len(lengths) * 9 // 10] + 3, len(name) + 4, least), most)


def _fitted(value: object) -> object:
    return as_in_cell(clean(value)) if isinstance(value, str) else value


def moment_of(value: Typed | datetime.date) -> tuple[object, str]:
    if isinstance(value, datetime.date):
        return value, "yyyy-mm-dd"
    if value.kind == "time":
        return datetime.time.fromisoformat(value.text), "hh:mm"
    if value.kind == "timedelta":
        return datetime.timedelta(seconds=float(value.text)), "[h]:mm"
    moment = datetime.datetime.fromisoformat(value.text)
    return moment, "yyyy-mm-dd" if moment.time() == datetime.time() else "yyyy-mm-dd hh:mm"
