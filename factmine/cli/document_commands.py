"""The commands for documents."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import factmine
from factmine.cli.options import (
    FailOnChange,
    Fields,
    Force,
    ModelOptions,
    OutputOptions,
    Paths,
    ReadingOptions,
    RequirementOptions,
    ResultOptions,
    Schema,
    expanded,
)
from factmine.errors import UsageError


def requirements(
    paths: Paths,
    output: ResultOptions,
    reading: RequirementOptions,
    model: ModelOptions,
    about: Annotated[str | None, Option(help="Only requirements about this topic.")] = None,
) -> None:
    """List every requirement, with its evidence.

    Example: factmine requirements specs/ --about pressure -o matrix.xlsx
    """
    from factmine.cli.output import deliver

    deliver(
        lambda s: factmine.requirements(*paths, about=about, settings=s, model=model.settings()),
        paths,
        reading,
        output,
    )


def table(
    paths: Paths,
    output: ResultOptions,
    reading: ReadingOptions,
    model: ModelOptions,
    field: Fields = None,
    schema: Schema = None,
    rows: Annotated[bool, Option("--rows", help="A row per item, not per document.")] = False,
) -> None:
    """Build a fact table; with no fields, propose a schema.

    Types: text, number, money, percent, quantity, date, boolean and choice.

    Example: factmine table datasheets/ --field "rated power:quantity:kW" --field supplier
    """
    from factmine.cli.output import deliver
    from factmine.cli.starter import write_starter

    if not field and not schema:
        write_starter(paths, reading, output)
        return
    deliver(
        lambda s: factmine.table(
            *paths, fields=field or (), schema=schema, rows=rows, settings=s, model=model.settings()
        ),
        [*paths, *filter(None, [schema])],
        reading,
        output,
    )


def ask(
    question: Annotated[str, Argument(help="One question, or several in one.", show_default=False)],
    paths: Paths,
    output: ResultOptions,
    reading: ReadingOptions,
    model: ModelOptions,
    depth: Annotated[int, Option(help="Levels of model calls for one batch.")] = 1,
    audit: Annotated[bool, Option("--audit", help="Dig until nothing new is found.")] = False,
    explore: Annotated[bool, Option("--explore", help="Let the model drive the tools.")] = False,
) -> None:
    """Answer a question with evidence, or with a placeholder.

    Example: factmine ask "What is the rated power of P-101?" datasheets/
    """
    from factmine.cli.output import deliver

    deliver(
        lambda s: factmine.ask(
            question, *paths, audit=audit, explore=explore, settings=s, model=model.settings(depth)
        ),
        paths,
        reading,
        output,
    )


def check(
    draft: Annotated[Path, Argument(help="A markdown or Word file.", show_default=False)],
    paths: Paths,
    output: ResultOptions,
    reading: ReadingOptions,
    model: ModelOptions,
) -> None:
    """Write a draft back with citations and placeholders.

    Example: factmine check offer.docx specs/ -o offer-checked.docx
    """
    from factmine.cli.output import deliver

    deliver(
        lambda s: factmine.check(draft, *paths, settings=s, model=model.settings()),
        [draft, *paths],
        reading,
        output,
    )


def assess(
    requirements: Annotated[
        str, Argument(help="Documents, a saved result or a reviewed workbook.", show_default=False)
    ],
    offers: Annotated[
        list[str],
        Argument(
            metavar="OFFER...",
            help="A file or a folder each.",
            show_default=False,
            callback=expanded,
        ),
    ],
    output: ResultOptions,
    reading: RequirementOptions,
    model: ModelOptions,
    rows: Annotated[bool, Option("--rows", help="A column per model of a family.")] = False,
) -> None:
    """Set requirements against offers: met, partly, not met, or no evidence.

    Example: factmine assess tender/ bid-a.pdf bid-b/ -o matrix.xlsx
    """
    from factmine.cli.output import deliver

    deliver(
        lambda s: factmine.assess(
            requirements, *offers, rows=rows, settings=s, model=model.settings()
        ),
        [requirements, *offers],
        reading,
        output,
    )


def compare(
    sets: Annotated[
        list[str],
        Argument(
            metavar="OLD NEW",
            help="With fields, two or more sets.",
            show_default=False,
            callback=expanded,
        ),
    ],
    output: ResultOptions,
    reading: RequirementOptions,
    model: ModelOptions,
    only: Annotated[Literal["requirements"] | None, Option(help="Leave out other changes.")] = None,
    field: Fields = None,
    schema: Schema = None,
    fail_on_change: FailOnChange = False,
) -> None:
    """Say what changed between two files or folders.

    Example: factmine compare rev-a/ rev-b/ --only requirements --open
    """
    from factmine.cli.output import deliver

    deliver(
        lambda s: factmine.compare(
            *sets, only=only, fields=field or (), schema=schema, settings=s, model=model.settings()
        ),
        [*sets, *filter(None, [schema])],
        reading,
        output,
        lambda result: fail_on_change and bool(result.changes or _is_left_open(result)),
    )


def _is_left_open(result: "factmine.Result") -> bool:
    """What could not be compared may have changed."""
    return not result.coverage.complete or any(
        placeholder.reason != "not_stated" for placeholder in result.placeholders
    )


def conflicts(
    paths: Paths, output: ResultOptions, reading: RequirementOptions, model: ModelOptions
) -> None:
    """Find statements that clash, and duplicates.

    Example: factmine conflicts specs/
    """
    from factmine.cli.output import deliver

    deliver(
        lambda s: factmine.conflicts(*paths, settings=s, model=model.settings()),
        paths,
        reading,
        output,
    )


def verify(
    result: Annotated[Path, Argument(help="A result saved as JSON.", show_default=False)],
    output: ResultOptions,
    reading: RequirementOptions,
    paths: Annotated[
        list[str] | None, Argument(help="Where the sources are now.", show_default=False)
    ] = None,
    fail_on_change: FailOnChange = False,
) -> None:
    """Say whether saved facts are current, moved or stale.

    Example: factmine verify facts.json --fail-on-change
    """
    from factmine.cli.output import deliver

    deliver(
        lambda s: factmine.verify(result, *paths or (), settings=s),
        [result, *(paths or ())],
        reading,
        output,
        lambda verified: (
            fail_on_change and any(o.status in ("moved", "stale") for o in verified.outcomes)
        ),
    )


def export(
    result: Annotated[Path, Argument(help="A result saved as JSON.", show_default=False)],
    output: ResultOptions,
    reading: ReadingOptions,
) -> None:
    """Write a saved result in another format.

    Example: factmine export facts.json -o requirements.reqif
    """
    from factmine.cli.output import deliver

    deliver(lambda _: factmine.load_result(result), [result], reading, output)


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
    draw: Annotated[
        Path | None,
        Option(metavar="DIR", help="Draw each page there, with what was found on it."),
    ] = None,
    force: Force = False,
) -> None:
    """Convert files to markdown.

    Example: factmine convert specs/ -o markdown/
    """
    from factmine.cli.converting import draw_pages, print_conversion, write_folder

    if format not in ("markdown", "md", "json") or (output and format == "json"):
        raise UsageError("convert writes markdown, or with no -o also --format json")
    if draw:
        draw_pages(paths, draw, reading, force=force)
    if output:
        write_folder(paths, output, reading, force=force)
    elif not draw:
        print_conversion(paths, reading, as_json=format == "json")


def search(
    query: Annotated[str, Argument(help="Words or ids to look for.", show_default=False)],
    paths: Paths,
    output: OutputOptions,
    reading: ReadingOptions,
    literal: Annotated[bool, Option("--literal", help="Find exactly this text.")] = False,
    regex: Annotated[bool, Option("--regex", help="Find this RE2 pattern.")] = False,
    limit: Annotated[int, Option(help="The most passages to show.")] = 10,
) -> None:
    """Find the passages and log lines that match a query.

    Example: factmine search "hydrostatic test" specs/
    """
    from factmine.cli.output import deliver_plain

    match: Literal["words", "literal", "regex"] = (
        "regex" if regex else "literal" if literal else "words"
    )
    deliver_plain(
        lambda s: factmine.search(query, *paths, match=match, limit=limit, settings=s),
        paths,
        reading,
        output,
    )


def show(
    evidence_path: Annotated[str, Argument(help="As a fact gives it.", show_default=False)],
    output: OutputOptions,
    reading: ReadingOptions,
) -> None:
    """Show the passage that an evidence path cites.

    Example: factmine show "specs/pump.pdf#page=2"
    """
    from factmine.cli.output import deliver_plain
    from factmine_ingest.locators import parse_evidence_path

    citation = parse_evidence_path(evidence_path)
    deliver_plain(
        lambda s: factmine.show(evidence_path, settings=s),
        [citation.source] if citation else [],
        reading,
        output,
    )


def size(paths: Paths, output: OutputOptions, reading: ReadingOptions) -> None:
    """Count files, pages and scans, and give the plan.

    Example: factmine size specs/
    """
    from factmine.cli.output import deliver_plain

    deliver_plain(lambda s: factmine.size(*paths, settings=s), paths, reading, output)


COMMANDS = (
    requirements,
    table,
    ask,
    check,
    assess,
    compare,
    conflicts,
    verify,
    export,
    convert,
    search,
    show,
    size,
)
