"""Write a result in each format. To add one, add a module and a line to `WRITERS`."""

from collections.abc import Callable

from factmine.exports.csv import write_csv
from factmine.exports.json import write_json, write_jsonl
from factmine.exports.markdown import write_markdown
from factmine.results import Result

WRITERS: dict[str, Callable[[Result], str]] = {
    "json": write_json,
    "jsonl": write_jsonl,
    "markdown": write_markdown,
    "csv": write_csv,
}
