"""The parts of an Office file, found by their relationships.

python-docx and python-pptx refuse Strict files, and python-docx any that lacks a part.
"""

import io
import posixpath
import re
import zipfile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from factmine_ingest.gaps import DamagedError
from factmine_ingest.readers.office.markup import Element
from factmine_ingest.readers.packages import open_package

_STRICT = re.compile(rb"""(=["']http://)purl\.oclc\.org/ooxml/(\w+)/""")
_TRANSITIONAL = rb"\1schemas.openxmlformats.org/\2/2006/"
_HEAD_BYTES = 4096
"""Enough of a part to hold the namespace of its root."""


class Relationship(NamedTuple):
    kind: str
    """The last word of the relationship's type, such as `styles`."""
    part: "Part | None"
    """None where the target is missing or outside the file."""


class Part:
    def __init__(self, package: "OfficePackage", name: str) -> None:
        self.name = name
        self._package = package
        self._root: Element | None = None
        self._links: dict[str, Relationship] | None = None

    @property
    def content(self) -> bytes:
        return self._package.archive.read(self.name)

    @property
    def root(self) -> Element:
        if self._root is None:
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
            self._root = etree.fromstring(self.content, parser)
        return self._root

    @property
    def links(self) -> dict[str, Relationship]:
        if self._links is None:
            folder, name = posixpath.split(self.name)
            listing = self._package.part(posixpath.join(folder, "_rels", name + ".rels"))
            self._links = {}
            for link in () if listing is None else listing.root:
                target = posixpath.join("/", folder, link.get("Target", "").replace("\\", "/"))
                is_inside = link.get("TargetMode") != "External"
                part = self._package.part(posixpath.normpath(target)) if is_inside else None
                self._links[link.get("Id", "")] = Relationship(
                    link.get("Type", "").split("/")[-1], part
                )
        return self._links

    def target(self, link_id: str | None) -> "Part | None":
        link = self.links.get(link_id or "")
        return link.part if link else None

    def related(self, kind: str) -> list["Part"]:
        return [link.part for link in self.links.values() if link.kind == kind and link.part]

    def related_root(self, kind: str) -> Element | None:
        return next((part.root for part in self.related(kind)), None)


class OfficePackage:
    def __init__(self, path: Path, password: str | None) -> None:
        self.content = open_package(path, password)
        self.archive = zipfile.ZipFile(self.content)
        self._parts = {name.replace("\\", "/").lower(): Part(self, name) for name in self._names()}
        with self.archive.open(self._main().name) as main:
            is_strict = _STRICT.search(main.read(_HEAD_BYTES))
        if is_strict:
            self.content = _as_transitional(self.archive)
            self.archive = zipfile.ZipFile(self.content)
        self.main = self._main()

    def part(self, name: str) -> Part | None:
        """Find a part, ignoring case as the standard does."""
        key = name.lstrip("/").lower()
        return self._parts.get(key) or self._parts.get(unquote(key))

    def _names(self) -> list[str]:
        return [member.filename for member in self.archive.infolist() if member.file_size]

    def _main(self) -> Part:
        for part in Part(self, "").related("officeDocument"):
            return part
        raise DamagedError("it has no main part")


def _as_transitional(strict: zipfile.ZipFile) -> io.BytesIO:
    """Convert a Strict package. Only its namespaces and its spelling of measures matter here."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as copy:
        for name in dict.fromkeys(strict.namelist()):
            part = strict.read(name)
            is_markup = name.lower().endswith((".xml", ".rels"))
            copy.writestr(name, _STRICT.sub(_TRANSITIONAL, part) if is_markup else part)
    return content
