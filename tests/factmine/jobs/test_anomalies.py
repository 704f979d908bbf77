import json
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl
import pytest

import factmine
from documents import write
from factmine_extract.logs.levels import Gravity, said_in
from factmine_extract.logs.stamps import stamp_of

pytestmark = pytest.mark.usefixtures("here")


def at(second):
    return str(datetime(2026, 5, 1) + timedelta(seconds=second))


def routine(size=3000):
    return [f"{at(n)} INFO page {n} printed in {40 + n % 23}ms" for n in range(size)]


def facts_of(lines, name="a.log"):
    return factmine.anomalies(write(name, "".join(f"{line}\n" for line in lines))).facts


def told(facts):
    return [(fact.details["oddity"], fact.count, fact.details["lines"][0]) for fact in facts]


@pytest.mark.parametrize(
    ("line", "gravity"),
    [
        ("May  1 10:00:00 gate sshd[7]: error: key exchange broke off", "ERROR"),
        ("May  1 10:00:00 gate kernel: Out of memory: took 7", "ERROR"),
        ("May  1 10:00:00 gate backup[7]: ended with 0 errors", "CALM"),
        ("<10>May  1 10:00:00 gate fan: stopped", "FATAL"),
        ("[Fri May 01 10:00:00.1 2026] [proxy:error] [pid 7] gone", "ERROR"),
        ("2026/05/01 10:00:00 [emerg] 7#7: no port", "FATAL"),
        ("E0501 10:00:00.000001 7 main.go:3] gone", "ERROR"),
        ("2026-05-01 10:00:00,001 [main] WARN a.b.C - low", "WARNING"),
        ("2026-05-01 10:00:00.001 UTC [7] PANIC:  gone", "FATAL"),
        ("7:M 01 May 2026 10:00:00.001 # Background saving error", "ERROR"),
        ('ts=2026-05-01T10:00:00Z level=info msg="ERROR count reset"', "CALM"),
        ('{"time":1777629600000,"level":50,"msg":"gone"}', "ERROR"),
        ('{"ts":1777629600.5,"log":{"level":"warn"},"message":"low"}', "WARNING"),
        ('::1 - - [01/May/2026:10:00:00 +0200] "GET /a HTTP/1.1" 502 9', "ERROR"),
        ('::1 - - [01/May/2026:10:00:00 +0200] "GET /error HTTP/1.1" 200 502', "CALM"),
        ("- 2026-05-01-10.00.00.000001 R1-N2 RAS NODE INFO one error corrected", "CALM"),
    ],
)
def test_levels_and_times_are_read_in_the_usual_forms(line, gravity):
    assert said_in(line).gravity is Gravity[gravity]
    assert stamp_of(line)


def test_an_error_that_repeats_is_one_fact_with_all_its_lines():
    lines = routine()
    for n in range(100, 2500, 2):
        lines[n] = f"{at(n)} ERROR tray {n} jammed on /dev/lp{n % 3}"
    lines[2700:2708] = [f"{at(n)} FATAL fuser overheated" for n in range(2700, 2708)]

    fatal, error = facts_of(lines)

    assert (fatal.count, fatal.details["lines"]) == (8, list(range(2701, 2709)))
    assert (fatal.details["time"], fatal.details["last_time"]) == (at(2700), at(2707))
    assert (error.count, len(error.details["lines"])) == (1200, 1000)


def test_errors_differ_by_their_message_and_not_by_a_name_in_it():
    names = ["ada", "bo", "cy", "di", "ed"]
    lines = [f"{at(n)} ERROR no quota for {names[n % 5]} on this queue" for n in range(50)]
    lines += [f"{at(50)} ERROR no paper for ada on this queue"] * 2

    assert told(facts_of(lines)) == [("error", 50, 1), ("error", 2, 51)]


def test_a_number_far_beyond_its_range():
    lines = routine()
    lines[700] = f"{at(700)} INFO page 700 printed in 9000ms"

    assert told(facts_of(lines)) == [("extreme number", 1, 701)]


def test_a_silence_and_a_burst():
    seconds = [*range(1000), *[1000] * 200, *range(1001, 1500), *range(1900, 2500)]

    facts = facts_of(f"{at(second)} INFO page printed" for second in seconds)

    assert [oddity for oddity, _, _ in told(facts)] == ["silence", "burst"]
    assert facts[0].details["lines"] == [1700]
    assert set(facts[1].details["lines"]) >= set(range(1001, 1201))


def test_a_failed_status_and_a_rare_value_in_json():
    rows = [
        {"ts": at(n), "msg": "sent", "zone": "z1", "out": {"statusCode": 201}} for n in range(900)
    ]
    rows[40]["out"] = {"statusCode": 500}
    rows[80]["zone"] = "z2"

    facts = facts_of(map(json.dumps, rows), "a.jsonl")

    assert told(facts) == [("error", 1, 41), ("rare value", 1, 81)]


def test_a_second_start_is_a_restart_and_the_first_is_not_odd():
    lines = routine()
    for n in (0, 2000):
        lines[n : n + 2] = [f"{at(n)} INFO spooler is starting", f"{at(n)} INFO listening on :631"]

    assert told(facts_of(lines)) == [("restart", 2, 2001)]


@pytest.mark.parametrize("size", [0, 1000])
def test_a_calm_log_says_what_was_looked_for(size):
    result = factmine.anomalies(write("a.log", "".join(f"{line}\n" for line in routine(size))))

    assert not result.facts
    assert "bursts and silences" in " ".join(result.notices)


def test_different_exceptions_under_one_message_are_each_shown():
    lines = routine()
    causes = ["java.lang.NullPointerException"] * 7 + ["java.io.IOException: spool is full"] * 7
    for n, cause in enumerate(causes, 1):
        lines[200 * n] = f"{at(200 * n)} ERROR job broke off\n{cause}\n\tat a.B.c(B.java:3)"

    every, full = facts_of(lines)

    assert (every.count, full.count) == (14, 7)
    assert "NullPointerException" in every.claim
    assert "spool is full" in full.claim


def jams():
    return [f"{at(n)} ERROR tray jammed" for n in range(1200)]


def test_reports_give_the_count_and_the_first_lines():
    facts_of(jams())
    result = factmine.anomalies("a.log")
    for name in ("a.csv", "a.md", "a.html", "a.xlsx"):
        result.save(name)

    cells = [str(list(sheet.values)) for sheet in openpyxl.load_workbook("a.xlsx")]
    for text in (
        Path("a.md").read_text("utf-8"),
        Path("a.html").read_text("utf-8"),
        " ".join(cells),
    ):
        assert "count: 1,200 (lines 1, 2, 3, 4, 5, " in text
    assert "998; 999; 1000" in Path("a.csv").read_text("utf-8")


def test_verify_keeps_a_count_only_while_the_log_is_the_same():
    facts_of(jams())
    factmine.anomalies("a.log").save("a.json")

    (same,) = factmine.verify("a.json").facts
    write("a.log", "\n".join([*routine(3), *jams()[:9]]))
    (moved,) = factmine.verify("a.json").facts

    assert (same.count, same.details["lines"][:2]) == (1200, [1, 2])
    assert (moved.status, moved.count, "lines" in moved.details) == ("moved", None, False)


def test_an_id_with_no_digit_does_not_make_a_kind_of_its_own():
    names = ["ada", "bo", "cy", "di", "ed"]
    lines = [f"{at(n)} ERROR job j-{n:06x} dropped for {names[n % 5]}" for n in range(50)]
    lines[20] = f"{at(20)} ERROR job j-fcadbe dropped for bo"

    assert told(facts_of(lines)) == [("error", 50, 1)]
