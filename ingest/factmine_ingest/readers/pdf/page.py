"""Read one page: its digital text, and by OCR whatever that text does not hold."""

import re
from collections import Counter

import pymupdf

from factmine_ingest import limits, watchdog
from factmine_ingest.gaps import RESAVE, Gap
from factmine_ingest.layout.model import Layer, Page, transform
from factmine_ingest.options import Ocr, ReadOptions
from factmine_ingest.readers.pdf.form_fields import add_check_boxes
from factmine_ingest.readers.pdf.legibility import is_nonsense
from factmine_ingest.readers.pdf.marks import Marks
from factmine_ingest.readers.pdf.pictures import Pictures, find_pictures, render
from factmine_ingest.readers.pdf.text_layers import text_layers
from factmine_ingest.readers.pdf.visibility import drop_unseen

OCR_REMEDY = "run with --ocr auto"
_STAMP_CHARACTERS = 400
"""With more digital text than this, a page-sized picture is likely a background."""
# MuPDF carries on past these with a warning, and the text after them is lost.
_LOSS = re.compile(
    r"zlib|flate|premature end|syntax error|content stream|unknown keyword|read error"
    r"|cannot find (xobject|page)|cannot load (object|page)|encountered syntax|jpeg error",
    re.IGNORECASE,
)


def read_page(source: pymupdf.Page, options: ReadOptions, *, has_form: bool) -> Page:
    pymupdf.TOOLS.reset_mupdf_warnings()
    marks = Marks(source)
    left_out: Counter[str] = Counter()
    drop_unseen(marks, left_out)
    if has_form:
        add_check_boxes(marks)
    texts = [run.text for runs in marks.runs.values() for run in runs]
    characters = sum(map(len, texts))
    pictures = find_pictures(marks, characters)
    page = Page(source.number + 1)
    nonsense = is_nonsense(texts)
    if options.ocr is Ocr.ALWAYS or nonsense or pictures.hides_text:
        _read_whole(page, source, options, drawn_text=not pictures.is_scan, nonsense=nonsense)
    else:
        page.layers = text_layers(marks)
        left_out["pictures"] = _read_pictures(page, source, pictures, options, characters)
    if pictures.is_scan and marks.unseen:
        del left_out["invisible text"]  # Another program's OCR, which ours replaces.
    if page.gap is None and _LOSS.search(pymupdf.TOOLS.mupdf_warnings()):
        page.gap = Gap("is damaged, so text may be missing", f"get a sound copy, or {RESAVE}")
    page.left_out = dict(+left_out)
    return page


def _read_whole(
    page: Page, source: pymupdf.Page, options: ReadOptions, *, drawn_text: bool, nonsense: bool
) -> None:
    if options.ocr is Ocr.NEVER:
        cause = "has text that decodes to nonsense" if nonsense else "is a scan"
        page.gap = Gap(f"{cause}, and OCR is off", OCR_REMEDY)
        return
    from factmine_ingest.ocr.reading import read_picture

    watchdog.allow(limits.OCR_PAGE_SECONDS, page.number)
    layer, page.gap = read_picture(render(source, source.rect, drawn_text=drawn_text), options)
    page.layers = [layer] if layer else []


def _read_pictures(
    page: Page, source: pymupdf.Page, pictures: Pictures, options: ReadOptions, characters: int
) -> int:
    """Add a layer for each picture of text, and return how many pictures gave none."""
    is_scan = pictures.is_scan and characters < _STAMP_CHARACTERS
    if options.ocr is Ocr.NEVER or not pictures.large:
        if is_scan:
            page.gap = Gap("is a scan, and OCR is off", OCR_REMEDY)
        return 0 if is_scan else pictures.count
    from factmine_ingest.ocr.reading import read_picture

    digital = [
        transform((run.x0, run.top, run.x1, run.bottom), layer.to_page)
        for layer in page.layers
        for run in layer.runs
    ]
    read: list[Layer] = []
    for region in [source.rect] if pictures.is_scan else pictures.large:
        watchdog.allow(limits.OCR_PAGE_SECONDS, page.number)
        layer, gap = read_picture(render(source, region), options, skip=digital, inset=not is_scan)
        page.gap = page.gap or gap
        read += [layer] if layer else []
    if is_scan and read:
        for stamp in page.layers:
            stamp.aside = len(stamp.runs) < 6
        page.layers = read + page.layers
        return 0
    page.layers += read
    return max(pictures.count - len(read), 0)
