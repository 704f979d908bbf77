"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

import clevercsv

from factmine_ingest import limits
from factmine_ingest.builder import Builder
from factmine_ingest.document import Document
from factmine_ingest.gaps import Gap
from factmine_ingest.locators import Lines, Unit
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.decoding import count_lines, decode_file
from factmine_ingest.readers.sheets import Rows, SheetCells, add_sheet

_SAMPLE_CHARACTERS = 20_000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')

csv.field_size_limit(limits.TEXT_BYTES)


def read(path: Path, options: ReadOptions) -> Document:
    text, is_guess = decode_file(path)
    text = text.replace("\0", "")  # Fixed-width exports pad with it, and the sniffer refuses it.
    hint = _EXCEL_HINT.match(text)
    body = "\n" + text[hint.end() :] if hint else text
    builder = Builder()
    rows: Rows = {}
    records = _records(list(io.StringIO(body)), hint[1] if hint else _delimiter(body))
    unclosed = []
    for number, (record, place) in enumerate(records, start=1):
        if record is None:
            unclosed.append((number, place.number))
        elif any(map(str.strip, record)):
            rows[number] = {i: (cell, place) for i, cell in enumerate(record) if cell.strip()}
    if unclosed:
        numbers, lines = zip(*unclosed, strict=True)
        others = f" and in {len(numbers) - 1} more" if numbers[1:] else ""
        cause = f"has a quote that is never closed in row {numbers[0]} (line {lines[0]}){others}"
        builder.gaps.append(Gap(cause, "close the quote, or remove it", lines))
    add_sheet(builder, SheetCells(rows))
    return builder.finish(Unit.LINE, count_lines(text), is_encoding_guessed=is_guess)


def _records(lines: list[str], delimiter: str) -> Iterator[tuple[list[str] | None, Lines]]:
    """Yield each record, or None for a line whose unclosed quote would swallow later rows."""
    done = 0
    while done < len(lines):
        start = done
        # With a line break after the last line too, any open quote takes one in.
        rest = (lines[index].removesuffix("\n") + "\n" for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True)
        for record in reader:
            end = start + reader.line_num
            has_break = any("\n" in cell for cell in record)
            if has_break and not _is_closed(lines[done:end], delimiter):
                done += 1
                yield None, Lines(done, done)
                break
            yield record, Lines(done + 1, end)
            done = end


def _is_closed(lines: list[str], delimiter: str) -> bool:
    """Tell whether a record's quotes are closed. One that opens a later cell closes nothing."""
    trimmed = (re.sub(f'" +(?={re.escape(delimiter)}|$)', '"', line) for line in lines)
    try:
        list(csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _delimiter(text: str) -> str:
    dialect = clevercsv.Sniffer().detect(text[:_SAMPLE_CHARACTERS], delimiters=list(",;\t|"))
    # A single column has no delimiter, and NUL stands in for none.
    return (dialect.delimiter if dialect else ",") or "\0"
