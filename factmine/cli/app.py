"""The command line's entry. Commands import their jobs only when run, so that `--help` is quick."""

import errno
import gc
import io
import os
import sys
from typing import Annotated

from typer import Context, Exit, Option, Typer

from factmine.cli import document_commands, large_input_commands, upkeep
from factmine.cli.config import load_defaults
from factmine.cli.options import with_groups
from factmine.errors import FactmineError
from factmine.runtime.pools import POOLS
from factmine.runtime.stopping import cleaning_up_on_signals

app = Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 all was read; 3 a result with gaps; 1 no result; 2 wrong usage;"
    " 4 changes under --fail-on-change.",
)
for _command in (*document_commands.COMMANDS, *large_input_commands.COMMANDS, *upkeep.COMMANDS):
    app.command()(with_groups(_command))


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"factmine {version('factmine')}")
        raise Exit


@app.callback()
def _root(
    context: Context,
    version: Annotated[
        bool, Option("--version", help="Show the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Turn PDFs, scans and Office files into facts, each with its evidence."""
    context.default_map = {context.invoked_subcommand or "": load_defaults()}


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A result is millions of objects and no cycles, which the collector would walk again and again.
    gc.set_threshold(200_000, 50, 1000)
    POOLS.may_fork = True
    try:
        with cleaning_up_on_signals():
            execute(sys.argv[1:])
    finally:
        gc.freeze()  # The process is ending, and one last collection would only delay that.


def execute(arguments: list[str]) -> None:
    """Run a command. It always ends in `SystemExit`, with the exit status."""
    try:
        # Typer would expand `[B]` and `%NAME%` on Windows, in passwords too.
        app(arguments, prog_name="factmine", windows_expand_args=False)
    except FactmineError as error:
        _fail(str(error), error.exit_status)
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument, so Typer does not catch it.
        is_pipe_closed = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
        if not is_pipe_closed and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        # What is left in its buffer would fail again as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if is_pipe_closed:
            sys.exit(1)
        _fail(f"the disk is full ({error.strerror}); free some space and run again", 1)


def _fail(message: str, status: int) -> None:
    from factmine.cli.output import print_message

    print_message(f"factmine: {message}", "red")
    sys.exit(status)
