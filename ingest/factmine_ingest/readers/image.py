"""Pictures, read by OCR. A pixel counts as a point."""

from collections.abc import Sequence
from pathlib import Path

import numpy
from PIL import Image, ImageOps

from factmine_ingest import limits, watchdog
from factmine_ingest.formats import suffix_of
from factmine_ingest.gaps import ocr_is_off
from factmine_ingest.layout.page_model import LaidPage, Page
from factmine_ingest.layout.pages import lay_out
from factmine_ingest.locators import Box
from factmine_ingest.ocr.ocr_reader import OcrReader
from factmine_ingest.ocr.picture import Picture, Pixels, check_pixels
from factmine_ingest.paging import PagePlan, Settled, read_each, split_pages
from factmine_ingest.read_options import Ocr, ReadOptions

Image.MAX_IMAGE_PIXELS = None  # `check_pixels` applies our own limit, with a remedy.
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP")


def plan(path: Path, options: ReadOptions) -> PagePlan:
    with _open(path) as image:
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    selected = [number for number in range(1, count + 1) if options.selects(number)]
    return PagePlan(count, len(selected), split_pages(selected, selected))


def read_pages(
    path: Path, options: ReadOptions, numbers: Sequence[int], settled: Settled
) -> list[LaidPage]:
    reader = OcrReader(options.language)

    def read(number: int) -> Page:
        if options.ocr is Ocr.NEVER:
            return Page(number, gap=ocr_is_off("is a picture"))
        watchdog.allow(limits.OCR_PAGE_SECONDS, number)
        reading = reader.read(render_area(path, options, number, None))
        left_out = reading.left_out if reading.layer or reading.gap else {"pictures": 1}
        return Page(number, [reading.layer] if reading.layer else [], reading.gap, left_out)

    return lay_out(read_each(numbers, settled, read))


def render_area(path: Path, options: ReadOptions, number: int, box: Box | None) -> Picture:
    with _open(path) as file:
        file.seek(number - 1)
        check_pixels(file.width * file.height)
        # A fax has half as many rows to the inch as columns.
        across, down = (float(dpi) or 1.0 for dpi in file.info.get("dpi", (1, 1)))
        image = _grey(ImageOps.exif_transpose(file))
    if 1.5 < across / down < 2.5:
        image = image.resize((image.width, round(image.height * across / down)))
    x0, y0, x1, y1 = map(round, box or (0, 0, *image.size))
    left, top = max(x0, 0), max(y0, 0)
    image = image.crop((left, top, min(x1, image.width), min(y1, image.height)))
    step = int((image.width * image.height / limits.OCR_PIXELS) ** 0.5) + 1
    return Picture(numpy.array(image.reduce(step)), (step, 0, 0, step, left, top))


def _open(path: Path) -> Image.Image:
    if suffix_of(path) not in (".heic", ".heif"):
        return Image.open(path, formats=_FORMATS)
    from pi_heif import register_heif_opener

    register_heif_opener()
    return Image.open(path, formats=("HEIF", *_FORMATS))


def grey_pixels(image: Image.Image) -> Pixels:
    return numpy.array(_grey(image))


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        return Image.fromarray((numpy.asarray(image) >> 8).astype(numpy.uint8))
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    return image.convert("L")
