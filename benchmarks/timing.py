"""Time and memory of a command, its worker processes included."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from product import COMMAND, PARTLY_READ


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    main_megabytes: int
    worker_megabytes: int
    """The peak of the largest child process."""


def cost_of(*args: str | Path, command: list[str] = COMMAND, cache: Path | None = None) -> Cost:
    environment = os.environ | ({"FACTMINE_CACHE": str(cache)} if cache else {})
    started, before = time.perf_counter(), children_cpu()
    process = psutil.Popen([*command, *map(str, args)], stdout=subprocess.DEVNULL, env=environment)
    peaks = [0, 0]
    while True:
        try:
            for member in (process, *process.children(recursive=True)):
                is_worker = member is not process
                peaks[is_worker] = max(peaks[is_worker], member.memory_info().rss // 2**20)
        except psutil.NoSuchProcess:
            pass
        try:
            status = process.wait(0.02)
        except psutil.TimeoutExpired:
            continue
        if status not in (0, PARTLY_READ):
            raise SystemExit(f"{args[0]} exited {status}")
        cpu = children_cpu() - before
        return Cost(round(time.perf_counter() - started, 2), round(cpu, 2), *peaks)


def children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def seconds(work, repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return round(min(times), 3)
