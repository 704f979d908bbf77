"""Read a matrix that people have worked in, or the decisions saved from a report."""

from pathlib import Path

from pydantic import ValidationError

from factmine.data_files import describe
from factmine.errors import FactmineError
from factmine.review_records import Earlier
from factmine_ingest.formats import explained
from factmine_ingest.gaps import UnreadableError
from factmine_ingest.readers.decoding import read_text


def load_earlier(path: Path) -> Earlier:
    if not path.is_file():
        raise FactmineError(f"{path}: no such file; give --previous a matrix or saved decisions")
    try:
        with explained(path):
            if path.suffix.lower() not in (".json", ".xlsx", ".xlsm"):
                raise FactmineError(f"{path}: --previous takes .xlsx or .json; save it as .xlsx")
            return _workbook(path) if path.suffix.lower() != ".json" else _decisions(path)
    except UnreadableError as error:
        if isinstance(error.__cause__, FactmineError):
            raise error.__cause__ from None
        raise FactmineError(f"{path}: {error.gap.cause}; {error.gap.remedy}") from error


def _decisions(path: Path) -> Earlier:
    try:
        return Earlier.model_validate_json(read_text(path))
    except ValidationError as error:
        raise FactmineError(
            f"{path}: holds no decisions ({describe(error)}); save them from a report"
        ) from error


def _workbook(path: Path) -> Earlier:
    from factmine.review.reviewed_workbook import read_workbook

    return read_workbook(path)
