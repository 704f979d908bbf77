"""Write outputs with their mark, and replace only those that are as they were written."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from factmine.errors import FactmineError, UsageError
from factmine.output_marks import Output, is_untouched, marked
from factmine.runtime.whole_files import InUseError, write_whole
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
            write_whole(path, marked(pieces, self._format, self._kind), spare=True)
        except InUseError as error:
            raise FactmineError(
                f"{error}, so the result is in {error.spare}; close it, and move that file over it"
            ) from error
        except OSError as error:
            raise FactmineError(
                f"{path}: cannot be written ({error.strerror}); choose another -o"
            ) from error

    def save_each(self, files: Iterable[tuple[Path, bytes]]) -> int:
        """Save the files and count them. One that may not be replaced does not stop the others."""
        kept, failures, written = [], [], 0
        for path, content in files:
            if not self.may_replace(path):
                kept.append(path)
                continue
            try:
                self.save(path, [content])
                written += 1
            except FactmineError as error:
                if not isinstance(error.__cause__, InUseError):
                    raise
                failures.append(str(error))
        if failures:
            raise FactmineError("\n".join([*failures, *([str(_refusal(kept))] if kept else [])]))
        if kept:
            raise _refusal(kept)
        return written


def _refusal(paths: list[Path]) -> UsageError:
    carrying = " and pass it as --previous" if paths[0].suffix.lower() == ".xlsx" else ""
    return UsageError(
        f"{some_of(list(map(str, paths)))}: not replaced, as factmine did not"
        f" write it or it has changed since; choose another -o{carrying}, or add --force"
    )
