import asyncio
import json
import re
from pathlib import Path

import openpyxl
import pytest

from documents import pdf_of, write
from factmine.exports import FORMATS
from mcp_client import talk
from replying import least_reply
from support.planted import write_transcript

pytestmark = pytest.mark.usefixtures("here")
CALLS = {
    "unsearched_ranges": ({}, "a.jsonl: neither read nor searched"),
    "size": ({}, "Plan: "),
    "outline": ({"path": "src/a.py"}, "src/a.py:1-5  def run():"),
    "search": ({"query": "disk full", "path": "a.jsonl"}, "a.jsonl:3001"),
    "read": ({"evidence_path": "spec.pdf#page=1"}, "The pump shall deliver 40 bar."),
    "count": ({"path": "a.jsonl", "field": "level"}, "3000\tinfo\n1\tfatal"),
    "check_claim": (
        {"claim": "The pump shall deliver 45 bar.", "path": "spec.pdf"},
        "contradicted",
    ),
    "requirements": ({"path": "spec.pdf"}, "spec.pdf#page=1 | verified"),
    "table": ({"fields": ["mass:quantity"], "path": "spec.pdf"}, "42 kg"),
    "ask": ({"question": "What is the mass?", "path": "spec.pdf"}, "42 kg"),
    "assess": ({"requirements": "new.pdf", "offers": ["a.txt"]}, "needs ≥ 50 bar; offers 44 bar"),
    "compare": ({"old": "spec.pdf", "new": "new.pdf"}, "40 bar → 50 bar"),
    "conflicts": ({}, "50 bar against 40 bar"),
    "anomalies": ({"path": "a.jsonl"}, "a.jsonl:3001"),
    "diagnose": ({"path": "t.jsonl"}, "edit-without-read"),
    "mine": ({"recipe": "errors"}, "swallows"),
    "task": ({"id": "../a"}, "no task '../a' waits"),
    "reply": ({"id": "0" * 16, "reply": {}}, "repeat the call with as_model"),
    "propose": (
        {"claim": "The pump shall deliver 40 bar.", "evidence_path": "spec.pdf#page=1"},
        "Admitted as verified",
    ),
    "save": ({"path": "found.json"}, "1 fact and 0 placeholders, from propose"),
}


@pytest.fixture
def root():
    pdf_of("root/spec.pdf", "The pump shall deliver 40 bar.\nMass: 42 kg")
    pdf_of("root/new.pdf", "The pump shall deliver 50 bar.\nMass: 42 kg")
    write(
        "root/a.jsonl",
        '{"level": "info", "note": "größer \\"ok\\""}\n' * 3000
        + '{"level": "fatal", "note": "disk full"}\n',
    )
    write(
        "root/src/a.py", "def run():\n    try:\n        go()\n    except OSError:\n        pass\n"
    )
    write_transcript(Path("root/t.jsonl"), 300, "anthropic")
    write("root/a.txt", "Pump pressure: 44 bar")
    write("outside/secret.txt", "The vault shall open at dawn.")
    Path("root/link.txt").symlink_to(Path("outside/secret.txt").resolve())
    Path("root/folder").symlink_to(Path("outside").resolve())
    return "root"


def test_real_client_drives_every_tool(root):
    async def conversation(client, call):
        assert {tool.name for tool in (await client.list_tools()).tools} == set(CALLS)
        for tool, (arguments, expected) in CALLS.items():
            assert expected in await call(tool, **arguments)
        await call("read", evidence_path="a.jsonl:10-20")
        standing = await call("unsearched_ranges", path="a.jsonl")
        assert (
            "lines read: 10-20; only searched, for 'disk full', 'level': 1-9, 21-3001" in standing
        )

    talk(root, conversation)


def test_cursor_pages_through_everything_once(root):
    async def conversation(client, call):
        cursor, lines = ["0"], 0
        while cursor:
            reply = await call("read", evidence_path="a.jsonl:1-400", cursor=int(cursor[0]))
            cursor, lines = (
                re.findall(r"bytes left out; call again with cursor=(\d+)", reply),
                lines + reply.count("level"),
            )
        assert lines == 400

    talk(root, conversation)


@pytest.mark.posix("symbolic links")
def test_nothing_outside_the_root_is_read(root):
    async def conversation(client, call):
        for path in (
            "../outside/secret.txt",
            str(Path("outside/secret.txt").resolve()),
            "link.txt",
            "folder/secret.txt",
        ):
            assert "outside the root" in await call("read", evidence_path=f"{path}:1")
            assert "outside the root" in await call("search", query="vault", path=path)
        for reply in (await call("search", query="vault"), await call("requirements")):
            assert "dawn" not in reply

    talk(root, conversation)


def test_agent_answers_the_tasks_of_a_job(root):
    write("root/b.md", "The valve shall close.\n\nThe valve shall be red.\n")

    async def conversation(client, call):
        job = {"path": "b.md", "as_model": True}
        (task,) = re.findall(r"Batch 1: (\w+)\n", await call("requirements", **job))
        assert "Batch 1" in await call("requirements", path="spec.pdf", as_model=True)
        text = await call("task", id=task)
        assert "The valve shall be red." in text
        assert f"reply, id {task}" in text

        await call("reply", id=task, reply={"surplus": 1})
        again = await call("requirements", **job)
        assert re.search(f'Mend the reply to {task}: .*at "surplus"', again)

        await call("reply", id=task, reply=least_reply(text))
        done = await call("requirements", **job)
        assert "Coverage complete" in done
        assert "b.md:1 | verified" in done
        assert "from requirements" in await call("save", path="b.csv")

    talk(root, conversation)


@pytest.mark.posix("symbolic links")
def test_proposals_pass_the_gate_and_are_saved_in_every_format(root):
    write("root/b.md", "The valve shall close.\n\nThe lid is blue.\n\nThe valve shall close.\n")
    write("root/c.log", "The disk is fine.\nThe disk is full.\n")
    proposals = [
        ("The pump shall deliver 40 bar.", "spec.pdf#page=1", "Admitted as verified"),
        ("The pump shall deliver 45 bar.", "spec.pdf#page=1", "Refused as contradicted"),
        ("The valve shall close.", "b.md:3", "backed at b.md:1, and not at the place"),
        ("The valve shall close.", "b.md:5", "\nb.md:5 The valve shall close."),
        ("The disk is full.", "c.log:1", "Refused as"),
        ("The disk is full.", "c.log:2", "Admitted as"),
        ("The lid is blue.", "b.md:99", "no text there"),
        ("The vault shall open at dawn.", "link.txt:1", "outside the root"),
    ]

    async def conversation(client, call):
        for claim, path, expected in proposals:
            assert expected in await call("propose", claim=claim, evidence_path=path)
        await call("read", evidence_path="spec.pdf#page=1")
        for format in (known for name, known in FORMATS.items() if name != "yaml"):
            reply = await call("save", path=f"out/found.{format.suffixes[0]}")
            assert "3 facts and 1 placeholder" in reply
        assert "out/" not in await call("search", query="valve")
        assert "out/" not in await call("requirements")

    talk(root, conversation)
    saved = json.loads(Path("root/out/found.json").read_text("utf-8"))
    states = {file["source"]: file["states"] for file in saved["coverage"]["files"]}
    book = openpyxl.load_workbook("root/out/found.xlsx")
    cells = [cell for sheet in book for row in sheet.rows for cell in row]

    assert [f["evidence_path"] for f in saved["facts"]] == ["spec.pdf#page=1", "b.md:5", "c.log:2"]
    assert (states["spec.pdf"], states["new.pdf"]) == ({"examined": 1}, {"filtered_out": 1})
    assert any(c.hyperlink and re.match(r"\.\..spec", c.hyperlink.target or "") for c in cells)
    assert '"pages":[["data:' in Path("root/out/found.html").read_text("utf-8")


@pytest.mark.posix("symbolic links")
def test_save_writes_only_new_files_inside_the_root(root):
    write("root/notes.md", "Mine.")
    Path("root/dangling.md").symlink_to(Path("outside/new.md").absolute())
    refusals = {
        "../a.json": "outside the root",
        "folder/a.json": "outside the root",
        "dangling.md": "outside the root",
        "notes.md": "exists",
        "run.sh": "names no format",
        ".settings/a.json": "is hidden",
    }

    async def conversation(client, call):
        assert "call propose, or a job, first" in await call("save", path="a.json")
        await call("requirements", path="spec.pdf")
        for path, expected in refusals.items():
            assert expected in await call("save", path=path)
        assert "choose `of` among requirements" in await call("save", path="a.json", of="table")
        for _ in range(2):
            assert "Wrote a.md" in await call("save", path="a.md")
        write("root/a.md", "Edited by hand.")
        assert "not as save left it" in await call("save", path="a.md")

    talk(root, conversation)

    assert [path.name for path in Path("outside").iterdir()] == ["secret.txt"]
    assert Path("root/notes.md").read_text("utf-8") == "Mine."


def test_calls_are_filtered_report_progress_and_refuse_unknown_arguments(root):
    async def conversation(client, call):
        reply = await call("read", evidence_path="a.jsonl:1-3001", filter="FATAL")
        assert 'a.jsonl:3001 {"level": "fatal"' in reply and "info" not in reply
        reply = await call("requirements", path="spec.pdf", filter="valve")
        assert "Coverage complete" in reply and "keeps 0 of" in reply and "pump" not in reply

        refusal = await client.call_tool("count", {"file": "a.jsonl"})
        assert refusal.is_error
        assert "unknown argument file; count takes path" in refusal.content[0].text

        reports, has_begun = [], asyncio.Event()

        async def report(progress, total, message):
            reports.append(progress)
            has_begun.set()

        job = asyncio.ensure_future(client.call_tool("conflicts", {}, progress_callback=report))
        await has_begun.wait()
        job.cancel()
        assert "3,001 lines in all" in await call("count", path="a.jsonl")
        assert "among requirements" in await call("save", path="a.json", of="conflicts")
        assert reports == sorted(set(reports))

    talk(root, conversation)
