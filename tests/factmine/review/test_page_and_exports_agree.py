"""Two reviewers act at random and merge. What the page then shows is what is handed over."""

import csv
import random
from collections import Counter
from pathlib import Path

import docx
import openpyxl
import pytest

from documents import write
from support.command import printed
from support.planted import write_log, write_transcript
from workbooks import rows_of

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.needs("chromium")]
PARTS = ("fan", "pump", "lamp", "door")
SHOWN = """[...document.querySelectorAll("#list li[id]")].map((row) => {
  row.click();
  const textOf = (node) => node.textContent;
  const texts = (what) => [...document.querySelectorAll(`#${row.id} ${what}`)].map(textOf);
  const verdicts = ["clash", "accepted", "rejected", "look again"];
  const verdict = verdicts.find((name) => texts(".badge").includes(name));
  return [chosen.sheet, chosen.text, chosen.value ?? "", verdict ?? "", texts("em").join()];
})"""
MASS = "--field", "mass:quantity", "--field", "power:quantity"
JOBS = {
    "requirements": ("requirements", "a/spec.md"),
    "table": ("table", "sheets", *MASS),
    "ask": ("ask", "Which winches have a mass above 1 kg?", "sheets"),
    "check": ("check", "b/spec.md", "a"),
    "compare": ("compare", "a", "b"),
    "compare-fields": ("compare", "sheets/0.md", "sheets/1.md", *MASS),
    "conflicts": ("conflicts", "a", "b"),
    "verify": ("verify", "saved.json"),
    "anomalies": ("anomalies", "a.log"),
    "diagnose": ("diagnose", "t.jsonl"),
    "mine": ("mine", "code", "tank.py"),
}


def write_inputs(job):
    for folder, step in (("a", 0), ("b", 1)):
        rules = (
            f"R-0{n} The {part} shall start within {10 + n + step * (n % 2)} s. It shall be red."
            for n, part in enumerate(PARTS, 1)
        )
        write(f"{folder}/spec.md", "\n\n".join([*rules, "# Finish", "Paint is grey."]))
    for n in range(3):
        write(f"sheets/{n}.md", f"# Winch\n\nMass: {n + 4} kg\n\nPower: {n + 7} kW")
    write("tank.py", "MOST = 4\n\n\ndef fill(n):\n    if n > MOST:\n        raise ValueError(n)\n")
    if job == "verify":
        printed("requirements", "a/spec.md", "-o", "saved.json")
    write_log(Path("a.log"), 3000 if job == "anomalies" else 200)
    write_transcript(Path("t.jsonl"), 200, "openai")


def act(tab, chance, job):
    rows = tab.run("[...document.querySelectorAll('#list li[id]')].map((row) => row.id)")
    tab.click_at_once(f"#{chance.choice(rows)}")
    acts = ["accept", "accept", "reject", "reject", "comment", "undo"]
    if job == "requirements":
        acts += ["correct", "add"]
    match chance.choice(acts):
        case "comment":
            tab.fill("#comment", f"Query {chance.randrange(1000)}")
            tab.run("document.activeElement.blur()")
        case "correct":
            part = chance.choice(PARTS)
            tab.correct(
                f"The {part}",
                [f"The {part}", f"The {part} shall {chance.choice(['start', 'start within'])}"],
            )
        case "add":
            tab.add("Paint", "grey.")
        case button:
            tab.click_at_once(f"#{button}")


def said(text, decision, comment):
    verdict = (decision or "").partition(" (")[0]
    return " ".join(text.split()), verdict, " ".join((comment or "").split())


def in_workbook(path):
    titles = set(openpyxl.load_workbook(path).sheetnames) - {"Table", "Coverage"}
    matrices = (title for title in titles if title not in ("Comparison", "Brief"))
    return [row for title in matrices for row in rows_of(path, title)]


def in_word(path):
    tables = [
        [[cell.text for cell in row.cells] for row in t.rows] for t in docx.Document(path).tables
    ]
    rows = [dict(zip(header, row, strict=True)) for header, *body in tables for row in body]
    return [row for row in rows if row.get("Text")]


def in_csv(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines(keepends=True)))


def answers(rows, text="Text"):
    found = (said(row.get(text) or "", row.get("Decision"), row.get("Comment")) for row in rows)
    return Counter(answer for answer in found if any(answer[1:]))


@pytest.mark.parametrize(("job", "seed"), [*((job, 1) for job in JOBS), ("requirements", 2)])
def test_each_row_says_on_the_page_what_it_says_in_every_export(job, seed, open_tab):
    chance, command = random.Random(seed), (*JOBS[job], "--local-models", "none")
    write_inputs(job)
    printed(*command, "-o", "facts.json")
    printed("export", "facts.json", "-o", "report.html")
    ada, ben = tabs = [open_tab("report.html", name).sign(name) for name in ("Ada", "Ben")]
    for tab in tabs:
        tab.click_at_once("[data-view=list]")
    for theirs, ours in ((ada, ben), (ben, ada)):
        for _ in range(14):
            act(chance.choice(tabs), chance, job)
        ours.load(theirs.save("theirs.json"))
    shown, decisions = ada.run(SHOWN), ada.save("decisions.json")
    everything = Counter(said(text, *told) for _, text, _, *told in shown if any(told))
    left_out = {
        said(t, *told) for s, t, _, *told in shown if (s, *told) == ("facts", "rejected", "")
    }
    handed = Counter(
        {answer: count for answer, count in everything.items() if answer not in left_out}
    )
    assert everything

    for route, start in enumerate((("export", "facts.json"), command)):
        book, table, word = (f"{route}.{suffix}" for suffix in ("xlsx", "csv", "docx"))
        for path in (book, table, word):
            printed(*start, "--previous", decisions, "-o", path)

        assert answers(in_workbook(book)) == everything
        assert answers(in_word(word)) == handed
        if "--field" not in command:
            assert answers(in_csv(table), "claim") == handed
        else:
            text = " ".join(Path(table).read_text("utf-8-sig").split())
            assert [
                answer for answer in handed if answer[1] not in text or answer[2] not in text
            ] == []
        listed = [row["Text"] for row in rows_of(book, "Facts" if "--field" in command else 0)]
        kept = {text for s, text, _, verdict, _ in shown if s == "facts" and verdict != "rejected"}
        assert set(listed) <= kept
