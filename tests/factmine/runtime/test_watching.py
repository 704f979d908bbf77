import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path

import pytest

from documents import write
from factmine.runtime.pipeline import look_through
from factmine.runtime.run import Run
from factmine.runtime.watching import WATCHER, Watcher


@pytest.fixture
def watcher(here):
    write("a.log", "the pump is on\n" * 300_000)
    token = WATCHER.set(watcher := Watcher())
    yield watcher
    WATCHER.reset(token)


def test_cancelling_ends_a_pass_over_a_log_at_its_next_window(watcher):
    seen = []

    def look(file):
        for _ in file.windows():
            seen.append(watcher.status)
            watcher.cancel()

    with pytest.raises(CancelledError), Run(["a.log"], None) as run:
        look_through(run, run.sources[0], look)

    assert seen == ["Reading a.log: line 1"]


@pytest.mark.processes
def test_cancelling_ends_a_task_that_a_worker_has_begun(watcher):
    begun = Path("begun").absolute()
    endless = f"open({str(begun)!r}, 'w').close(); import time; time.sleep(600)"

    with pytest.raises(CancelledError), ThreadPoolExecutor() as pool, Run(["a.log"], None) as run:
        task = pool.submit(run.workers.run, exec, endless, {})
        while not (begun.exists() or task.done()):
            time.sleep(0.05)
        watcher.cancel()
        error = task.exception()

    assert isinstance(error, CancelledError)
