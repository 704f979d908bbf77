"""Logs and JSON Lines, a block to each line."""

from collections.abc import Iterable
from pathlib import Path

from factmine_ingest import limits
from factmine_ingest.builder import Builder
from factmine_ingest.bulk.line_file import LineFile, decode
from factmine_ingest.document import Document, Kind
from factmine_ingest.gaps import Gap, UnreadableError
from factmine_ingest.locators import Lines, Unit
from factmine_ingest.read_options import ReadOptions

_TOO_BIG = Gap("is too long a log for this job", "use search, ask, anomalies or diagnose on it")


def read(path: Path, options: ReadOptions) -> Document:
    file, size = LineFile(path), 0
    for window in file.windows():
        if (size := size + len(window.data)) > limits.LOG_BYTES:
            raise UnreadableError(_TOO_BIG)
    return lines_document(file.rows(), file.count(), file.gaps)


def lines_document(
    rows: Iterable[tuple[int, bytes]], extent: int, gaps: Iterable[Gap] = ()
) -> Document:
    """Make a document of some or all of a file's lines, under their own numbers."""
    builder = Builder()
    for number, line in rows:
        builder.add(Kind.PARAGRAPH, [(decode(line), Lines(number, number))])
    builder.gaps += gaps
    return builder.finish(Unit.LINE, extent)
