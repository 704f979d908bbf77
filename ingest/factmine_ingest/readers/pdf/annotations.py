"""What readers have noted on a page: sticky notes, remarks on marked text, text boxes, stamps."""

from collections import Counter
from collections.abc import Sequence

import pymupdf

from factmine_ingest.locators import PageBox

_NO_COMMENTS = (
    pymupdf.PDF_ANNOT_LINK,
    pymupdf.PDF_ANNOT_WIDGET,
    pymupdf.PDF_ANNOT_POPUP,
    pymupdf.PDF_ANNOT_FILE_ATTACHMENT,
    pymupdf.PDF_ANNOT_WATERMARK,
)
_LETTERED = (pymupdf.PDF_ANNOT_FREE_TEXT, pymupdf.PDF_ANNOT_STAMP)
_DRAWN_OVER = (*_LETTERED, pymupdf.PDF_ANNOT_TEXT, pymupdf.PDF_ANNOT_LINE)


def lift_comments(
    page: pymupdf.Page, annotations: list[tuple[int, int, str]], left_out: Counter[str]
) -> list[tuple[str, PageBox]]:
    """Read the comments, and hide in memory those that MuPDF would draw as the page's words."""
    comments = []
    for xref, kind, _ in annotations:
        if kind in _NO_COMMENTS or not xref:
            continue
        note = page.load_annot(xref)
        left_out["pictures"] += kind == pymupdf.PDF_ANNOT_INK
        if _is_typed_in(page, xref):
            continue
        info = note.info
        text = " ".join(info["content"].split())
        if kind in _LETTERED:
            shown = " ".join(note.get_text().split())
            if shown.casefold() != text.casefold() and (
                kind == pymupdf.PDF_ANNOT_STAMP or not text
            ):
                text = f"{shown} {text}".strip()
            if not shown and kind == pymupdf.PDF_ANNOT_STAMP:
                left_out["pictures"] += 1
                if not text and (name := info["name"].lstrip("#")).isalpha():
                    text = name
        if text:
            author = " ".join(info["title"].split())
            place = PageBox(page.number + 1, tuple(note.rect * page.rotation_matrix))
            comments.append((f"{author}: {text}" if author else text, place))
        if kind in _DRAWN_OVER:
            note.set_flags(note.flags | pymupdf.PDF_ANNOT_IS_HIDDEN)
    return comments


def hide_comments(page: pymupdf.Page, *, but: Sequence[str]) -> None:
    """Hide comments in memory, except those that hold a quote in `but`.

    Shapes and highlights stay, since one may cover words that are not to be seen.
    """
    for xref, kind, _ in page.annot_xrefs():
        if kind in _DRAWN_OVER and xref and not _is_typed_in(page, xref):
            note = page.load_annot(xref)
            text = " ".join(
                f"{note.info['title']}: {note.info['content'] or note.get_text()}".split()
            )
            if text.endswith(":") and kind in _LETTERED:
                continue  # With no words, it is a patch or a picture.
            if not any(quote and quote in text for quote in but):
                note.set_flags(note.flags | pymupdf.PDF_ANNOT_IS_HIDDEN)


def _is_typed_in(page: pymupdf.Page, xref: int) -> bool:
    """The typewriter tool fills in a form that has no fields, so its words are the page's."""
    return bool(page.parent.xref_get_key(xref, "IT")[1].casefold() == "/freetexttypewriter")
