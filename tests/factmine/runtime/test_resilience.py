"""Each fault ends in the facts of a clean run, or in a named gap."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

import factmine
from documents import TESTS, claims, pdf_of, scan_of, write
from factmine.runtime.workers import Workers
from factmine_extract.local.model_store import LocalModels
from servers import Reply, findings

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.processes]
COMMAND = [sys.executable, "-m", "factmine", "requirements", "in", "-f", "json"]


@pytest.fixture
def clean():
    for number in range(40):
        pdf_of(f"in/{number:02}.pdf", f"Pump {number} shall run.", f"Fan {number} shall stop.")
    output = subprocess.run([*COMMAND, "--no-cache"], capture_output=True, check=True).stdout
    assert len(json.loads(output)["facts"]) == 80
    return output


def start(**options):
    return psutil.Popen(COMMAND, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def wait_until(condition, process):
    while process.poll() is None and not condition():
        time.sleep(0.002)


def survivors(processes):
    _, alive = psutil.wait_procs(processes, timeout=20)
    return [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]


def test_run_resumes_after_being_killed_at_random_moments(clean, private_cache):
    for entries in sorted(random.Random(1).sample(range(1, 70), 3)):
        process = start()
        wait_until(lambda entries=entries: len(list(private_cache.iterdir())) >= entries, process)
        workers = process.children(recursive=True)
        process.kill()
        process.wait()
        assert survivors(workers) == []

    assert start().communicate()[0] == clean


@pytest.mark.posix("signal masks")
def test_first_worker_starts_deaf_to_ctrl_c():
    script = """
import signal
from factmine.runtime.workers import Workers

workers = Workers(1)
print(signal.SIGINT in workers.run(signal.pthread_sigmask, signal.SIG_BLOCK, []))
workers.close()
"""

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True\n"


@pytest.mark.posix("process groups")
def test_ctrl_c_leaves_no_worker(monkeypatch, private_cache):
    pdf_of("in/a.pdf", "It shall run.")
    pdf_of("in/b.pdf", "HANG")
    monkeypatch.setenv("PYTHONPATH", str(TESTS / "faulty"))
    # A suite that runs in the background inherits an ignored Ctrl-C.
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = start(start_new_session=True, preexec_fn=heeding)
    wait_until(lambda: list(private_cache.iterdir()), process)
    workers = process.children(recursive=True)

    os.killpg(process.pid, signal.SIGINT)

    assert b"Traceback" not in process.communicate()[1]
    assert (process.returncode, bool(workers), survivors(workers)) == (130, True, [])


def test_two_runs_share_one_cache(clean):
    assert [process.communicate()[0] for process in [start(), start()]] == [clean, clean]


def test_cache_that_cannot_be_written_costs_only_time(clean, monkeypatch):
    monkeypatch.setenv("FACTMINE_CACHE", str(write("a-file", "x") / "cache"))

    assert start().communicate()[0] == clean
    assert factmine.search("pump 7", "in").passages[0].source == "in/07.pdf"


@pytest.mark.posix("a limit on the size of files")
def test_full_disk_loses_no_fact_and_spoils_no_file(clean, private_cache, monkeypatch):
    import resource

    # Under the limit, Python would leave cut-off bytecode that breaks later imports.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    earlier = write("out.csv", "earlier")
    failed = subprocess.run(
        [*COMMAND[:-2], "-o", earlier, "--force"],
        capture_output=True,
        text=True,
        preexec_fn=no_room,
    )

    assert start(preexec_fn=no_room).communicate()[0] == clean
    assert (failed.returncode, "out.csv: cannot be written" in failed.stderr) == (1, True)
    assert (earlier.read_text("utf-8"), sorted(map(str, Path().iterdir()))) == (
        "earlier",
        ["in", "out.csv"],
    )


def test_file_that_changes_while_it_is_read_is_a_gap_and_is_not_cached(monkeypatch):
    path, run = write("a.txt", "It shall run."), Workers.run

    def change_first(*arguments):
        write(path, "It shall stop at once.")
        return run(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Workers, "run", change_first)
        result = factmine.requirements(path)

    assert (claims(result), result.coverage.gaps[0].cause) == (
        [],
        "changed while it was being read",
    )
    assert claims(factmine.requirements(write(path, "It shall run."))) == ["It shall run."]


def test_model_server_that_dies_half_way_leaves_a_gap_that_a_second_run_fills(mock_model):
    path = write(
        "a.md", "".join(f"# Part {n}\n\n" + f"Bay {n} is dry. " * 230 + "\n\n" for n in range(18))
    )
    mock_model.replies = [Reply(), Reply({"findings": [{"id": "s1.1"}]}), Reply(status=503)]

    broken = factmine.requirements(path, model=mock_model.settings(concurrency=1))
    mock_model.replies = [findings()]
    mended = factmine.requirements(path, model=mock_model.settings(concurrency=1))

    assert [gap.state for gap in broken.coverage.gaps] == ["failed"]
    assert (mended.coverage.complete, mended.usage.cached_calls) == (True, 2)
    assert claims(mended) == claims(broken) == ["Bay 0 is dry."]


def test_index_follows_its_files_and_outlives_damage(private_cache, monkeypatch):
    monkeypatch.setattr("factmine.runtime.fetching._SETTLED_SECONDS", 0)
    write("in/a.txt", "The pump runs.")
    write("in/b.txt", "The fan stops.")
    factmine.search("pump", "in")
    with monkeypatch.context() as patch:
        patch.setattr(
            "factmine.runtime.conversion.Converter.convert", lambda *_: pytest.fail("opened again")
        )
        assert factmine.search("fans", "in").matches == 1
    write("in/a.txt", "The valve opens wide.")

    assert (factmine.search("pump", "in").matches, factmine.search("fan", "in/a.txt").matches) == (
        0,
        0,
    )
    (private_cache / "factmine-index.sqlite").write_bytes(b"rubbish" * 999)
    assert factmine.search("valve", "in").matches == 1


@pytest.mark.posix("permission bits")
def test_cache_is_private_capped_and_cleared_of_its_own_files_only(cli, monkeypatch):
    folder = Path("cache").resolve()
    monkeypatch.setenv("FACTMINE_CACHE", str(folder))
    factmine.requirements(write("a.txt", "It shall run."))
    assert [path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())] == [0, 0, 0]
    write("cache/mine.txt", "keep")

    assert "2 files" in cli("cache").stdout
    assert "0 files" in cli("cache", "clear").stdout
    factmine.requirements("a.txt", settings=factmine.Settings(cache_megabytes=0))
    assert [path.name for path in folder.iterdir()] == ["mine.txt"]


@pytest.mark.needs("strace")
def test_default_jobs_open_no_network_connection():
    prose = (
        "The recipient shall destroy all copies of the drawings when the contract ends. This"
        " agreement is governed by the laws of Sweden."
    )
    write("in/a.md", f"{prose} Each party keeps whatever it learns to itself.")
    write("in/a.log", "INFO well\n")
    scan_of("in/b.pdf", "<p>The pump shall deliver 40 bar at the duty point.</p>")
    write("d.md", "All copies of the drawings must be destroyed at the end of the contract.")
    script = """import factmine as f
s = f.Settings(cache=False)
assert f.table("in/a.md", fields=["governing law"], settings=s).facts
assert f.check("d.md", "in/a.md", settings=s).facts
assert "second engine" in (found := f.requirements("in", settings=s)).facts[-1].why
found.save("a.html"), f.compare("in", "in", settings=s), f.search("pump", "in"), f.anomalies("in")
"""
    models = LocalModels()
    models.embedder(), models.reader(), models.entailment()  # They may have to be downloaded.

    trace = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-e",
        "trace=connect,sendto,sendmsg,execve",
        "-o",
        "calls",
    ]
    subprocess.run([*trace, sys.executable, "-c", script], check=True)

    calls = Path("calls").read_text("utf-8")
    assert "tesseract" in calls
    assert "AF_INET" not in calls
