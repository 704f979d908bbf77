"""The report's size and speed, and a matrix carried over an amendment."""

import shutil
import tempfile
from pathlib import Path

import openpyxl
import xlsxwriter
from playwright.sync_api import sync_playwright

from generated import numbered_requirements, write_text
from product import CORPORA, Row, call, key
from timing import cost_of

ASVS = CORPORA / "owasp-asvs"
CWE_CHANGED = ("3.4.3", "14.4.7")  # real changes that the key calls unchanged
TIME_FILTER = """async (words) => {
  const search = document.getElementById("search"), started = performance.now();
  search.value = words;
  search.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - started;
}"""


def report() -> Row:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        asvs, many, text = (Path(folder, name) for name in ("asvs.html", "many.html", "a.txt"))
        call("requirements", ASVS / "docs/asvs-5.0.0.pdf", "-o", asvs)
        write_text(text, numbered_requirements(10_000))
        call("requirements", text, "-o", many)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.goto(many.as_uri())
        shown = page.locator("#shown").inner_text()
        times = [
            page.evaluate(TIME_FILTER, words) for words in ("t", "th", "the 4", "r-99", "zzz", "")
        ]
        return {
            "asvs_megabytes": round(asvs.stat().st_size / 1e6, 1),
            "facts": shown,
            "slowest_filter_ms": round(max(times)),
        }


def rows_of(path: Path) -> list[Row]:
    header, *rows = openpyxl.load_workbook(path).worksheets[0].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def amendment() -> Row:
    with tempfile.TemporaryDirectory() as folder:
        first, second = Path(folder, "first.xlsx"), Path(folder, "second.xlsx")
        call("requirements", ASVS / "docs/asvs-4.0.2.pdf", "-o", first)
        book = openpyxl.load_workbook(first)
        header, *rows = book.worksheets[0].rows
        column = [cell.value for cell in header].index("Response")
        for number, row in enumerate(rows):
            row[column].value = f"{row[0].value} answer {number}"
        book.save(first)
        call("requirements", ASVS / "docs/asvs-4.0.3.pdf", "--previous", first, "-o", second)
        carried = rows_of(second)
    answered = [row for row in carried if row["Response"]]
    marks = {row["Id"]: row["Change"] for row in carried}
    keyed = key(ASVS / "changes-4.0.2-to-4.0.3.jsonl")
    changed = [r["id"] for r in keyed if r["change"] != "unchanged" and not r.get("citation_only")]
    same = [r["id"] for r in keyed if r["old"] == r["new"] and r["id"] in marks]
    same = [id for id in same if id not in CWE_CHANGED]
    return {
        "answers": len(rows),
        "survived": len({row["Response"] for row in answered}),
        "under_another_id": sum(
            not row["Response"].startswith(f"{row['Id']} ") for row in answered
        ),
        "changed": len(changed),
        "flagged": sum(marks.get(id) in ("changed", "vanished", "new") for id in changed),
        "falsely_flagged": sum(marks[id] != "unchanged" for id in same),
    }


def growth() -> Row:
    """Time `--previous` on an answered matrix, of which one row in a hundred has been amended."""
    costs = {}
    for count in (3_000, 30_000):
        with tempfile.TemporaryDirectory() as folder:
            text, first, second = (Path(folder, n) for n in ("a.txt", "first.xlsx", "second.xlsx"))
            write_text(text, rules := numbered_requirements(count))
            call("requirements", text, "-o", first)
            answer(first)
            rules[::100] = [rule.replace("shall stop", "shall start") for rule in rules[::100]]
            write_text(text, rules)
            costs[count] = cost_of("requirements", text, "--previous", first, "-o", second)
    small, large = costs.values()
    return {
        "cpu_seconds": [small.cpu_seconds, large.cpu_seconds],
        "ratio": round(large.cpu_seconds / small.cpu_seconds, 1),
        "main_megabytes": large.main_megabytes,
        "worker_megabytes": large.worker_megabytes,
    }


def answer(path: Path) -> None:
    """Write the matrix anew with answers, because openpyxl loads links in quadratic time."""
    header, *rows = openpyxl.load_workbook(path, read_only=True).worksheets[0].values
    with xlsxwriter.Workbook(path) as book:
        sheet, green = book.add_worksheet("Requirements"), book.add_format({"bg_color": "#C6EFCE"})
        evidence, status, response = map(header.index, ("Evidence", "Status", "Response"))
        sheet.write_row(0, 0, header)
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 0, row)
            sheet.write_url(number, evidence, "external:a.txt", string=row[evidence])
            sheet.write(number, status, "Compliant", green)
            sheet.write(number, response, f"See section {number} of our offer.")
