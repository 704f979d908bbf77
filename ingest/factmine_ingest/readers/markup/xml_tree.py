"""Open an XML file, and write the running text in it as HTML."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from lxml import etree

from factmine_ingest import limits
from factmine_ingest.gaps import too_large
from factmine_ingest.readers.decoding import check_text_size

XmlElement = etree._Element


def parse_xml(path: Path) -> tuple[XmlElement, int]:
    """Return the root and the number of lines. No entity or DTD outside the file is opened."""
    check_text_size(path.stat().st_size)
    content = path.read_bytes()
    if content.count(b"<") > limits.XML_TAGS:
        raise too_large(f"{limits.XML_TAGS:,} tags")
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, load_dtd=False)
    root = etree.fromstring(content, parser)
    extent = content.count(b"\n") + (not content.rstrip(b"\0").endswith(b"\n"))
    return root, max(extent, last_line(root))


def name_of(name: object) -> str:
    """Return the name of a tag or an attribute, without its namespace."""
    return name.rpartition("}")[2] if isinstance(name, str) else ""


def children_of(element: XmlElement) -> Iterator[XmlElement]:
    return element.iterchildren(etree.Element)


def first_line(element: XmlElement) -> int:
    return element.sourceline or 1


def last_line(element: XmlElement) -> int:
    """Return the line on which an element's last words stand."""
    if not len(element):
        return first_line(element) + (element.text or "").rstrip().count("\n")
    return last_line(element[-1]) + (element[-1].tail or "").rstrip().count("\n")


def text_of(text: str | None) -> str:
    return escape(text or "", quote=False)
