"""Where `factmine convert` puts its markdown."""

import sys
from collections import Counter
from pathlib import Path

from factmine.cli.output import finish, save
from factmine.errors import FactmineError, UsageError
from factmine.exports.json import write_json
from factmine.jobs.convert import each_markdown
from factmine.results import Conversion
from factmine.run import Run
from factmine.settings import Settings
from factmine_facts.coverage import Coverage
from factmine_ingest.discovery import Source


def write_folder(paths: list[Path], folder: Path, settings: Settings) -> tuple[int, Coverage]:
    """Each file is written as soon as it is converted. Returns how many were."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: is a file; give -o a folder")
    with Run(paths, settings, excluding=folder) as run:
        targets = _targets(run.sources, folder)
        written = 0
        for document in each_markdown(run):
            save(targets[document.source], document.markdown)
            written += 1
        return written, run.ledger.close()


def print_conversion(conversion: Conversion, *, as_json: bool) -> None:
    if as_json:
        sys.stdout.write(write_json(conversion))
    elif conversion.documents:
        sys.stdout.write(conversion.documents[0].markdown)
    else:
        raise FactmineError(str(conversion.coverage.gaps[0]))
    left_out = any(file.left_out for file in conversion.coverage.files)
    finish(conversion.coverage, told=conversion.coverage.complete and not left_out)


def _targets(sources: list[Source], folder: Path) -> dict[str, Path]:
    """`DIR/<relative path>.md`. Files of one name from several folders keep their folder's name."""
    uses = Counter(source.relative for source in sources)
    targets = {}
    for source in sources:
        depth = len(source.relative.parts) + (uses[source.relative] > 1)
        relative = Path(*source.path.absolute().parts[1:][-depth:])
        targets[source.name] = folder / relative.with_name(relative.name + ".md")
    inputs = {source.path.resolve() for source in sources}
    for target, count in Counter(targets.values()).items():
        if count > 1 or target.resolve() in inputs:
            clash = (
                "would hold two documents" if count > 1 else "is an input and would be overwritten"
            )
            raise UsageError(f"{target}: {clash}; convert into another -o, or a folder at a time")
    return targets
