"""Send a result where the user asked for it, and choose the exit status."""

import io
import sys
from collections.abc import Iterable
from pathlib import Path

from factmine.cli.options import OutputOptions
from factmine.cli.terminal import open_console, print_coverage, print_message, print_result
from factmine.errors import FactmineError, UsageError
from factmine.exports import WRITERS
from factmine.exports.json import write_json
from factmine.files import write_whole
from factmine.results import Passages, Result, Size
from factmine_facts.coverage import Coverage
from factmine_ingest.formats import reader_name

PARTLY_READ = 3
FACT_FORMATS = ("table", *WRITERS)
OTHER_FORMATS = ("table", "json")
_ALIASES = {"md": "markdown", "txt": "table", "text": "table", "ndjson": "jsonl"}


class Output:
    """Made before the job runs, so that a wrong format or path wastes no work."""

    def __init__(
        self, options: OutputOptions, formats: tuple[str, ...], inputs: Iterable[Path]
    ) -> None:
        self._file = options.output
        name = options.format or (self._file.suffix[1:] if self._file else "table")
        self._format = _ALIASES.get(name.lower(), name.lower())
        if self._format not in formats:
            raise UsageError(f"cannot write {name!r}; choose --format among {', '.join(formats)}")
        if self._file is not None:
            _check_target(self._file, inputs)

    def deliver(self, result: Result | Passages | Size) -> None:
        if self._file is None and self._format == "table":
            print_result(open_console(sys.stdout), result)
        elif self._file is None:
            sys.stdout.write(self._render(result))
        else:
            # Without the byte order mark, Excel reads a CSV file in the local code page.
            save(
                self._file, self._render(result), "utf-8-sig" if self._format == "csv" else "utf-8"
            )
            print_message(f"Wrote {self._file}.")
        finish(
            result.coverage,
            told=self._file is None and (self._format == "table" or result.coverage.complete),
        )

    def _render(self, result: Result | Passages | Size) -> str:
        if self._format == "table":
            print_result(open_console(text := io.StringIO()), result)
            return text.getvalue()
        return WRITERS[self._format](result) if isinstance(result, Result) else write_json(result)


def finish(coverage: Coverage, *, told: bool) -> None:
    """Unless the user has been `told` of coverage on stdout, tell them on stderr."""
    sys.stdout.flush()
    if not told:
        print_coverage(open_console(sys.stderr), coverage)
    if not coverage.complete:
        raise SystemExit(PARTLY_READ)


def save(path: Path, text: str, encoding: str = "utf-8") -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, text.encode(encoding))
    except OSError as error:
        raise FactmineError(
            f"{path}: cannot be written ({error.strerror}); choose another -o"
        ) from error


def _check_target(target: Path, inputs: Iterable[Path]) -> None:
    if target.is_dir():
        raise UsageError(f"{target}: is a folder; give -o a file name")
    if not target.exists():
        return
    real = target.resolve()
    is_input = any(real.is_relative_to(path.resolve()) for path in inputs)
    if is_input and (reader_name(target) or any(real == path.resolve() for path in inputs)):
        raise UsageError(
            f"{target}: is among the inputs and would be overwritten; choose another -o"
        )
