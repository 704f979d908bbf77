"""`anomalies` on the faults that operators look for."""

import json
from pathlib import Path

import pytest

from support.command import claims_from

pytestmark = pytest.mark.usefixtures("here")


def stamp(second):
    return f"2031-04-09 {second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}"


def test_a_burst_of_fatal_lines_is_reported_although_they_repeat():
    lines = [f"{stamp(n)} INFO parcel {n} sorted in {20 + n % 17}ms" for n in range(20_000)]
    for n in range(9_000, 9_012):
        lines[n] = f"{stamp(n)} FATAL belt motor stalled, halting the line"
    Path("sorter.log").write_text("\n".join(lines) + "\n")
    assert any("belt motor stalled" in claim for claim in claims_from("anomalies", "sorter.log"))


def test_a_server_error_in_a_json_log_is_reported_whatever_its_key():
    rows = [
        {"time": 1930000000 + n, "msg": "request completed", "res": {"statusCode": 200}}
        for n in range(5_000)
    ]
    rows[3_210]["res"]["statusCode"] = 503
    Path("api.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert any('"statusCode": 503' in claim for claim in claims_from("anomalies", "api.jsonl"))
