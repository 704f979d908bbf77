"""Print invented requirements in a layout that is drawn at random."""

import html
import random
from dataclasses import dataclass, field
from itertools import product

import docx
import pymupdf

from support.typesetting import lay_out

SUBJECTS = [
    "The kiln",
    "The hoist",
    "The control desk",
    "The operator panel",
    "Each sensor",
    "The archive",
]
DEEDS = [
    "record every change of load",
    "stop within two seconds of an alarm",
    "show the name of the current user",
    "keep its settings after a loss of power",
    "refuse a command from an unknown station",
    "report its state to the yard office once a minute",
    "withstand a drop from a height of one metre",
    "warn the crew before any part begins to move",
]
CASES = ["", " while the doors are open", " unless a keeper has locked it out for repair"]
TOPICS = ["Safety", "Logging", "Power supply", "Interfaces", "Upkeep", "Access"]
FILLER = [
    "This part covers the equipment on the north quay. It was drawn up with the crew.",
    "The present plant dates from the last rebuild, and is described in the site file.",
]
SHAPES = [
    "KLN-{n:03}",
    "SYS_REQ_{m:05}",
    "R{n}",
    "FR{n}",
    "HW.{s}.{k}",
    "TK-A_{m}",
    "YRD-{s}.{k}-{n}",
    "Rule {n}",
    "ZQ{m}",
    "OPS:{n}",
    "{s}.{k}",
    "{s}.1.{k}",
]
PLACES = [
    "leading",
    "bracketed",
    "ornate",
    "above",
    "heading",
    "field",
    "card",
    "column",
    "trailing",
    "below",
    "inside",
]
_ANY_SHAPE = {"leading", "column"}
_ONE_WORD = {"trailing", "inside"}


@dataclass
class Specimen:
    """Its blocks are headings, paragraphs and tables."""

    layout: dict
    rows: dict = field(default_factory=dict)
    blocks: list = field(default_factory=list)

    def save(self):
        if self.layout["format"] == "docx":
            return _as_word(self.blocks)
        pdf = lay_out("".join(map(_as_html, self.blocks)))
        if self.layout["line_numbers"]:
            _number_lines(pdf)
        pdf.save("specimen.pdf")
        return "specimen.pdf"


def drawn(seed):
    chance = random.Random(seed)
    place = chance.choice(PLACES)
    shapes = [
        shape
        for shape in SHAPES
        if (place in _ANY_SHAPE or shape[0] != "{") and (place not in _ONE_WORD or " " not in shape)
    ]
    is_prose = place not in ("card", "column")
    specimen = Specimen(
        {
            "place": place,
            "shape": chance.choice(shapes),
            "fields": place not in (*_ONE_WORD, "below") and chance.random() < 0.4,
            "end_mark": chance.choice(["", "", " □"]) if place in ("above", "heading") else "",
            "second_series": chance.choice([None, None, "use cases", "parents", "tests"]),
            "annex": chance.choice([None, None, "repeats", "titles", "quotes"]),
            "plain_share": chance.choice([0, 0, 0.4]) if place != "inside" else 0,
            "format": chance.choice(["pdf", "docx"]),
            "line_numbers": is_prose and chance.random() < 0.3,
        }
    )
    _compose(specimen, chance)
    return specimen


def _compose(specimen, chance):
    layout, blocks = specimen.layout, specimen.blocks
    duties = chance.sample(list(product(SUBJECTS, DEEDS, CASES)), 40)
    blocks += [("h", "Works specification"), ("p", FILLER[0])]
    for s, topic in enumerate(chance.sample(TOPICS, chance.randint(1, 5)), 1):
        is_use_case = layout["second_series"] == "use cases"
        blocks.append(("h", f"UC-{s} {topic}" if is_use_case else f"{s} {topic}"))
        filler = chance.choice(FILLER)
        if chance.random() < 0.6:
            blocks.append(("p", filler))
        table = [("No.", "Ref", "Text", "Source")]
        for k in range(1, chance.randint(4, 8)):
            n = len(specimen.rows) + 1
            label = layout["shape"].format(n=n, m=4000 + 10 * n, s=s, k=k)
            subject, deed, case = duties.pop()
            text = f"{subject} {chance.choice(['shall', 'shall', 'must', 'should'])} {deed}{case}."
            if chance.random() < layout["plain_share"]:
                text = f"{subject} is built to {deed}{case}."
            specimen.rows[label] = text
            other = {"parents": f"CUST-{chance.randint(1, 60)}", "tests": f"TST-{n + 100}"}
            other = other.get(layout["second_series"], "")
            table.append((str(n), label, text, other or "Crew"))
            blocks += _record(layout, label, text, f"{topic} of the {subject.split()[-1]}", other)
        if layout["place"] == "column":
            blocks.append(("t", table))
    blocks += _annex(layout["annex"], specimen.rows)


def _record(layout, label, text, title, other):
    fields = (
        [("Rationale", "The crew asked for it."), ("Priority", "High")] if layout["fields"] else []
    )
    fields += [("Source" if other[0] == "C" else "Checked by", other)] if other else []
    named = [("p", f"{name}: {value}") for name, value in fields]
    modal = next(word for word in text.split() if word in ("shall", "must", "should", "is"))
    closed = ("p", text + layout["end_mark"])
    card = [("Name", title), ("Identifier", label), ("Description", text), *fields]
    return {
        "leading": [("p", f"{label} {text}"), *named],
        "bracketed": [("p", f"[{label}] {text}"), *named],
        "ornate": [("p", f"» {label}: {text}"), *named],
        "above": [("p", label), closed, *named],
        "heading": [("h", f"{label} {title}"), closed, *named],
        "field": [("p", f"{name}: {value}") for name, value in (card[1], card[0], *card[2:])],
        "card": [("t", card), ("p", "")],
        "column": [],
        "trailing": [("p", f"{text[:-1]} [{label}]." if len(text) % 2 else f"{text} [{label}]")],
        "below": [("p", text), ("p", f"[{label}]")],
        "inside": [("p", text.replace(modal, f"{modal} [{label}]"))],
    }[layout["place"]]


def _annex(kind, rows):
    tables = {
        "repeats": [("Id", "Requirement", "Method"), *((i, t, "Test") for i, t in rows.items())],
        "titles": [
            ("Control", "Name", "Met by"),
            *((f"PE-{n}", f"Physical Access Level {n}", i) for n, i in enumerate(rows, 1)),
        ],
        "quotes": [
            ("Requirement", "Description", "Satisfied by"),
            *(
                (f"TOP_GEN_{n:04}", f"The yard shall be safe for class {n} vessels.", label)
                for n, label in enumerate(rows, 1)
            ),
        ],
    }
    return [("h", "Annex A Traceability"), ("t", tables[kind])] if kind else []


def _as_html(block):
    kind, content = block
    if kind != "t":
        tag = "h3" if kind == "h" else "p"
        return f"<{tag}>{html.escape(content) or '&nbsp;'}</{tag}>"
    rows = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in content)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _as_word(blocks):
    document = docx.Document()
    for kind, content in blocks:
        if kind == "t":
            table = document.add_table(0, len(content[0]))
            for row in content:
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = text
        else:
            document.add_paragraph(content, "Heading 2" if kind == "h" else None)
    document.save("specimen.docx")
    return "specimen.docx"


def _number_lines(pdf):
    count = 0
    for page in pdf:
        lines = (line for block in page.get_text("dict")["blocks"] for line in block["lines"])
        writer = pymupdf.TextWriter(page.rect)
        for base in sorted({round(line["spans"][0]["origin"][1], 1) for line in lines}):
            count += 1
            writer.append((24, base), f"{count:>3}", fontsize=9)
        page.wrap_contents()
        writer.write_text(page)
