"""The commands for logs, transcripts, repositories and agents."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import factmine
from factmine.cli.options import (
    ModelOptions,
    Paths,
    ReadingOptions,
    RequirementOptions,
    ResultOptions,
)


def mine(
    recipe: Annotated[
        str, Argument(help="todos, errors, features, code or a file.", show_default=False)
    ],
    paths: Paths,
    output: ResultOptions,
    reading: ReadingOptions,
    model: ModelOptions,
) -> None:
    """Mine a repository or product documents by a recipe.

    Example: factmine mine todos src/
    """
    from factmine.cli.output import deliver

    deliver(
        lambda s: factmine.mine(recipe, *paths, settings=s, model=model.settings()),
        [recipe, *paths],
        reading,
        output,
    )


def anomalies(
    paths: Paths,
    output: ResultOptions,
    reading: ReadingOptions,
    limit: Annotated[int, Option(help="The most facts to show for one file.")] = 50,
) -> None:
    """Find a log's errors, restarts, rare lines, extreme numbers, bursts and silences.

    Example: factmine anomalies server.log.gz
    """
    from factmine.cli.output import deliver

    deliver(lambda s: factmine.anomalies(*paths, limit=limit, settings=s), paths, reading, output)


def diagnose(
    transcripts: Paths,
    output: ResultOptions,
    reading: ReadingOptions,
    model: ModelOptions,
    modes: Annotated[Path | None, Option(help="A file of further failure modes.")] = None,
) -> None:
    """Count the failure modes in an agent's transcript.

    Example: factmine diagnose session.jsonl
    """
    from factmine.cli.output import deliver

    deliver(
        lambda s: factmine.diagnose(*transcripts, modes=modes, settings=s, model=model.settings()),
        [*transcripts, *filter(None, [modes])],
        reading,
        output,
    )


def mcp(
    root: Annotated[Path, Argument(help="The only folder that may be read.", show_default=False)],
    reading: RequirementOptions,
) -> None:
    """Serve a folder to an agent, over MCP on stdio.

    Example: factmine mcp ~/project
    """
    from factmine.agents.server import build_server

    build_server(root.expanduser(), reading.settings()).run()


def skill() -> None:
    """Print the Agent Skill that teaches an agent to use factmine.

    Example: factmine skill > SKILL.md
    """
    from importlib.resources import files

    print((files("factmine_skill") / "SKILL.md").read_text("utf-8"), end="")


COMMANDS = (mine, anomalies, diagnose, mcp, skill)
