"""Read one page: its digital text, and by OCR whatever that text does not hold."""

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

import pymupdf

from factmine_ingest import limits, watchdog
from factmine_ingest.debug_log import log
from factmine_ingest.gaps import (
    ATTACHMENTS,
    RESAVE,
    SHARED,
    WORDLESS,
    Gap,
    is_our_fault,
    ocr_is_off,
    our_fault,
)
from factmine_ingest.layout.page_model import Layer, Page, TextRun, text_of, transform
from factmine_ingest.read_options import Ocr, ReadOptions
from factmine_ingest.readers.pdf.annotations import lift_comments
from factmine_ingest.readers.pdf.bullets import drop_icons, read_bullets
from factmine_ingest.readers.pdf.buried_text import drop_buried
from factmine_ingest.readers.pdf.covered_text import drop_covered
from factmine_ingest.readers.pdf.damage import has_lost_text
from factmine_ingest.readers.pdf.drawn_signs import mark_drawn_signs
from factmine_ingest.readers.pdf.form_fields import read_form
from factmine_ingest.readers.pdf.graphic_digests import graphics_on
from factmine_ingest.readers.pdf.legibility import is_scrambled, unmapped_runs
from factmine_ingest.readers.pdf.marks import UPRIGHT, Marks
from factmine_ingest.readers.pdf.outlines import fitted, is_logo, is_read
from factmine_ingest.readers.pdf.pictures import Pictures, find_pictures, framed, render
from factmine_ingest.readers.pdf.symbols import FontNames
from factmine_ingest.readers.pdf.text_layers import text_layers
from factmine_ingest.readers.pdf.visibility import drop_unseen

if TYPE_CHECKING:
    from factmine_ingest.ocr.ocr_reader import OcrOutcome, OcrReader

_NONSENSE = "has text that decodes to nonsense"
_PICTURED = "is a scan or a picture"
_LETTERING_MARGIN = 12
_COVERED = 0.95
_LINE_HEIGHT = 1.3
"""The height of a word's box, in type sizes."""


class PageReader:
    def __init__(self, options: ReadOptions, *, has_form: bool) -> None:
        self._options = options
        self._has_form = has_form
        self._image_digests: dict[int, str] = {}
        self._fonts = FontNames()
        self.has_used_ocr = False

    def read(self, source: pymupdf.Page) -> Page:
        try:
            return self._read(source)
        except Exception as error:
            if not is_our_fault(error):
                raise
            log("the reader failed", source.number + 1, error)
            gap = our_fault(error, "was read as plain text only")
            return Page(source.number + 1, [_plain_text(source)], gap)

    def _read(self, source: pymupdf.Page) -> Page:
        pymupdf.TOOLS.reset_mupdf_warnings()
        left_out: Counter[str] = Counter()
        annotations = source.annot_xrefs()
        page = Page(source.number + 1, comments=lift_comments(source, annotations, left_out))
        marks = Marks(source, self._fonts)
        left_out["invisible text"] += drop_covered(marks)
        drop_unseen(marks, left_out)
        left_out["invisible text"] += drop_buried(marks)
        read_form(marks, has_fields=self._has_form)
        read_bullets(marks)
        drop_icons(marks)
        runs = [run for runs in marks.runs.values() for run in runs]
        text = text_of(runs)
        pictures = find_pictures(marks, len(text))
        page.graphics = list(graphics_on(marks, pictures, self._image_digests))
        unmapped = unmapped_runs(runs, text)
        if is_scrambled(text) or (unmapped and not _can_mend(unmapped, marks, text)):
            self._read_whole(page, source, pictures, _NONSENSE)
        elif self._options.ocr is Ocr.ALWAYS or pictures.has_old_ocr:
            self._read_whole(page, source, pictures, _PICTURED)
        else:
            self._mend(page, source, unmapped)
            logos = [line for line in pictures.lettering if is_logo(line, marks.height)]
            left_out[WORDLESS] += pictures.logos + bool(logos)
            left_out["pictures"] += not self._read_lettering(page, marks, pictures)
            mark_drawn_signs(marks)
            page.layers = text_layers(marks)
            left_out["pictures"] += self._read_pictures(page, source, pictures)
        if pictures.is_scan:
            del left_out["invisible text"]  # Another program's OCR, which ours replaces.
        if page.gap is None and has_lost_text(source):
            page.gap = Gap("is damaged, so text may be missing", f"get a sound copy, or {RESAVE}")
        kinds = [kind for _, kind, _ in annotations]
        left_out[ATTACHMENTS] = kinds.count(pymupdf.PDF_ANNOT_FILE_ATTACHMENT)
        page.left_out = dict(left_out + Counter(page.left_out))
        return page

    @cached_property
    def _ocr(self) -> "OcrReader":
        from factmine_ingest.ocr.ocr_reader import OcrReader

        self.has_used_ocr = True
        return OcrReader(self._options.language, self._options.reach)

    def _read_whole(self, page: Page, source: pymupdf.Page, pictures: Pictures, why: str) -> None:
        if self._options.ocr is Ocr.NEVER:
            page.gap = ocr_is_off(why)
            return
        watchdog.allow(limits.OCR_PAGE_SECONDS, page.number)
        # Type that was traced from a scan is finer than the background left behind it.
        native = pictures.is_scan and not pictures.has_old_ocr
        page.layers = _noted(self._ocr.read(render(source, source.rect, native=native)), page)

    def _mend(self, page: Page, source: pymupdf.Page, unmapped: list[TextRun]) -> None:
        """Read a few unmapped words from their image, and keep the exact text around them."""
        if unmapped and self._options.ocr is Ocr.NEVER:
            page.gap = ocr_is_off(_NONSENSE)
        elif unmapped:
            from factmine_ingest.ocr import rapid

            watchdog.allow(limits.OCR_PAGE_SECONDS, page.number)
            for run in unmapped:
                area = pymupdf.Rect(run.x0, run.top - 1, run.x1, run.bottom + 1)
                run.text = rapid.read_line(render(source, area, native=False).pixels) or run.text
                run.by_ocr = True

    def _read_lettering(self, page: Page, marks: Marks, pictures: Pictures) -> bool:
        """Put outlined words among the digital ones, and return whether all were read."""
        if not pictures.lettering:
            return True
        source = marks.page
        lines = [
            (x0 - 1, y0 - 1.5, x1, y1 + 0.5)
            for x0, y0, x1, y1 in pictures.lettering
            if not is_logo((x0, y0, x1, y1), marks.height)
            # What stands on a picture is read with it.
            and not any(area.contains((x0, y0, x1, y1)) for area in pictures.large)
        ]
        if not lines or self._options.ocr is Ocr.NEVER or source.rotation:
            return not lines and not (pictures.large and self._options.ocr is Ocr.NEVER)
        watchdog.allow(limits.OCR_PAGE_SECONDS, page.number)
        digital = marks.runs[UPRIGHT]
        area = framed(lines, _LETTERING_MARGIN) & source.rect
        words = self._ocr.read_lettering(render(source, area, native=False), lines)
        digital += fitted(words, digital)
        return all(is_read(line, words) for line in lines)

    def _read_pictures(self, page: Page, source: pymupdf.Page, pictures: Pictures) -> int:
        """Add a layer for each picture of text, and return how many may hold some unread."""
        if self._options.ocr is Ocr.NEVER or not pictures.large:
            page.gap = ocr_is_off(_PICTURED) if pictures.is_scan else page.gap
            return 0 if pictures.is_scan else len(pictures.large) + pictures.lines
        digital = [
            transform((run.x0, run.top, run.x1, run.bottom), layer.to_page)
            for layer in page.layers
            for run in layer.runs
        ]
        read: list[Layer] = []
        unclear = 0
        for region in [source.rect] if pictures.is_scan else pictures.large:
            if not pictures.is_scan and self._is_shared(page, source, region):
                page.left_out[SHARED] = page.left_out.get(SHARED, 0) + 1
                continue
            watchdog.allow(limits.OCR_PAGE_SECONDS, page.number)
            picture = render(source, region, native=True)
            outcome = self._ocr.read(picture, skip=digital, inset=not pictures.is_scan)
            read += _noted(outcome, page)
            unclear += not (outcome.layer or outcome.left_out)
        if not (pictures.is_scan and read):
            page.layers += read
            return unclear + pictures.lines
        for stamp in page.layers:
            stamp.aside = len(stamp.runs) < 6
        page.layers = read + page.layers
        return 0

    def _is_shared(self, page: Page, source: pymupdf.Page, region: pymupdf.Rect) -> bool:
        """Return whether the region is only images, and the compared document has them all."""
        shared = self._options.shared
        if not any(graphic.digest in shared for graphic in page.graphics):
            return False
        images = [
            (self._image_digests.get(image["xref"]), box)
            for image in source.get_image_info(xrefs=True)
            if (box := pymupdf.Rect(image["bbox"]) * source.rotation_matrix).intersects(region)
        ]
        is_covered = sum(abs(box & region) for _, box in images) > _COVERED * abs(region)
        return is_covered and all(digest in shared for digest, _ in images)


def _plain_text(source: pymupdf.Page) -> Layer:
    """Return the page's words, but for those that leave no mark on its picture."""
    picture = source.get_pixmap(colorspace=pymupdf.csGRAY, annots=False)
    runs = []
    for left, top, right, bottom, word, *_ in source.get_text("words", flags=pymupdf.TEXT_CLIP):
        size = (bottom - top) / _LINE_HEIGHT
        middle = pymupdf.Rect(left + 1, top + size / 3, right - 1, bottom - size / 4)
        area = (middle.normalize() * source.rotation_matrix).irect & picture.irect
        if size > 0 and not area.is_empty and picture.color_count(clip=area) > 1:
            runs.append(TextRun(left, right, bottom - size / 4, size, f"{word} "))
    return Layer(runs, [], [], source.rect.height, doubt="its page was read as plain text only")


def _noted(reading: "OcrOutcome", page: Page) -> list[Layer]:
    """Note on the page what OCR could not read, and return its layer, if it has one."""
    page.gap = page.gap or reading.gap
    page.left_out = dict(Counter(page.left_out) + Counter(reading.left_out))
    return [reading.layer] if reading.layer else []


def _can_mend(unmapped: list[TextRun], marks: Marks, text: str) -> bool:
    upright = {id(run) for run in marks.runs[UPRIGHT]}
    few = len(unmapped) <= 20 and len(text_of(unmapped)) < 0.2 * len(text)
    return few and not marks.page.rotation and all(id(run) in upright for run in unmapped)
