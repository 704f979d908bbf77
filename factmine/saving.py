"""Write a result to a file: whole or not at all, and never over an input or someone's work."""

import codecs
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path, PurePosixPath

from factmine.errors import UsageError
from factmine.exports import FORMATS, render
from factmine.exports.context import Context
from factmine.exports.ownership import OutputWriter
from factmine.results import ResultRecord
from factmine.runtime.paths import local_path
from factmine.settings import Settings
from factmine_ingest.formats import named_reader

HIGHLIGHTED = ".highlighted.pdf"


def format_named(name: str) -> str:
    for key, format in FORMATS.items():
        if name.lower() in (key, *format.suffixes):
            return key
    raise UsageError(f"cannot write {name!r}; choose --format among {', '.join(FORMATS)}")


class Target:
    """Made before the job runs, so that a wrong format or path wastes no work."""

    def __init__(
        self, path: Path, format: str | None, inputs: Iterable[str | Path], *, force: bool = False
    ) -> None:
        self.path = path
        self.writer = OutputWriter(force=force)
        self.format = format_named(format or path.suffix[1:])
        self._check(inputs)

    def write(self, result: ResultRecord, settings: Settings | None = None) -> None:
        read = [file.source for file in result.coverage.files]
        self._check([*read, *([result.draft.source] if result.draft else [])])
        # Answers that were carried over into it may by now be nowhere else.
        if result.review is None and not self.writer.force and _holds_answers(self.path):
            raise UsageError(
                f"{self.path}: holds what someone typed; choose another -o and pass it as"
                " --previous, or add --force"
            )
        settings, folder = settings or Settings(), self.path.parent
        if settings.root:  # The names of the sources start there.
            folder = Path(os.path.relpath(folder, settings.root))
        content = render(self.format, result, Context(folder, settings))
        # Without the byte order mark, Excel reads a CSV file in the local code page.
        self.writer.save(self.path, chain([codecs.BOM_UTF8 * (self.format == "csv")], content))

    def _check(self, inputs: Iterable[str | Path]) -> None:
        target = self.path
        if target.is_dir():
            raise UsageError(f"{target}: is a folder; give -o a file name")
        if not target.exists():
            return
        real, named = target.resolve(), [local_path(path, None).resolve() for path in inputs]
        is_inside = named_reader(target) and any(map(real.is_relative_to, named))
        if real in named or (is_inside and not self.writer.may_replace(target)):
            raise UsageError(
                f"{target}: is among the inputs and would be overwritten; choose another -o"
            )
        self.writer.check(target)


def save_highlights(
    result: ResultRecord,
    folder: str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    force: bool = False,
) -> list[str]:
    """Copy each cited PDF with its evidence highlighted. Returns those that it could not."""
    from factmine.exports.lines import lines_of
    from factmine.exports.sources import highlighted_copies

    notes = {
        item: " ".join(filter(None, (line.label, line.value, line.text, f"({line.status})")))
        for line in lines_of(result)
        for item in line.evidence
        if item.role in ("statement", "label")
    }
    names = Counter(PurePosixPath(file.source).name for file in result.coverage.files)
    inputs = {Path(file.source).resolve() for file in result.coverage.files}
    missed = []

    def copies() -> Iterator[tuple[Path, bytes]]:
        for source, copy in highlighted_copies(notes, settings or Settings()):
            path = PurePosixPath(source)
            folders = [p for p in path.parts[:-1] if p.strip("./") and not p.endswith(":")]
            target = Path(folder, *folders * (names[path.name] > 1), path.name)
            if copy is None or target.with_suffix(HIGHLIGHTED).resolve() in inputs:
                missed.append(source)
            else:
                yield target.with_suffix(HIGHLIGHTED), copy

    OutputWriter(force=force).save_each(copies())
    return missed


def _holds_answers(path: Path) -> bool:
    from factmine.review.reading import load_earlier

    if path.suffix.lower() != ".xlsx" or not path.is_file() or not path.stat().st_size:
        return False
    earlier = load_earlier(path)
    return bool(earlier.sheets or earlier.above or any(row.answers for row in earlier.rows))
