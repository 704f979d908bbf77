"""The commands. Each imports its job only when it runs, so that `--help` is quick."""

import gc
import io
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from factmine.cli.options import ModelOptions, OutputOptions, Paths, ReadingOptions, with_groups
from factmine.cli.progress import progress_bar
from factmine.errors import FactmineError, UsageError

app = Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit status: 0 all was read; 3 a result with gaps; 1 no result; 2 wrong usage.",
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"factmine {version('factmine')}")
        raise Exit


@app.callback()
def _root(
    version: Annotated[
        bool, Option("--version", help="Show the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Turn PDFs, scans and Office files into facts, each with its evidence."""


@app.command(epilog="Example: factmine requirements specs/ --about pressure -o pressure.csv")
@with_groups
def requirements(
    paths: Paths,
    reading: ReadingOptions,
    model: ModelOptions,
    output: OutputOptions,
    about: Annotated[str | None, Option(help="Only requirements about this topic.")] = None,
) -> None:
    """List every requirement, with its evidence."""
    from factmine.cli.output import FACT_FORMATS, Output
    from factmine.jobs.requirements import requirements as job

    destination = Output(output, FACT_FORMATS, paths)
    with progress_bar() as progress:
        result = job(
            *paths, about=about, settings=reading.settings(progress), model=model.settings()
        )
    destination.deliver(result)


@app.command(epilog="Example: factmine convert specs/ -o markdown/")
@with_groups
def convert(
    paths: Paths,
    reading: ReadingOptions,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The folder to write to; needed for several files."),
    ] = None,
    format: Annotated[
        str, Option("--format", "-f", help="On stdout: markdown or json.")
    ] = "markdown",
) -> None:
    """Convert files to markdown."""
    from factmine.cli.converting import print_conversion, write_folder
    from factmine.cli.output import finish
    from factmine.cli.terminal import print_message
    from factmine.jobs.convert import convert as job

    if format not in ("markdown", "md", "json") or (output and format == "json"):
        raise UsageError("convert writes markdown, or with no -o also --format json")
    if output is None and format != "json" and (len(paths) > 1 or paths[0].is_dir()):
        raise UsageError("several files need a folder to go to: add -o DIR")
    with progress_bar() as progress:
        settings = reading.settings(progress)
        outcome = (
            write_folder(paths, output, settings) if output else job(*paths, settings=settings)
        )
    if isinstance(outcome, tuple):
        print_message(f"Wrote {outcome[0]:,} to {output}.")
        finish(outcome[1], told=False)
    else:
        print_conversion(outcome, as_json=format == "json")


@app.command(epilog='Example: factmine search "hydrostatic test" specs/')
@with_groups
def search(
    query: Annotated[str, Argument(help="Words or ids to look for.", show_default=False)],
    paths: Paths,
    reading: ReadingOptions,
    output: OutputOptions,
    limit: Annotated[int, Option(help="The most passages to show.")] = 10,
) -> None:
    """Find the passages that best match a query."""
    from factmine.cli.output import OTHER_FORMATS, Output
    from factmine.jobs.search import search as job

    destination = Output(output, OTHER_FORMATS, paths)
    with progress_bar() as progress:
        result = job(query, *paths, limit=limit, settings=reading.settings(progress))
    destination.deliver(result)


@app.command(epilog='Example: factmine show "specs/pump.pdf#page=2"')
@with_groups
def show(
    evidence_path: Annotated[str, Argument(help="As a fact gives it.", show_default=False)],
    reading: ReadingOptions,
    output: OutputOptions,
) -> None:
    """Show the passage that an evidence path cites."""
    from factmine.cli.output import OTHER_FORMATS, Output
    from factmine.jobs.show import show as job
    from factmine_ingest.locators import parse_evidence_path

    citation = parse_evidence_path(evidence_path)
    destination = Output(output, OTHER_FORMATS, [Path(citation.source)] if citation else [])
    with progress_bar() as progress:
        result = job(evidence_path, settings=reading.settings(progress))
    destination.deliver(result)


@app.command(epilog="Example: factmine size specs/")
@with_groups
def size(paths: Paths, reading: ReadingOptions, output: OutputOptions) -> None:
    """Count files, pages and scans, and say how they would be read."""
    from factmine.cli.output import OTHER_FORMATS, Output
    from factmine.jobs.size import size as job

    destination = Output(output, OTHER_FORMATS, paths)
    with progress_bar() as progress:
        result = job(*paths, settings=reading.settings(progress))
    destination.deliver(result)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="factmine")
    except FactmineError as error:
        from factmine.cli.terminal import print_message

        print_message(f"factmine: {error}", "red")
        sys.exit(error.exit_status)
    finally:
        gc.freeze()  # The process is ending, and one last collection would only delay that.
