"""Small datasheets, and the cell that `table` makes of them."""

import json

import pymupdf

from documents import markdown_table, write
from support.command import result


def ruled_pdf(name, title, rows, widths):
    """Write a PDF with a ruled table. A cell of None is merged with the one above it."""
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        page.insert_text((40, 60), title, fontname="hebo", fontsize=15)
        tops = [90]
        for row in rows:
            tops.append(tops[-1] + 8 + 12 * max(len((c or " ").split("\n")) for c in row))
        for r, row in enumerate(rows):
            for c, text in enumerate(row):
                if text is None:
                    continue
                end = next(
                    (e for e in range(r + 1, len(rows)) if rows[e][c] is not None), len(rows)
                )
                left = 40 + sum(widths[:c])
                box = pymupdf.Rect(left, tops[r], left + widths[c], tops[end])
                page.draw_rect(box, width=0.5)
                lines = text.split("\n")
                first = (box.y0 + box.y1) / 2 + 3 - 6 * (len(lines) - 1)
                for n, line in enumerate(lines):
                    font = "helv" if r else "hebo"
                    page.insert_text((left + 4, first + 12 * n), line, fontname=font, fontsize=9)
        pdf.save(name)
    return name


def markdown(name, title, rows):
    return write(name, f"# {title}\n\n{markdown_table(*rows)}\n")


def cell(source, name, type="text", **more):
    write("schema.json", json.dumps({"fields": [{"name": name, "type": type, **more}]}))
    return result("table", source, "--schema", "schema.json", "--jobs", "1")


def values(found):
    return [fact["value"] for fact in found["facts"]]


def ranges(found):
    return [(fact["value"], fact.get("upper")) for fact in found["facts"]]


def reasons(found):
    return [placeholder["reason"] for placeholder in found["placeholders"]]
