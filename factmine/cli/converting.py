"""Where `factmine convert` puts its markdown and its drawn pages."""

import html
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from factmine.cli.options import ReadingOptions
from factmine.cli.output import finish, print_message, print_output
from factmine.cli.progress import progress_bar
from factmine.errors import FactmineError, UsageError
from factmine.exports.json import write_json
from factmine.exports.ownership import OutputWriter
from factmine.jobs.convert import convert, each_drawn_page, each_markdown
from factmine.output_marks import Output
from factmine.results import Conversion
from factmine.runtime.paths import outermost
from factmine.runtime.pipeline import pass_over
from factmine.runtime.run import Run
from factmine_facts.coverage import OUTPUTS
from factmine_ingest.discovery import Source
from factmine_ingest.file_names import fit_for_disk
from factmine_ingest.locators import INSIDE


def write_folder(paths: list[str], folder: Path, reading: ReadingOptions, *, force: bool) -> None:
    """Convert the files, and write each as soon as it is converted."""
    _check_folder(folder, "-o")
    with (
        progress_bar() as progress,
        Run(paths, reading.settings(progress)) as run,
    ):
        _leave_out_conversions(run, folder)
        targets = _targets(run.sources, folder)
        written = OutputWriter("markdown", Output.COPY, force=force).save_each(
            (targets[document.source], document.markdown.encode())
            for document in each_markdown(run)
        )
    print_message(f"Wrote {written:,} to {folder}.")
    for notice in run.notices:
        print_message(notice)
    finish(run.coverage, told=False)


def draw_pages(paths: list[str], folder: Path, reading: ReadingOptions, *, force: bool) -> None:
    """Write `DIR/<relative path>.<page>.png` for each file that has pages."""
    _check_folder(folder, "--draw")
    with (
        progress_bar() as progress,
        Run(paths, reading.settings(progress)) as run,
    ):
        targets = _targets(run.sources, folder)
        drawn = OutputWriter("png", Output.COPY, force=force).save_each(
            (targets[source.name].with_suffix(f".{number}.png"), png)
            for source, number, png in each_drawn_page(run)
        )
    if not drawn:
        raise FactmineError("no page to draw: --draw takes PDFs and scans that have text")
    print_message(f"Drew {drawn:,} to {folder}.")


def _leave_out_conversions(run: Run, folder: Path) -> None:
    """Skip a file at the path of another's conversion: it is an output, even without its mark."""
    targets = {path.resolve() for path in _paths_in(folder, run.sources).values()}
    earlier = {source for source in run.sources if source.path.resolve() in targets}
    pass_over(run, earlier, OUTPUTS)
    run.sources = [source for source in run.sources if source not in earlier]


def _check_folder(folder: Path, option: str) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: is a file; give {option} a folder")


def print_conversion(paths: list[str], reading: ReadingOptions, *, as_json: bool) -> None:
    several = UsageError("several files need a folder to go to: add -o DIR")
    if not as_json and (len(paths) > 1 or Path(paths[0]).is_dir()):
        raise several
    with progress_bar() as progress:
        conversion = convert(*paths, settings=reading.settings(progress))
    if not as_json and len({outermost(file.source) for file in conversion.coverage.files}) > 1:
        raise several
    if as_json:
        print_output((piece.encode() for piece in write_json(conversion)), "json")
    elif conversion.documents:
        print_output((text.encode() for text in _in_one_text(conversion)), "markdown", Output.COPY)
    else:
        raise FactmineError(str(conversion.coverage.gaps[0]))
    left_out = any(file.left_out for file in conversion.coverage.files)
    finish(conversion.coverage, told=conversion.coverage.complete and not left_out)


def _in_one_text(conversion: Conversion) -> Iterator[str]:
    for document in conversion.documents:
        if len(conversion.coverage.files) > 1 and outermost(document.source) != document.source:
            yield f"\n<!-- file {html.escape(document.source, quote=False)} -->\n\n"
        yield document.markdown


def _paths_in(folder: Path, sources: list[Source]) -> dict[str, Path]:
    """Map each source to `DIR/<relative path>.md`.

    Files of one name from several folders keep their folder's name."""
    uses = Counter(source.relative for source in sources)
    targets = {}
    for source in sources:
        depth = source.relative.count("/") + 1 + (uses[source.relative] > 1)
        if source.remote or INSIDE in source.name:
            named = [part for part in source.name.split("/") if part.strip(".")]
            parts = [*Path.cwd().parts[1:], *map(fit_for_disk, named)]
        else:
            parts = [part for part in source.path.absolute().parts[1:] if part != ".."]
        targets[source.name] = folder.joinpath(*parts[-depth:-1], parts[-1] + ".md")
    return targets


def _targets(sources: list[Source], folder: Path) -> dict[str, Path]:
    targets = _paths_in(folder, sources)
    for target, count in Counter(targets.values()).items():
        if count > 1:
            raise UsageError(f"{target}: would hold two documents; convert a folder at a time")
    return targets
