"""What starting the command costs, and what a second worker gains."""

import subprocess
import time

from product import COMMAND, CORPORA, Row
from support.processes import dask_cluster
from timing import cost_of


def workers() -> Row:
    """Time the digital PDFs of three corpora. A cluster is up before the clock starts."""
    folders = (
        CORPORA / "rfc/docs",
        CORPORA / "mortgage/clean",
        CORPORA / "pure-srs/docs",
        CORPORA / "owasp-asvs/docs",
    )
    outputs, times = set(), {}

    def run(name: str, *options: str) -> None:
        command = [
            *COMMAND,
            "requirements",
            *folders,
            "--no-cache",
            "--ocr",
            "never",
            "-f",
            "json",
            *options,
        ]
        started = time.perf_counter()
        outputs.add(subprocess.run(command, capture_output=True).stdout)
        times[name] = round(time.perf_counter() - started, 1)

    for count in (1, 2):
        run(f"local_{count}", "--jobs", str(count))
        with dask_cluster(count) as (address, _):
            run(f"dask_{count}", "--scheduler", address)
    gains = {
        f"{kind}_gain": round(times[f"{kind}_1"] / times[f"{kind}_2"], 2)
        for kind in ("local", "dask")
    }
    return times | gains | {"identical": len(outputs) == 1}


def start_up() -> Row:
    return {"help_seconds": min(cost_of("--help").seconds for _ in range(5))}
