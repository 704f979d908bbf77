"""What a workbook holds that its copy cannot. Only the parts that are listed here are carried."""

import io
import re
from collections.abc import Iterator
from zipfile import ZipFile

from lxml import etree
from openpyxl.packaging.relationship import get_dependents, get_rels_path

from factmine.review.stored import StoredSheet
from factmine_extract.statements.statement_text import one_line

_CARRIED = re.compile(
    r".*\.rels|.*/|\[Content_Types\]\.xml|docProps/.*|customXml/.*|docMetadata/.*"
    r"|xl/(?:workbook|styles|sharedStrings|calcChain|metadata|comments\d*)\.xml"
    r"|xl/(?:worksheets|chartsheets|theme|tables|comments|drawings|externalLinks|pivotTables"
    r"|pivotCache|printerSettings|persons|threadedComments)/.*"
    r"|xl/charts/chart\d*\.xml|xl/media/.*\.(?:png|jpe?g|gif|bmp|tiff?)",
    re.IGNORECASE,
)
_PARTS = {
    "vbaProject": "macros",
    "slicer": "slicers",
    "timeline": "timelines",
    "ctrlProps": "form controls",
    "activeX": "form controls",
    "embeddings": "embedded files",
    "richData": "pictures or data types in cells",
    "connections": "data connections",
    "queryTables": "data connections",
    "diagrams": "SmartArt",
    "charts/chartEx": "charts of the newer kinds",
    "charts": "some styling of charts",
    "media": "pictures in a vector format",
}
_EXTENSIONS = {
    b"sparklineGroups": "sparklines",
    b"conditionalFormattings": "conditional formats in Excel's extended format",
    b"dataValidations": "drop-down lists in Excel's extended format",
}
_IN_EXTENSION = re.compile(rb"<ext\b[^>]*>\s*<(?:\w+:)?(\w+)")
_PARSER = etree.XMLParser(resolve_entities=False, recover=True)


def left_behind(content: bytes, sheets: list[StoredSheet]) -> list[str]:
    """Name what cannot be carried, each with any text of it, so that at least the words are
    kept."""
    with ZipFile(io.BytesIO(content)) as package:
        lost = [_kind_of(name) for name in package.namelist() if not _CARRIED.fullmatch(name)]
        for sheet in sheets:
            lost += (f"{what}, on the sheet “{sheet.title}”" for what in _on(sheet, package))
    return list(dict.fromkeys(lost))


def _kind_of(part: str) -> str:
    known = (kind for start, kind in _PARTS.items() if part.startswith(f"xl/{start}"))
    return next(known, f"the part {part}")


def _on(sheet: StoredSheet, package: ZipFile) -> Iterator[str]:
    after_cells = package.read(sheet.part).rpartition(b"sheetData")[2]
    for name in _IN_EXTENSION.findall(after_cells):
        yield from [_EXTENSIONS[name]] if name in _EXTENSIONS else ()
    related = get_rels_path(sheet.part)
    for part in get_dependents(package, related) if related in package.NameToInfo else ():
        if part.Type.endswith("/drawing") and part.target in package.NameToInfo:
            drawing = etree.fromstring(package.read(part.target), _PARSER)
            for shape in () if drawing is None else drawing.iter("{*}sp", "{*}cxnSp"):
                paragraphs = (
                    "".join(t.text or "" for t in p.iter("{*}t")) for p in shape.iter("{*}p")
                )
                text = one_line(" ".join(paragraphs))
                yield f"a text box that says “{text}”" if text else "a shape"
