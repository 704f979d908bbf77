"""Set HTML as a PDF."""

import io

import pymupdf

STYLE = """
body { font-family: sans-serif; font-size: 11pt }
table { border-collapse: collapse } td, th { border: 0.5pt solid; padding: 4pt; text-align: left }
"""


def lay_out(html, style="", margin=64):
    story = pymupdf.Story(html, STYLE + style)
    paper = pymupdf.paper_rect("a4")
    writer = pymupdf.DocumentWriter(buffer := io.BytesIO())
    more = True
    while more:
        device = writer.begin_page(paper)
        more, _ = story.place(pymupdf.Rect(margin, 72, paper.x1 - margin, paper.y1 - 72))
        story.draw(device)
        writer.end_page()
    writer.close()
    return pymupdf.open("pdf", buffer.getvalue())
