"""Time a job with its default settings, on a small input and on one ten times as large.

A cold run has a new process and an empty cache. The warm one follows it, with the cache filled
and, from Python and over MCP, in the same process."""

import asyncio
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters

from product import COMMAND, Row
from timing import cost_of, scaled, seconds, stopwatch, with_cache
from workloads import WORKLOADS, Workload

RUNS = ("cold", "warm")
# The import is part of the cold run.
_CALLER = """import sys
for call in sys.stdin:
    import factmine
    eval("factmine." + call)
    print("done", flush=True)
"""


def by_command(work: Workload, folder: Path, cache: Path) -> Row:
    costs = {run: cost_of(*shlex.split(work.command), cache=cache, folder=folder) for run in RUNS}
    times = {run: {"seconds": c.seconds, "cpu_seconds": c.cpu_seconds} for run, c in costs.items()}
    return times | {"megabytes": costs["cold"].total_megabytes}


def by_python(work: Workload, folder: Path, cache: Path) -> Row:
    times = {}
    with subprocess.Popen(
        [sys.executable, "-c", _CALLER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=folder,
        env=with_cache(cache),
    ) as caller:
        for run in RUNS:
            with stopwatch() as times[run]:
                print(work.python, file=caller.stdin, flush=True)
                if not caller.stdout.readline():
                    raise SystemExit(f"{work.python} failed")
    return times


def by_mcp(work: Workload, folder: Path, cache: Path) -> Row:
    """The server is up before the clock starts."""
    program, *options = COMMAND
    server = StdioServerParameters(
        command=program, args=[*options, "mcp", str(folder)], env=with_cache(cache)
    )

    async def converse() -> Row:
        times = {}
        async with Client(server) as client:
            for run in RUNS:
                with stopwatch() as times[run]:
                    reply = await client.call_tool(*work.mcp)
                if reply.is_error:
                    raise RuntimeError(f"{work.mcp}: {reply.content}")
        return times

    return asyncio.run(converse())


INTERFACES = {"command": by_command, "python": by_python, "mcp": by_mcp}


def job(name: str) -> Row:
    work = WORKLOADS[name]
    chosen = os.environ.get("INTERFACES", "").split() or INTERFACES
    interfaces = [interface for interface in chosen if interface != "mcp" or work.mcp]
    sizes = scaled(work.size), 10 * scaled(work.size)
    small, large = (_at_size(work, size, interfaces) for size in sizes)
    return {
        "floor": work.floor.__name__.replace("_", " "),
        f"{sizes[0]} {work.unit}": small,
        f"{sizes[1]} {work.unit}": large,
        "growth": {
            interface: {
                run: round(large[interface][run]["seconds"] / small[interface][run]["seconds"], 1)
                for run in RUNS
            }
            for interface in interfaces
        },
    }


def _at_size(work: Workload, size: int, interfaces: list[str]) -> Row:
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryDirectory() as caches:
        work.write(folder := Path(name), size)
        times = {
            interface: INTERFACES[interface](work, folder, Path(caches, interface))
            for interface in interfaces
        }
        return times | {"floor_seconds": seconds(lambda: work.floor(folder), 2)}
