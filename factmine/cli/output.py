"""Run a job, send its result where the user asked for it, and choose the exit status."""

import os
import re
import stat
import sys
import tempfile
import webbrowser
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TextIO

from factmine.cli.options import OutputOptions, ReadingOptions, ResultOptions
from factmine.cli.progress import progress_bar
from factmine.errors import UsageError
from factmine.exports import FORMATS, render
from factmine.exports.context import Context
from factmine.exports.json import write_json
from factmine.exports.summary import doubt_lines
from factmine.jobs.result import Result
from factmine.output_marks import HIGHLIGHTED, Output, marked
from factmine.results import Passages, Size
from factmine.review_records import Earlier
from factmine.runtime.conversion import converting_once
from factmine.saving import Target, format_named, save_highlights
from factmine.settings import FileSettings, Settings
from factmine_extract.statements.records.hints import Example
from factmine_facts.coverage import Coverage
from factmine_facts.outcomes import Reconciliation

PARTLY_READ, CHANGED = 3, 4


def deliver(
    job: Callable[[Settings], Result],
    inputs: Sequence[str | Path],
    reading: ReadingOptions,
    output: ResultOptions,
    has_changed: Callable[[Result], bool] = lambda result: False,
) -> None:
    target = _target(output, [*inputs, *filter(None, [output.previous])])
    format = _format_for(target, output)
    earlier = _load_earlier(output.previous) if output.previous else None
    reopens_sources = format == "html" or output.highlight or earlier
    with progress_bar() as progress, converting_once() if reopens_sources else nullcontext():
        settings = replace(reading.settings(progress), exclude=_files_of(output))
        settings = _taught(settings, earlier) if earlier else settings
        result = _decided(job(settings), earlier, settings)
        if not target and result.usage and result.usage.waiting:
            _tell_what_waits(result, format)
            return
        context = Context(settings=settings, all_pages=output.all_pages)
        if target:
            context.told.extend(target.write(result, settings, all_pages=output.all_pages))
        missed = (
            save_highlights(result, output.highlight, settings, force=output.force)
            if output.highlight
            else []
        )
        rendered = None if target or format == "table" else render(format, result, context)
    is_table = not target and format == "table"
    _warn_of_sources(result, missed, is_table=is_table)
    if target:
        _announce(target, opens=output.open)
    elif rendered is None:
        print_output([_for_terminal(result).encode(errors="backslashreplace")], format)
    else:
        print_output(rendered, format)
    _print_notices(result, context.told, is_table=is_table)
    is_told = _shows_coverage(target, format, result.coverage)
    finish(result.coverage, result.reconciliation or (), told=is_told, changed=has_changed(result))


def _format_for(target: Target | None, output: ResultOptions) -> str:
    format = target.format if target else format_named(output.format or "table")
    if target is None and not FORMATS[format].is_text and format not in ("html", "reqif"):
        raise UsageError(f"{format} needs a file to go to: add -o FILE.{format}")
    if output.all_pages and format != "html":
        raise UsageError("--all-pages is for a report: add -o FILE.html")
    return format


def _files_of(output: ResultOptions) -> tuple[Path, ...]:
    """Return the files that the output options name, which are no part of the input."""
    files = [path for path in (output.previous, output.output) if path]
    # Other files in that folder may be part of the input.
    files += output.highlight.rglob(f"*{HIGHLIGHTED}") if output.highlight else ()
    return tuple(files)


def _warn_of_sources(result: Result, unhighlighted: list[str], *, is_table: bool) -> None:
    """Name the files that may be misread, unless the table does, and those not highlighted."""
    for doubt in () if is_table else doubt_lines(result.reconciliation or ()):
        print_message(doubt, "red")
    for source in unhighlighted:
        print_message(
            f"{source}: not highlighted, because it is gone, has changed or is locked", "red"
        )


def _announce(target: Target, *, opens: bool) -> None:
    print_message(f"Wrote {target.path}.")
    if opens:
        webbrowser.open(target.path.resolve().as_uri())


def _print_notices(result: Result, messages: list[str], *, is_table: bool) -> None:
    """Print the writer's messages, and the result's notices unless the table has them."""
    for message in messages:
        print_message(message)
    for notice in () if is_table else result.notices or ():
        print_message(notice, "red")


def _shows_coverage(target: Target | None, format: str, coverage: Coverage) -> bool:
    """Whether stdout has told the user enough of the coverage."""
    return not target and (format == "table" or coverage.complete)


def _tell_what_waits(result: Result, format: str) -> None:
    """Print no facts: the next round replaces them, and they would fill an agent's context."""
    if format == "json":
        kept = {name: getattr(result, name) for name in ("job", "notices", "usage", "coverage")}
        print_output(render(format, Result(facts=(), placeholders=(), **kept), Context()), format)
    for notice in result.notices or ():
        print_message(notice, stream=sys.stdout if format == "table" else sys.stderr)
    finish(result.coverage, told=False)


def deliver_plain(
    job: Callable[[Settings], Passages | Size],
    inputs: Sequence[str],
    reading: ReadingOptions,
    output: OutputOptions,
) -> None:
    """Deliver a result that holds no facts."""
    target = (
        Target(output.output, output.format, inputs, force=output.force) if output.output else None
    )
    format = target.format if target else format_named(output.format or "table")
    if format not in ("table", "json"):
        raise UsageError(f"cannot write {format!r}; choose --format table or json")
    with progress_bar() as progress:
        result = job(reading.settings(progress))
    text = (
        "".join(write_json(result))
        if format == "json"
        else _for_terminal(result, plain=bool(target))
    )
    if target:
        target.writer.save(target.path, [text.encode()])
    else:
        print_output([text.encode(errors="backslashreplace")], format)
    finish(result.coverage, told=_shows_coverage(target, format, result.coverage))


def finish(
    coverage: Coverage, counts: Sequence[Reconciliation] = (), *, told: bool, changed: bool = False
) -> None:
    """Unless the user has been `told` of coverage on stdout, tell them on stderr."""
    sys.stdout.flush()
    if not told:
        from factmine.exports.terminal import Screen, write_coverage

        sys.stderr.write(write_coverage(coverage, counts, Screen(sys.stderr)))
    if changed or not coverage.complete:
        raise SystemExit(CHANGED if changed else PARTLY_READ)


def print_output(pieces: Iterable[bytes], format: str, kind: Output = Output.RESULT) -> None:
    """Write to stdout. If that is redirected to a file, add the mark that any output file has."""
    is_file = False
    with suppress(OSError):
        is_file = (
            stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode) and not sys.stdout.buffer.tell()
        )
    sys.stdout.flush()
    sys.stdout.buffer.writelines(marked(pieces, format, kind) if is_file else pieces)


def _load_earlier(path: Path) -> Earlier:
    from factmine.review.earlier_review import load_earlier

    return load_earlier(path)


def _taught(settings: Settings, earlier: Earlier) -> Settings:
    """Return the settings with what reviewers taught.

    A correction that was applied to all like it becomes an example for the files of that name, and
    the label of a corrected cell becomes an alias."""
    from factmine.review.amending import labels_taught

    lessons = (
        FileSettings(
            re.sub(r"[][*?!#\\]", "?", PurePosixPath(change.source).name),
            examples=(str(Example.of(change.label, change.example)),),
        )
        for change in earlier.amendments
        if change.label and re.search(r"\w", change.example) and not change.is_disputed
    )
    aliases = (*settings.aliases, *labels_taught(earlier, settings))
    return replace(settings, files=(*settings.files, *lessons), aliases=aliases)


def _decided(result: Result, earlier: Earlier | None, settings: Settings) -> Result:
    if earlier is None and result.review is None:
        return result
    from factmine.review.carrying import carry_over
    from factmine.review.deciding import apply_decisions

    return carry_over(result, earlier, settings) if earlier else apply_decisions(result)


def print_message(message: str, style: str = "", stream: TextIO | None = None) -> None:
    from factmine.exports.terminal import Screen

    stream = stream or sys.stderr
    print(Screen(stream).styled(message, style), file=stream)


def _for_terminal(result: Result | Passages | Size, *, plain: bool = False) -> str:
    from factmine.exports.terminal import Screen, write_table

    return write_table(result, Screen(None if plain else sys.stdout))


def _target(output: ResultOptions, inputs: Sequence[str | Path]) -> Target | None:
    if output.output:
        return Target(output.output, output.format, inputs, force=output.force)
    if output.open:
        return Target(Path(tempfile.mkdtemp(prefix="factmine-"), "report.html"), None, ())
    return None
