"""The changed statements as Word's own tracked changes."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import count
from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from factmine.output_marks import NAME
from factmine_extract.statements.statement_text import one_line
from factmine_facts.compare.change import Change
from factmine_ingest.characters import clean

_PIECE = re.compile(r"\w+(?:[.,]\d+)*|\W")


def add_redline(package: Any, changes: Sequence[Change]) -> None:
    """Add tracked changes: accepting all gives the new statements, and rejecting all the old."""
    numbers, place = count(1), None
    end = package.element.body[-1]
    for change in changes:
        fact = change.fact
        if (fact.source, fact.section) != place:
            place = fact.source, fact.section
            package.add_heading(clean(one_line(": ".join(filter(None, place)))), 2)
        old, new = (
            clean(one_line(label := side.label or "", side.claim.removeprefix(f"{label} ")))
            if side
            else ""
            for side in (change.old, change.new)
        )
        end.addprevious(paragraph := OxmlElement("w:p"))
        if not (old and new):
            mark = _tracked("w:ins" if new else "w:del", numbers)
            paragraph.append(of_paragraph := OxmlElement("w:pPr"))
            of_paragraph.append(properties := OxmlElement("w:rPr"))
            properties.append(mark)
        for tag, text in _pieces(old, new):
            run, words = OxmlElement("w:r"), OxmlElement("w:delText" if tag == "w:del" else "w:t")
            words.text = text
            words.set(qn("xml:space"), "preserve")
            run.append(words)
            paragraph.append(holder := _tracked(tag, numbers) if tag else run)
            if tag:
                holder.append(run)


def _pieces(old: str, new: str) -> Iterator[tuple[str, str]]:
    olds, news = _PIECE.findall(old), _PIECE.findall(new)
    for kind, a, b, c, d in SequenceMatcher(" ".__eq__, olds, news).get_opcodes():
        before, after = "".join(olds[a:b]), "".join(news[c:d])
        parts = [("", after)] if kind == "equal" else [("w:del", before), ("w:ins", after)]
        yield from (part for part in parts if part[1])


def _tracked(tag: str, numbers: Iterator[int]) -> Any:
    return OxmlElement(tag, {qn("w:id"): str(next(numbers)), qn("w:author"): NAME})
