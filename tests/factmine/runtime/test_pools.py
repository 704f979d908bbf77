"""Workers that outlive a run, and those that the command forks."""

import os
import subprocess
import sys
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from documents import write
from factmine.runtime.workers import Workers

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.processes]


def in_a_run(task, *arguments):
    with closing(Workers(1)) as workers:
        return workers.run(task, *arguments)


def test_next_run_has_the_same_worker():
    assert in_a_run(os.getpid) == in_a_run(os.getpid) != os.getpid()


def test_next_run_sees_the_folder_and_the_variables_of_its_own_time(monkeypatch):
    in_a_run(os.getpid)
    monkeypatch.setenv("PUMP", "on")
    assert in_a_run(os.getenv, "PUMP") == "on"

    monkeypatch.chdir(write("other/a.txt", "").parent)
    assert in_a_run(os.getcwd) == str(Path.cwd())


def test_idle_worker_ends_by_itself(monkeypatch):
    monkeypatch.setattr("factmine.runtime.pools.IDLE_SECONDS", 0.1)
    worker = in_a_run(os.getpid)

    deadline = time.monotonic() + 30
    while psutil.pid_exists(worker) and time.monotonic() < deadline:
        time.sleep(0.01)

    assert not psutil.pid_exists(worker)


def test_worker_that_is_still_busy_is_not_kept():
    workers = Workers(1)
    first = workers.run(os.getpid)
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(workers.run, eval, "open('begun', 'w') and sum(range(10**15))")
        while not Path("begun").exists():
            time.sleep(0.01)
        workers.close()

        with pytest.raises(CancelledError):
            waiting.result()
    assert not psutil.pid_exists(first)


@pytest.mark.parametrize(
    "call",
    ["mine()", "(child := Process(target=mine)).start(); child.join()"],
    ids=["own", "child"],
)
def test_program_ends_without_waiting_for_idle_workers(call):
    write("a.txt", "The pump shall run.")
    script = f"""
from multiprocessing import Process
import factmine, factmine.runtime.pools

factmine.runtime.pools.IDLE_SECONDS = 9999

def mine():
    print(len(factmine.requirements("a.txt").facts))

if __name__ == "__main__":
    {call}
"""
    command = [sys.executable, write("program.py", script)]

    done = subprocess.run(command, capture_output=True, text=True, timeout=120)

    assert (done.stdout, done.stderr) == ("1\n", "")
