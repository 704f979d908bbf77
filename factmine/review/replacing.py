"""Whether a new workbook may take the place of one that holds answers."""

from pathlib import Path
from zipfile import ZipFile

from factmine.exports.workbook.seals import LEFT_BEHIND_SHEET
from factmine.review.earlier_review import load_earlier
from factmine.review_records import (
    DECISION,
    EARLIER_ANSWER,
    Grid,
    Review,
    Row,
    Value,
    as_text,
    is_unsettled,
)


def answers_lacking(review: Review | None, path: Path) -> list[str]:
    """Name what the workbook at `path` holds and this review lacks."""
    with ZipFile(path) as package:
        if "xl/workbook.xml" not in package.NameToInfo:
            return []
    old = load_earlier(path)
    review = review or Review(lines={}, vanished=(), columns=())
    sheets = {n: grid for n, grid in old.sheets.items() if n != LEFT_BEHIND_SHEET}
    return [
        *_cells_lacking(review, old.rows),
        *(f"the sheet “{n}”" for n, grid in sheets.items() if _lacks(review.sheets.get(n), grid)),
        *(
            "the title rows"
            for role, grid in old.above.items()
            if _lacks(review.above.get(role), grid)
        ),
    ]


def _cells_lacking(review: Review, old_rows: tuple[Row, ...]) -> list[str]:
    rows = [(row.id, row.answers) for row in (*review.vanished, *(review.rejected or ()))]
    for line_id, carried in review.lines.items():
        if carried.earlier:
            rows += [(carried.earlier.id, carried.earlier.answers), (line_id, carried.answers)]
            rows.append((carried.earlier.id, carried.answers))
    held = {(row_id, name, value) for row_id, answers in rows for name, value in answers.items()}
    # A later state of the same log has decided or commented again.
    logged = {entry.fact for entry in review.log or ()}
    said = {str(entry.value) for entry in review.log or ()}

    def is_held(row: Row, name: str, value: Value) -> bool:
        if (row.id, name, value) in held or name == EARLIER_ANSWER or is_unsettled(value):
            return True
        if name == DECISION:
            return row.id in logged or any(row.id == other.id for other in review.rejected or ())
        lines = as_text(value).split("\n")
        return as_text(value) in said or all({n, n.partition(": ")[2]} & said for n in lines)

    return [
        f"{name} of {row.label or row.id}"
        for row in old_rows
        for name, value in row.answers.items()
        if not is_held(row, name, value)
    ]


def _lacks(new: Grid | None, old: Grid) -> bool:
    """Whether a value is gone. Formulas do not count, for they are rewritten when rows move."""
    olds, news = ({v for row in grid for v in row if v is not None} for grid in (old, new or ()))
    return new is None or any(getattr(value, "kind", "") != "formula" for value in olds - news)
