"""Seeded inputs of any size, for timing. Nothing in factmine was fitted to them."""

import csv
import random
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import pymupdf

from factmine_ingest.lexicon import english_words

FIELDS = ["power:quantity:kW", "mass:quantity:kg", "supplier"]
LINES_TO_A_PAGE = 20
_REPORT = (
    "Pump {tag} at the {site} works was inspected in week {small} by {firm} Engineering.",
    "The rated flow of pump {tag} is {large} m³/h.",
    "During the test the bearings of {tag} ran at {small} °C, which is within the limit.",
    "The {site} operator must replace the seal of {tag} after {large} hours of service.",
    "No leakage was found at the {site} discharge flange, although its gasket is worn.",
    "{firm} Engineering recommends that the coupling be aligned every {small} months.",
    "If the suction pressure at {site} falls below {small} kPa, the standby pump starts.",
    "Spare parts for {tag} are held by {firm} Supplies, and arrive within {small} days.",
)
_FUNCTION = '''
def load_{name}(path, retries={number}):
    """Read the {name} from a file."""
    if not path:
        raise ValueError("the {name} needs a path")
    try:
        return open(path).read()  # TODO: close the {name}
    except OSError:
        log.warning("no {name} at %s", path)
        return None
'''


@cache
def vocabulary() -> list[str]:
    return sorted(word for word in english_words() if 4 < len(word) < 8 and word.isalpha())[::3]


def sentences(chance: random.Random, count: int) -> list[str]:
    """Return random sentences, of which a fifth are requirements."""
    verbs = "shall hold", "holds", "has", "keeps", "uses"
    words = chance.sample(vocabulary(), min(10 * count, 5000))
    return [
        f"The {' '.join(chance.choices(words, k=2))} {chance.choice(verbs)}"
        f" the {' '.join(chance.choices(words, k=6))} at {chance.randrange(900)} bar."
        for _ in range(count)
    ]


def numbered_requirements(count: int) -> list[str]:
    plain = sentences(random.Random(1), count)
    return [f"R-{n} {sentence[:-1]} and shall stop." for n, sentence in enumerate(plain)]


def write_tender(folder: Path, requirements: int, pages: int) -> None:
    """Half of the requirements have a limit. Each offer has their words among its own."""
    chance = random.Random(pages)
    matters = [" ".join(chance.sample(vocabulary(), 3)) for _ in range(requirements)]
    units = ("bar", "kW", "mm", "s", "kg")
    with (folder / "tender.csv").open("w", newline="") as file:
        rows = (
            (f"R-{n}", f"The {matter} shall be at least {n % 90 + 5} {units[n % 5]}.")
            if n % 2
            else (f"R-{n}", f"The supplier shall maintain the {matter} for the whole term.")
            for n, matter in enumerate(matters)
        )
        csv.writer(file).writerows([("id", "text"), *rows])
    for offer in range(3):
        lines = sentences(chance, 30 * pages)
        for n, matter in list(enumerate(matters))[: len(lines) // 3]:
            lines[3 * n] = f"Our {matter} reaches {chance.randrange(5, 99)} {units[n % 5]}."
        write_text(folder / "docs" / f"offer-{offer}.txt", lines)


def revised(statements: Sequence[str]) -> list[str]:
    """A tenth of the statements are edited, and a fiftieth are dropped."""
    return [
        s.replace(" bar", "5 bar") if n % 10 == 1 else s for n, s in enumerate(statements) if n % 50
    ]


def report(number: int) -> list[str]:
    """Return the sentences of an inspection report. All reports are worded alike."""
    chance = random.Random(number)
    site, firm = (word.title() for word in chance.sample(vocabulary(), 2))
    names = {"tag": f"P-{100 + number}", "site": site, "firm": firm}
    return [
        line.format(small=chance.randint(2, 52), large=chance.randint(100, 990), **names)
        for line in _REPORT
    ]


def write_text(path: Path, paragraphs: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")


def write_pdf(path: Path, title: str, lines: Sequence[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with pymupdf.open() as pdf:
        for page, start in enumerate(range(0, len(lines), LINES_TO_A_PAGE), 1):
            text = "\n".join([f"{page} {title}", *lines[start : start + LINES_TO_A_PAGE]])
            pdf.new_page().insert_text((40, 80), text, fontsize=9, lineheight=2.6)
        pdf.save(path)


def write_archive(folder: Path, count: int) -> None:
    """Write PDFs of three pages."""
    for n in range(count):
        lines = sentences(random.Random(n), 3 * LINES_TO_A_PAGE)
        write_pdf(folder / f"{n}.pdf", f"Duty of unit {n}", lines)


def write_datasheets(folder: Path, count: int) -> None:
    """Write PDFs of one page, which give the `FIELDS` under labels."""
    for n in range(count):
        labelled = [f"{label}: {value}" for label, value in _equipment(n).items()]
        write_pdf(folder / f"{n}.pdf", "Pump datasheet", [*labelled, *report(n)])


def write_schedule(path: Path, rows: int) -> None:
    """Write a CSV file with a column for each of the `FIELDS`."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(_equipment(0)))
        writer.writeheader()
        writer.writerows(map(_equipment, range(rows)))


def write_claims(folder: Path, files: Sequence[Sequence[str]]) -> None:
    """Write `docs/`, and `draft.md` with a claim about each file.

    Of five claims, three are a sentence of the file, one is reworded, and one is negated."""
    chance, claims = random.Random(1), []
    for n, statements in enumerate(files):
        write_text(folder / "docs" / f"{n}.md", statements)
        claim = chance.choice(statements)
        rest = claim[0].lower() + claim[1:]
        forms = (claim, claim, claim, f"In practice, {rest}", f"It is not true that {rest}")
        claims.append(forms[n % 5])
    write_text(folder / "draft.md", claims)


def write_code(folder: Path, count: int) -> None:
    """Write Python modules of ten functions."""
    for n in range(count):
        names = random.Random(n).sample(vocabulary(), 10)
        functions = (_FUNCTION.format(name=name, number=n) for name in names)
        write_text(folder / f"module_{n}.py", functions)


def _equipment(number: int) -> dict[str, str]:
    chance = random.Random(number)
    return {
        "Tag": f"P-{100 + number}",
        "Service": f"{chance.choice(vocabulary()).title()} transfer pump",
        "Power": f"{chance.randint(5, 4000) / 10} kW",
        "Mass": f"{chance.randint(20, 990)} kg",
        "Supplier": f"{chance.choice(vocabulary()).title()} Ltd",
    }
