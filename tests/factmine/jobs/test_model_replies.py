"""A model's right values, on their way through the gate."""

import json
import re
from pathlib import Path

import pytest

from datasheets import values
from documents import markdown_table, scan_of, write
from replying import reply_file
from support.command import result

pytestmark = pytest.mark.usefixtures("here")
AS_AGENT = ("--model", "agent", "--tasks", "tasks", "--local-models", "none", "--jobs", "1")


def message_in(task):
    body = task.read_text("utf-8").partition("message\n\n```\n")[2]
    return json.JSONDecoder().raw_decode(body)[0]


def answered(*args, first):
    """`first(at, message)` replies to each task but a second look, which always agrees."""
    while True:
        found = result(*args, *AS_AGENT)
        tasks = list(Path("tasks").glob("factmine-task-*"))
        if not tasks:
            return found
        for task in tasks:
            message = message_in(task)
            reply = _agreed(message) if isinstance(message, list) else first(_at(message), message)
            reply_file(task).write_text(json.dumps(reply), "utf-8")


def _agreed(picks):
    return {"looks": [{"number": pick["number"], "objection": "", "holds": True} for pick in picks]}


def _at(message):
    texts = [pair for section in message["sections"] for pair in section["text"].items()]
    cells = [(f"{r}.{n}", c) for r, row in texts if isinstance(row, dict) for n, c in row.items()]
    return lambda words: next(name for name, text in (*cells, *texts) if words in text)


def pointing(field, figures, context=()):
    def first(at, message):
        values = [{"at": at(f), "value": f, "context": list(map(at, context))} for f in figures]
        return {"answers": [{"field": field, "status": "stated", "values": values}]}

    return first


def test_a_refused_value_goes_back_once_with_the_reason():
    rows = markdown_table(("Property", "Figure"), ("Bulk", "light"), ("Tare", "90 g"))
    reasons = []

    def first(at, message):
        reasons.append(message.get("refused"))
        return pointing("heft", ["90 g" if "refused" in message else "light"])(at, message)

    found = answered("table", write("a.md", rows), "--field", "heft:quantity:g", first=first)

    assert values(found) == [90]
    assert reasons == [None, ["“light”: it cannot be read as its quantity in g"]]


def test_a_value_that_is_refused_twice_is_told_beside_the_one_that_was_taken():
    rows = markdown_table(("Property", "Figure"), ("Bulk", "light"), ("Tare", "90 g"))
    first = pointing("heft", ["90 g", "light"])

    found = answered("table", write("a.md", rows), "--field", "heft:quantity:g", first=first)

    assert "“light”" in found["facts"][0]["details"]["model_refused"]


def test_a_task_about_a_scan_says_so_and_names_a_picture_of_the_page():
    scan = scan_of("a.pdf", "<p>The gauge has a tare of 90 g when it is dry.</p>")
    result("table", scan, "--field", "heft:quantity:g", *AS_AGENT)

    [task] = Path("tasks").glob("factmine-task-*")
    message = message_in(task)
    assert message["pages_read_by_ocr"] == [1]
    assert re.match(b".PNG", task.with_name(message["pictures"]["1"]).read_bytes())


def test_no_value_that_a_model_gave_is_dropped_without_a_word():
    rows = markdown_table(
        ("Frame size", "Sign", "", "S", "M", "L"),
        ("Stall pull¹", "F_(ST)", "[N]", "412.5", "436.5", "471.5"),
        ("Idle draw¹", "I_(ID)", "[A]", "0.81", "0.93", "1.07"),
    )
    figures = ["412.5", "436.5", "471.5"]
    found = answered(
        "table",
        write("winch.md", f"# Winch\n\n{rows}"),
        "--field",
        "holding force:quantity:N",
        first=pointing("holding force", figures, ["Stall pull", "[N]"]),
    )
    assert all(figure in json.dumps(found) for figure in figures), values(found)


def test_a_models_value_takes_the_unit_that_its_label_prints():
    rows = markdown_table(
        ("Model", "KT-4"), ("No-load output (Uo/V)", "53.6"), ("Idle draw (Io/A)", "0.4")
    )
    found = answered(
        "table",
        write("charger.md", f"# Charger\n\n{rows}"),
        "--field",
        "float level:quantity:V",
        first=pointing("float level", ["53.6"], ["No-load output"]),
    )
    assert values(found) == [53.6]


def test_a_models_value_takes_the_unit_of_the_cell_that_it_cites():
    rows = markdown_table(
        ("Largest breaker upstream", "[A AC]", "63", "Enclosure", "steel"),
        ("Cable entries", "[pcs]", "4", "Finish", "matt"),
    )
    found = answered(
        "table",
        write("box.md", f"# Box\n\n{rows}"),
        "--field",
        "protection limit:quantity:A",
        first=pointing("protection limit", ["63"], ["Largest breaker", "[A AC]"]),
    )
    assert values(found) == [63]


def test_a_percentage_per_degree_that_a_model_points_at_is_a_value():
    rows = markdown_table(
        ("Property", "Figure"), ("Span shift with heat", "-0.08%/°C"), ("Mass", "90 g")
    )
    found = answered(
        "table",
        write("gauge.md", f"# Gauge\n\n{rows}"),
        "--field",
        "thermal drift:percent",
        first=pointing("thermal drift", ["-0.08%/°C"], ["Span shift"]),
    )
    assert values(found) == [-0.08]
