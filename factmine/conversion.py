"""Convert one file: from the cache or in the workers, range by range if it is long."""

import hashlib
import shutil
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import msgspec

import factmine_ingest
from factmine.cache import Cache
from factmine.workers import Lost, Workers
from factmine_facts.evidence import Converted
from factmine_ingest import formats
from factmine_ingest.discovery import Source
from factmine_ingest.document import Document, unread
from factmine_ingest.gaps import Gap, inaccessible
from factmine_ingest.layout.model import LaidPage
from factmine_ingest.options import ReadOptions
from factmine_ingest.paging import PagePlan

T = TypeVar("T")

_MOST_LOST_PAGES = 3
"""In one range. After that its other pages are given up too, or a bad file could take hours."""
_LIBRARIES = ("pymupdf", "rapidocr", "python-docx", "python-pptx", "openpyxl", "xlfmt")
_CHANGED = Gap("changed while it was being read", "run again once it is saved")


class Converter:
    def __init__(self, options: ReadOptions, workers: Workers, store: Cache, fan_out: int) -> None:
        self._options, self._workers, self._cache, self._fan_out = options, workers, store, fan_out

    def convert(self, source: Source, on_ranges: Callable[[int, int], None]) -> Converted:
        """`on_ranges` is told of steps found and steps done within a long file."""
        if gap := source.gap or formats.refusal(source.path):
            return Converted(source.name, "", unread(gap))
        try:
            stamp = _stamp(source.path)
            with source.path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            key = self._key(source.path, digest)
            if (document := self._cached(key)) is None:
                document = self._read(source.path, on_ranges)
                if _stamp(source.path) != stamp:
                    document = unread(_CHANGED)
                # Text that a password protects must not lie in the cache without one.
                if not document.gaps and self._options.password is None:
                    self._cache.put(key, msgspec.msgpack.encode(document))
        except OSError as error:
            return Converted(source.name, "", unread(inaccessible(error)))
        return Converted(source.name, digest, document)

    def _key(self, path: Path, digest: str) -> tuple[str, ...]:
        options = self._options
        choices = (options.ocr, options.language, options.pages, path.suffix.lower())
        ocr = _tesseract_setup() if formats.is_paged(path) else ""
        return "document", digest, converter_version(), ocr, *map(str, choices)

    def _cached(self, key: tuple[str, ...]) -> Document | None:
        try:
            return msgspec.msgpack.decode(self._cache.get(key) or b"", type=Document)
        except msgspec.DecodeError:
            return None

    def _read(self, path: Path, on_ranges: Callable[[int, int], None]) -> Document:
        outcome = self._sparing_pages(formats.read_file, path, self._options)
        if not isinstance(outcome, PagePlan):
            return unread(outcome) if isinstance(outcome, Gap) else outcome
        on_ranges(len(outcome.ranges), 0)
        with ThreadPoolExecutor(self._fan_out) as threads:
            parts = threads.map(partial(self._read_range, path, on_ranges), outcome.ranges)
            return outcome.document([page for part in parts for page in part])

    def _read_range(
        self, path: Path, on_ranges: Callable[[int, int], None], numbers: list[int]
    ) -> list[LaidPage]:
        pages = self._sparing_pages(formats.read_range, path, self._options, numbers)
        on_ranges(0, 1)
        return [LaidPage(n, [], pages) for n in numbers] if isinstance(pages, Gap) else pages

    def _sparing_pages(self, task: Callable[..., T], *arguments: object) -> T | Gap:
        """Run a task again without each page that ends its worker."""
        lost: dict[int, Gap] = {}
        while isinstance(outcome := self._workers.run(task, *arguments, lost), Lost):
            if not outcome.page or outcome.page in lost or len(lost) == _MOST_LOST_PAGES:
                return outcome.gap
            lost[outcome.page] = outcome.gap
        return outcome


@cache
def converter_version() -> str:
    """A digest of the code itself, which nobody can forget to raise."""
    digest = hashlib.sha256(" ".join(map(version, _LIBRARIES)).encode())
    for module in sorted(Path(factmine_ingest.__file__).parent.rglob("*.py")):
        digest.update(module.read_bytes())
    return digest.hexdigest()


@cache
def _tesseract_setup() -> str:
    """Installing Tesseract or a language changes what a scan converts to."""
    program = shutil.which("tesseract")
    if program is None:
        return ""
    listed = subprocess.run([program, "--list-langs"], capture_output=True, check=False)
    return f"{_stamp(Path(program))} {listed.stdout!r}"


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
