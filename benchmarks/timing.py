"""Time and memory of a command, its worker processes included."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from product import COMMAND, Row
from support.command import PARTLY_READ


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    main_megabytes: int
    worker_megabytes: int
    """The peak of the largest child process."""
    total_megabytes: int
    """The peak of all processes together. Pages that they share count for each."""


def scaled(size: int) -> int:
    """SCALE in the environment makes the inputs of the speed suites larger or smaller."""
    return max(round(size * float(os.environ.get("SCALE", 1))), 1)


def with_cache(cache: Path | None) -> dict[str, str]:
    return dict(os.environ) | ({"FACTMINE_CACHE": str(cache)} if cache else {})


def cost_of(
    *args: str | Path,
    command: list[str] = COMMAND,
    cache: Path | None = None,
    folder: Path | None = None,
) -> Cost:
    before, started = children_cpu(), time.perf_counter()
    process = psutil.Popen(
        [*command, *map(str, args)], stdout=subprocess.DEVNULL, env=with_cache(cache), cwd=folder
    )
    peaks = [0, 0, 0]
    while True:
        with suppress(psutil.NoSuchProcess):
            members = process, *process.children(recursive=True)
            main, *workers = (member.memory_info().rss // 2**20 for member in members)
            peaks = list(map(max, peaks, (main, max(workers, default=0), main + sum(workers))))
        try:
            status = process.wait(0.02)
        except psutil.TimeoutExpired:
            continue
        if status not in (0, PARTLY_READ):
            raise SystemExit(f"{args[0]} exited {status}")
        passed = time.perf_counter() - started
        return Cost(round(passed, 2), round(children_cpu() - before, 2), *peaks)


def children_cpu() -> float:
    """Return the CPU seconds of all child processes, whether they have ended or still run."""
    times = os.times()
    total = times.children_user + times.children_system
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            spent = child.cpu_times()
            total += spent.user + spent.system + spent.children_user + spent.children_system
    return total


@contextmanager
def stopwatch() -> Iterator[Row]:
    """The row is filled when the block ends."""
    children, parent, started = children_cpu(), time.process_time(), time.perf_counter()
    yield (times := {})
    times["seconds"] = round(time.perf_counter() - started, 4)
    times["cpu_seconds"] = round(time.process_time() - parent + children_cpu() - children, 3)


def seconds(work, repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return round(min(times), 4)
