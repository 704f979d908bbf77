"""Measure speed, and run the suites that need peers or servers. `scores.py` has the quality.

    make bench CORPORA=folder [SUITES="speed-jobs review"]

A suite is chosen by the start of its name; with none named, all run.
"""

import json
import sys
from collections.abc import Callable
from functools import partial

import answers
import converter_speed
import converters
import large_inputs
import reviewing
import scaling
import server_faults
import speed_exports
import speed_jobs
import speed_released
from product import Row
from workloads import WORKLOADS

SUITES: dict[str, Callable[[], Row]] = {
    "convert-peers": converters.quality,
    "speed-logs": large_inputs.logs,
    "logs-servers": server_faults.faults,
    "review-report": reviewing.report,
    "review-growth": reviewing.growth,
    "speed-start": scaling.start_up,
    "speed-labels": answers.label_cost,
    "speed-workers": scaling.workers,
    "speed-converters": converter_speed.side_by_side,
    "speed-scans": converters.scans_beside_tesseract,
    **{f"speed-jobs-{name}": partial(speed_jobs.job, name) for name in WORKLOADS},
    **{f"speed-exports-{k}": partial(speed_exports.exports, k) for k in speed_exports.RESULTS},
    **{
        f"speed-released-{name}": partial(speed_released.side_by_side, name)
        for name in speed_released.TRIALS
    },
}

if __name__ == "__main__":
    for name, suite in SUITES.items():
        if name.startswith(tuple(sys.argv[1:]) or ""):
            print(name, json.dumps(suite(), ensure_ascii=False), flush=True)
