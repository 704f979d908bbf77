"""EPUB: the HTML files of a ZIP archive, in the order of its spine."""

import posixpath
import zipfile
from functools import cache
from itertools import count
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from factmine_ingest.builder import Builder, renumbered
from factmine_ingest.containers.archive import content_of, open_archive
from factmine_ingest.document import Document
from factmine_ingest.gaps import DamagedError, Gap, UnreadableError
from factmine_ingest.locators import Paragraph, Unit
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.decoding import check_text_size, decode
from factmine_ingest.readers.html.parsing import parse_page
from factmine_ingest.readers.html.walking import write_tree

_PARSER = etree.XMLParser(resolve_entities=False, no_network=True)


def read(path: Path, options: ReadOptions) -> Document:
    builder, numbers = Builder(), count(1)
    with open_archive(path) as archive:
        book = _Publication(archive)
        style_sheet = cache(book.text)  # Every chapter links to the same sheets.
        for name in book.chapters():
            if name not in archive.NameToInfo:
                builder.gaps.append(Gap(f"lacks its part {name}", "get a complete copy"))
                continue
            root = parse_page(markup := book.text(name))
            linked = root.xpath("//link[contains(@rel, 'stylesheet')]/@href")
            sheets = [_beside(name, link) for link in linked]
            if sheets and all(sheet in archive.NameToInfo for sheet in sheets):
                root = parse_page(markup, "\n".join(map(style_sheet, sheets)) + "\n")
            write_tree(root, lambda _: Paragraph(next(numbers)), builder)
    return renumbered(builder.finish(Unit.PARAGRAPH, 0))


class _Publication:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._size = 0

    def chapters(self) -> list[str]:
        package = self._named_in("META-INF/container.xml", "rootfile", "full-path")
        if not package:
            raise DamagedError("it names no package")
        root = etree.fromstring(self._content(package[0]), _PARSER)
        files = {item.get("id"): item.get("href", "") for item in root.iter("{*}item")}
        spine = (item.get("idref", "") for item in root.iter("{*}itemref"))
        names = list(
            dict.fromkeys(_beside(package[0], files.get(item_id, item_id)) for item_id in spine)
        )
        locked = self._named_in("META-INF/encryption.xml", "CipherReference", "URI")
        if set(map(unquote, locked)) & set(names):
            raise UnreadableError(Gap("is copy-protected", "get a copy without DRM"))
        return names

    def text(self, name: str) -> str:
        return decode(self._content(name), is_markup=True).text

    def _named_in(self, name: str, tag: str, attribute: str) -> list[str]:
        if name not in self._archive.NameToInfo:
            return []
        root = etree.fromstring(self._content(name), _PARSER)
        return [element.get(attribute, "") for element in root.iter("{*}" + tag)]

    def _content(self, name: str) -> bytes:
        if (entry := self._archive.NameToInfo.get(name)) is None:
            raise DamagedError(f"it lacks its part {name}")
        self._size += entry.file_size
        check_text_size(self._size)
        return b"".join(content_of(self._archive, entry))


def _beside(name: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))
