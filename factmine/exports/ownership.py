"""Write outputs with their mark, and replace only those that are as they were written."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from factmine.errors import FactmineError, UsageError
from factmine.output_marks import Output, is_untouched, marked
from factmine.runtime.files import write_whole
from factmine.wording import some_of


class OutputWriter:
    def __init__(self, format: str, kind: Output = Output.RESULT, *, force: bool = False) -> None:
        self._format, self._kind, self.force = format, kind, force

    def may_replace(self, path: Path) -> bool:
        if self.force or not path.is_file() or not path.stat().st_size:
            return True
        with suppress(OSError):
            return is_untouched(path)
        return False

    def check(self, path: Path) -> None:
        if not self.may_replace(path):
            raise _refusal([path])

    def save(self, path: Path, pieces: Iterable[bytes]) -> None:
        self.check(path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, marked(pieces, self._format, self._kind))
        except OSError as error:
            raise FactmineError(
                f"{path}: cannot be written ({error.strerror}); choose another -o"
            ) from error

    def save_each(self, files: Iterable[tuple[Path, bytes]]) -> int:
        """How many were written. One that may not be replaced does not stop the others."""
        kept, written = [], 0
        for path, content in files:
            if self.may_replace(path):
                self.save(path, [content])
                written += 1
            else:
                kept.append(path)
        if kept:
            raise _refusal(kept)
        return written


def _refusal(paths: list[Path]) -> UsageError:
    is_workbook = paths[0].suffix.lower() == ".xlsx"
    return UsageError(
        f"{some_of(list(map(str, paths)))}: not replaced, as factmine did not"
        " write it or it has changed since; choose another -o"
        + " and pass it as --previous" * is_workbook
        + ", or add --force"
    )
