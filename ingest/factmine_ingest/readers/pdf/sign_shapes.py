"""Tell which sign a small drawing is, by setting it against the same signs in known fonts."""

from functools import cache
from itertools import product

import numpy
import pymupdf
from numpy.typing import NDArray

from factmine_ingest.locators import Box

_SIGNS = {sign: sign for sign in "≤≥±×Ω℃℉μ"} | {"⩽": "≤", "⩾": "≥", "°C": "℃", "°F": "℉"}
"""The sign that each shape stands for."""
_DECOYS = "<>CFΦØ()[]+÷=%#&@?*○□△◇→←∞√"
"""Other signs that stand beside figures. A drawing that is most like one of them stays unread."""
_FONTS = ("china-s", "tiro", "helv", "symb")
_SIDE = 12
"""In pixels. So coarse a picture is much the same in any font."""
_LEAST_LIKENESS, _LEAST_LEAD = 0.7, 0.03
_PITCHES = 3.5, 1
"""The distances in points from the ring of a degree to its letter, which it may overhang."""
_ZOOM = 8

_Ink = NDArray[numpy.float32]


def sign_in(page: pymupdf.Page, box: Box) -> str | None:
    ink = _ink(page, pymupdf.Rect(box) * page.rotation_matrix)
    if ink is None or page.rotation:
        return None
    likeness: dict[str, float] = {}
    for sign, known in _known():
        likeness[sign] = max(likeness.get(sign, 0), float(ink @ known))
    (best, sign), (second, _) = sorted(((n, s) for s, n in likeness.items()), reverse=True)[:2]
    is_clear = best > _LEAST_LIKENESS and best - second > _LEAST_LEAD
    return sign if is_clear and sign in _SIGNS.values() else None


@cache
def _known() -> list[tuple[str, _Ink]]:
    templates = []
    # One file for all, so that each font is embedded once.
    with pymupdf.open() as pdf:
        for font, sign, pitch in product(map(pymupdf.Font, _FONTS), (*_SIGNS, *_DECOYS), _PITCHES):
            if len(sign) == 1 and pitch != _PITCHES[0]:
                continue
            page = pdf.new_page(width=30, height=20)
            writer = pymupdf.TextWriter(page.rect)
            for n, part in enumerate(sign):
                writer.append((3 + n * pitch, 14), part, font, 10)
            writer.write_text(page)
            if (ink := _ink(page, page.rect)) is not None:
                templates.append((_SIGNS.get(sign, sign), ink))
    return templates


def _ink(page: pymupdf.Page, area: pymupdf.Rect) -> _Ink | None:
    """Return the ink cropped, squared and normalised, so that a dot product is a correlation."""
    from PIL import Image, ImageFilter, ImageOps

    zoom = pymupdf.Matrix(_ZOOM, _ZOOM)
    grey = page.get_pixmap(matrix=zoom, clip=area, colorspace=pymupdf.csGRAY).pil_image()
    ink = ImageOps.invert(ImageOps.autocontrast(grey))
    if (inked := ink.point(lambda value: value // 128).getbbox()) is None:
        return None
    small = ink.crop(inked).resize((_SIDE, _SIDE), Image.Resampling.BOX)
    pixels = numpy.asarray(small.filter(ImageFilter.GaussianBlur(0.8)), numpy.float32).ravel()
    pixels = pixels - pixels.mean()
    length = numpy.linalg.norm(pixels)
    return (pixels / length).astype(numpy.float32) if length else None
