"""Write a result to a file: whole or not at all, and never over an input or someone's work."""

import codecs
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path, PurePosixPath
from zipfile import is_zipfile

from factmine.errors import UsageError
from factmine.exports import FORMATS, render
from factmine.exports.context import Context
from factmine.exports.ownership import OutputWriter
from factmine.output_marks import HIGHLIGHTED, Output
from factmine.results import ResultRecord
from factmine.runtime.paths import local_path
from factmine.settings import Settings
from factmine.wording import some_of
from factmine_facts.coverage import OUTPUTS
from factmine_ingest.file_names import fit_for_disk
from factmine_ingest.formats import named_reader


def format_named(name: str) -> str:
    for key, format in FORMATS.items():
        if name.lower() in (key, *format.suffixes):
            return key
    raise UsageError(f"cannot write {name!r}; choose --format among {', '.join(FORMATS)}")


class Target:
    """An output file. It is checked before the job runs, so that a wrong path wastes no work."""

    def __init__(
        self, path: Path, format: str | None, inputs: Iterable[str | Path], *, force: bool = False
    ) -> None:
        self.path = path
        self.format = format_named(format or path.suffix[1:])
        self.writer = OutputWriter(self.format, force=force)
        self._check(inputs)

    def write(
        self, result: ResultRecord, settings: Settings | None = None, *, all_pages: bool = False
    ) -> list[str]:
        """Write the result, and return the messages that the user must see about the file."""
        read = [f.source for f in result.coverage.files if OUTPUTS not in f.left_out]
        self._check([*read, *([result.draft.source] if result.draft else [])])
        if not self.writer.force and self.path.is_file() and is_zipfile(self.path):
            self._check_answers(result)
        settings, folder = settings or Settings(), self.path.parent
        if settings.root:  # The names of the sources start there.
            folder = Path(os.path.relpath(folder, settings.root))
        context = Context(folder, settings, all_pages)
        content = render(self.format, result, context)
        # Without the byte order mark, Excel reads a CSV file in the local code page.
        mark = [codecs.BOM_UTF8] if self.format == "csv" else []
        self.writer.save(self.path, chain(mark, content))
        return context.told

    def _check_answers(self, result: ResultRecord) -> None:
        """Refuse to replace a workbook whose carried-over answers may exist nowhere else."""
        from factmine.review.replacing import answers_lacking

        review = result.review if self.format == "xlsx" else None
        if lacking := answers_lacking(review, self.path):
            raise UsageError(
                f"{self.path}: holds answers that the new workbook lacks ({some_of(lacking, 3)});"
                " choose another -o and pass it as --previous, or add --force"
            )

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
    read = (file for file in result.coverage.files if OUTPUTS not in file.left_out)
    inputs = {Path(file.source).resolve() for file in read}
    missed = []

    def copies() -> Iterator[tuple[Path, bytes]]:
        for source, copy in highlighted_copies(notes, settings or Settings()):
            path = PurePosixPath(source)
            folders = [p for p in path.parts[:-1] if p.strip("./") and not p.endswith(":")]
            parts = [*folders, path.name] if names[path.name] > 1 else [path.name]
            target = Path(folder, *map(fit_for_disk, parts))
            if copy is None or target.with_suffix(HIGHLIGHTED).resolve() in inputs:
                missed.append(source)
            else:
                yield target.with_suffix(HIGHLIGHTED), copy

    OutputWriter("pdf", Output.COPY, force=force).save_each(copies())
    return missed
