"""Places in a source file, and their spelling in an evidence path."""

import re
from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


class Unit(StrEnum):
    """What a format is counted and cited in. Every unit is numbered from 1."""

    FILE = "file"
    PAGE = "page"
    PARAGRAPH = "paragraph"
    SHEET = "sheet"
    SLIDE = "slide"
    LINE = "line"


class _Locator(Struct, frozen=True, tag=True, array_like=True, gc=False):
    number: int

    @property
    def numbers(self) -> range:
        return range(self.number, self.number + 1)


class PageBox(_Locator, frozen=True):
    """A box on the page as displayed, in points from the top left corner."""

    box: Box
    ocr_angle: float | None = None
    """Degrees anticlockwise that turn OCR text upright; None for digital text."""
    bold: bool = False
    preprinted: bool = False
    """Whether the text is on a fillable form, but in none of its fields."""


class Paragraph(_Locator, frozen=True):
    pass


class Slide(_Locator, frozen=True):
    pass


class Cell(_Locator, frozen=True):
    sheet: str
    address: str


class Lines(_Locator, frozen=True):
    last: int

    @property
    def numbers(self) -> range:
        return range(self.number, self.last + 1)


Locator = PageBox | Paragraph | Slide | Cell | Lines

_PREFIXES = {PageBox: "#page=", Paragraph: "#paragraph=", Slide: "#slide=", Lines: ":"}
_RANGE = re.compile(r"(.+)(#page=|#paragraph=|#slide=|:)(\d{1,9})(?:-(\d{1,9}))?", re.DOTALL)
# A file's name and a sheet's may both hold "#", but no sheet's holds "/".
_CELL = r"#([^/]+)!([A-Za-z]{1,3}\d+)"
_CELLS = [
    re.compile(source + _CELL, re.DOTALL | re.IGNORECASE)
    for source in (r"(.+\.(?:xl\w\w?|ods))", r"(.+?\.\w+)", r"(.+)")
]
INSIDE = "!/"
"""The separator between a container's name and that of its member."""


class Citation(Struct, frozen=True):
    """A parsed evidence path."""

    source: str
    prefix: str
    numbers: range = range(0)
    cell: tuple[str, str] | None = None

    def covers(self, locator: Locator) -> bool:
        if isinstance(locator, Cell):
            return self.cell == (locator.sheet, locator.address)
        return (
            self.prefix == _PREFIXES[type(locator)]
            and locator.numbers.start < self.numbers.stop
            and self.numbers.start < locator.numbers.stop
        )


def evidence_path(source: str, locators: Sequence[Locator]) -> str:
    """Cite the range that the locators cover; in a workbook, the first cell."""
    head = locators[0]
    if isinstance(head, Cell):
        return f"{source}#{head.sheet}!{head.address}"
    first, last = head.number, head.numbers.stop - 1
    for locator in locators[1:]:
        first, last = min(first, locator.number), max(last, locator.numbers.stop - 1)
    return f"{source}{_PREFIXES[type(head)]}{first}" + (f"-{last}" if last > first else "")


def parse_evidence_path(path: str) -> Citation | None:
    if match := _RANGE.fullmatch(path):
        source, prefix, first, last = match.groups()
        return Citation(source, prefix, range(int(first), int(last or first) + 1))
    if match := next(filter(None, (cell.fullmatch(path) for cell in _CELLS)), None):
        return Citation(match[1], "#", cell=(match[2], match[3].upper()))
    return None
