"""Each job's input for timing, and how the command line, Python and MCP ask for the job."""

import random
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import pymupdf

import floors
import generated
from generated import FIELDS, write_text
from product import CORPORA, Row
from support.planted import write_log, write_transcript
from timing import cost_of

FIELD_FLAGS = shlex.join(part for field in FIELDS for part in ("--field", field))
QUESTION = "What is the rated flow of pump P-103?"
OFFERS = [f"docs/offer-{n}.txt" for n in range(3)]
ASSESSING = (
    shlex.join(["assess", "tender.csv", *OFFERS]),
    f"assess('tender.csv', *{OFFERS})",
    ("assess", {"requirements": "tender.csv", "offers": OFFERS}),
)


@dataclass(frozen=True)
class Workload:
    size: int
    """Of the small input."""
    unit: str
    write: Callable[[Path, int], object]
    """Fills a folder. The calls name their files relative to it."""
    command: str
    python: str
    mcp: tuple[str, Row] | None
    floor: Callable[[Path], None]


def book(folder: Path, pages: int) -> None:
    """Bind the RFCs into one PDF, one after another."""
    parts = cycle(sorted((CORPORA / "rfc" / "docs").glob("*.pdf")))
    with pymupdf.open() as pdf:
        while len(pdf) < pages:
            pdf.insert_pdf(pymupdf.open(next(parts)), to_page=pages - len(pdf) - 1, links=False)
        pdf.save(folder / "book.pdf")


def reports(folder: Path, count: int) -> None:
    generated.write_claims(folder, [generated.report(n) for n in range(count)])


def revisions(folder: Path, count: int) -> None:
    old = generated.sentences(random.Random(count), count)
    write_text(folder / "old.txt", old)
    write_text(folder / "new.txt", generated.revised(old))


def clashing(folder: Path, count: int) -> None:
    """A second file repeats a tenth of the first, some of it with other figures."""
    statements = generated.numbered_requirements(count)
    write_text(folder / "docs" / "first.txt", statements)
    write_text(folder / "docs" / "second.txt", generated.revised(statements[: count // 10]))


def outdated(folder: Path, count: int) -> None:
    """Save a result, and then revise its source."""
    write_text(folder / "spec.txt", statements := generated.numbered_requirements(count))
    cost_of("requirements", "spec.txt", "--no-cache", "-o", "facts.json", folder=folder)
    write_text(folder / "spec.txt", generated.revised(statements))


WORKLOADS = {
    "convert": Workload(
        30, "pages", book,
        "convert book.pdf", "convert('book.pdf')", ("outline", {"path": "book.pdf"}),
        floors.bare_pymupdf_pass,
    ),
    "requirements": Workload(
        20, "PDFs", lambda folder, n: generated.write_archive(folder / "docs", n),
        "requirements docs", "requirements('docs')", ("requirements", {"path": "docs"}),
        floors.bare_pymupdf_pass,
    ),
    "table": Workload(
        20, "PDFs", lambda folder, n: generated.write_datasheets(folder / "docs", n),
        f"table docs {FIELD_FLAGS}",
        f"table('docs', fields={FIELDS})",
        ("table", {"path": "docs", "fields": FIELDS}),
        floors.bare_pymupdf_pass,
    ),
    "rows": Workload(
        1000, "rows", lambda folder, n: generated.write_schedule(folder / "schedule.csv", n),
        f"table schedule.csv --rows {FIELD_FLAGS}",
        f"table('schedule.csv', fields={FIELDS}, rows=True)",
        ("table", {"path": "schedule.csv", "fields": FIELDS, "rows": True}),
        floors.csv_reader,
    ),
    "ask": Workload(
        20, "files", reports,
        f"ask {QUESTION!r} docs",
        f"ask({QUESTION!r}, 'docs')",
        ("ask", {"question": QUESTION, "path": "docs"}),
        floors.bm25_ranking,
    ),
    "check": Workload(
        10, "claims and files", reports,
        "check draft.md docs",
        "check('draft.md', 'docs')",
        ("check_claim", {"claim": "The rated flow of pump P-103 is 7 m³/h.", "path": "docs"}),
        floors.rapidfuzz_closest_sentence,
    ),
    "assess": Workload(
        50, "requirements, against three offers of 100 pages",
        lambda folder, n: generated.write_tender(folder, n, 100),
        *ASSESSING, floors.bm25_ranking,
    ),
    "offers": Workload(
        10, "pages in each of three offers, against 500 requirements",
        lambda folder, n: generated.write_tender(folder, 500, n),
        *ASSESSING, floors.bm25_ranking,
    ),
    "compare": Workload(
        500, "statements a side", revisions,
        "compare old.txt new.txt",
        "compare('old.txt', 'new.txt')",
        ("compare", {"old": "old.txt", "new": "new.txt"}),
        floors.difflib_of_sentences,
    ),
    "conflicts": Workload(
        200, "requirements", clashing,
        "conflicts docs", "conflicts('docs')", ("conflicts", {"path": "docs"}),
        floors.sorting_sentences,
    ),
    "verify": Workload(
        200, "facts", outdated,
        "verify facts.json", "verify('facts.json')", None,
        floors.loading_and_hashing,
    ),
    "search": Workload(
        50, "files", reports,
        "search 'standby pump' docs",
        "search('standby pump', 'docs')",
        ("search", {"query": "standby pump", "path": "docs"}),
        floors.ripgrep,
    ),
    "size": Workload(
        30, "PDFs", lambda folder, n: generated.write_archive(folder / "docs", n),
        "size docs", "size('docs')", ("size", {"path": "docs"}),
        floors.counting_pages,
    ),
    "anomalies": Workload(
        10_000, "lines", lambda folder, n: write_log(folder / "server.log", n),
        "anomalies server.log", "anomalies('server.log')", ("anomalies", {"path": "server.log"}),
        floors.drain3,
    ),
    "diagnose": Workload(
        5000, "rows", lambda folder, n: write_transcript(folder / "session.jsonl", n, "anthropic"),
        "diagnose session.jsonl",
        "diagnose('session.jsonl')",
        ("diagnose", {"path": "session.jsonl"}),
        floors.json_loads_of_each_line,
    ),
    "mine": Workload(
        10, "modules", lambda folder, n: generated.write_code(folder / "src", n),
        "mine code src", "mine('code', 'src')", ("mine", {"recipe": "code", "path": "src"}),
        floors.tree_sitter_parse,
    ),
}  # fmt: skip
