"""Convert one file: from the cache or in the workers, range by range if it is long."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec
from msgspec.structs import replace

from factmine.runtime.cache import Cache, code_version
from factmine.runtime.fetching import Fetcher, Stamp, has_changed, stamp_of
from factmine.runtime.workers import Executor, Lost
from factmine_facts.evidence import Converted
from factmine_ingest import formats
from factmine_ingest.debug_log import log, logging_about
from factmine_ingest.discovery import Source
from factmine_ingest.document import IN_A_DRAWING, Document, Kind, decode_document, unread
from factmine_ingest.gaps import CHANGED, PUT_OFF, SHARED, Gap, inaccessible
from factmine_ingest.ocr.installation import tesseract_fingerprint
from factmine_ingest.read_options import Ocr, Reach, ReadOptions

if TYPE_CHECKING:
    from factmine_ingest.layout.page_model import LaidPage
    from factmine_ingest.paging import Settled

T = TypeVar("T")

_MOST_LOST_PAGES = 3
"""How many pages of a range may be lost before all are, or a bad file could take hours."""
_LIBRARIES = ("pymupdf", "rapidocr", "openpyxl")
_PICTURED = (".pdf", ".docx", ".pptx", ".xlsx")
_HELD: ContextVar[dict[tuple[str, ...], Document] | None] = ContextVar("held", default=None)


@contextmanager
def converting_once() -> Iterator[None]:
    """The runs opened within share, in memory, the documents that the cache does not take."""
    token = _HELD.set({})
    try:
        yield
    finally:
        _HELD.reset(token)


@dataclass(frozen=True, slots=True)
class Identity:
    sha256: str
    stamp: Stamp
    key: tuple[str, ...]


class Converter:
    def __init__(
        self,
        options: ReadOptions,
        workers: Executor,
        store: Cache,
        on_ranges: Callable[[int, int], None],
    ) -> None:
        """`on_ranges` is told of steps found and steps done within a long file."""
        self._options, self._workers, self._cache = options, workers, store
        self._on_ranges = on_ranges
        self.fetcher = Fetcher(store)
        self._held = _HELD.get()

    def expect_second_pass(self) -> None:
        """Hold in memory what the cache does not take, so that no scan is read twice."""
        if self._held is None:
            self._held = {}

    def identify(self, source: Source) -> Identity | Gap:
        if source.gap:
            return source.gap
        try:
            if gap := formats.refusal(source.path, is_local=not source.remote):
                return gap
            digest = self.fetcher.digest(source, stamp := stamp_of(source))
        except OSError as error:
            return inaccessible(error)
        reading = reading_key(self._options)
        return Identity(digest, stamp, (digest, source.path.suffix.lower(), *reading))

    @property
    def reach_key(self) -> str:
        """What the findings of a job depend on, beside the file's identity."""
        return _reach_key(self._options)

    def pass_over_shared(self, old: Sequence[Source], new: Sequence[Source]) -> None:
        """From now on, a picture that both sets have is not read, unless all have been already."""
        identities = {source: self.identify(source) for source in (*old, *new)}
        known = {
            s: identity for s, identity in identities.items() if isinstance(identity, Identity)
        }
        pictured = {
            s: identity for s, identity in known.items() if s.path.suffix.lower() in _PICTURED
        }
        is_read = all(
            self._cache.get(("document", *identity.key)) for identity in pictured.values()
        )
        if self._options.ocr is Ocr.AUTO and not is_read:
            with ThreadPoolExecutor(self._workers.size) as threads:
                digests = dict(
                    zip(pictured, threads.map(self._digests, pictured.items()), strict=True)
                )
            sides = ({digest for s in side for digest in digests.get(s, ())} for side in (old, new))
            self._options = replace(self._options, shared=frozenset(set.intersection(*sides)))

    def _digests(self, pair: tuple[Source, Identity]) -> list[str]:
        source, key = pair[0], ("pictures", *pair[1].key)
        if stored := self._cache.get(key):
            return stored.decode().split()
        try:
            outcome = self._workers.run(
                formats.picture_digests, self.fetcher.local(source), self._options
            )
        except OSError:
            return []  # Converting it will report the gap.
        digests = outcome if isinstance(outcome, list) else []
        self._cache.put(key, " ".join(["", *digests, ""]).encode())
        return digests

    def convert(
        self, source: Source, identity: Identity | Gap | None = None, reach: Reach | None = None
    ) -> Converted:
        """Convert a file. A `reach` reads more of its pictures than the run does."""
        options = self._options if reach is None else replace(self._options, reach=reach)
        with logging_about(source.name):
            identity = identity or self.identify(source)
            converted = self._convert(source, identity, options)
            # A file of nothing but pictures is a scan.
            if _is_partial(converted.document) and not converted.document.text.strip():
                return self._convert(
                    source, identity, replace(options, reach=Reach.ALL, shared=frozenset())
                )
            return converted

    def as_last_read(self, source: Source) -> Document:
        """Return a document for display. Its gaps and unread pictures are not tried again."""
        identity = self.identify(source)
        if isinstance(identity, Gap):
            return unread(identity)
        known = self._known(("document", *identity.key)) or self._known(("part", *identity.key))
        return known or self.convert(source, identity).document

    def _convert(self, source: Source, identity: Identity | Gap, options: ReadOptions) -> Converted:
        if isinstance(identity, Gap):
            return Converted(source.name, "", unread(identity))
        whole = "document", *identity.key
        document = self._known(whole)
        if document and any(graphic.digest in options.shared for graphic in document.graphics):
            document = None  # The other side would lack what these pictures say.
        if document and options.reach is Reach.TEXT and _has_labels_of_pictures(document):
            document = None  # Among the sentences, they would make a result depend on earlier runs.
        further = (
            replace(options, reach=reach) for reach in reversed(Reach) if reach >= options.reach
        )
        known = (self._known((*whole, _reach_key(wider))) for wider in further)
        if (document := document or next(filter(None, known), None)) is None:
            log("converting")
            try:
                path = self.fetcher.local(source)
                gap = formats.refusal(path)
                document = unread(gap) if gap else self._read(source, path, options)
            except OSError as error:
                document = unread(inaccessible(error))
            if has_changed(source, identity.stamp):
                document = unread(CHANGED)
            is_partial = _is_partial(document)
            self._keep(
                (*whole, _reach_key(options)) if is_partial else whole,
                document,
                lasts=not document.gaps,
            )
            if document.text and (document.gaps or is_partial):
                self._keep(("part", *identity.key), document, lasts=True)
        return Converted(source.name, identity.sha256, document)

    def _keep(self, key: tuple[str, ...], document: Document, *, lasts: bool) -> None:
        is_kept = lasts and self._cache.put(key, msgspec.msgpack.encode(document))
        if not is_kept and self._held is not None:
            self._held[key] = document

    def _known(self, key: tuple[str, ...]) -> Document | None:
        return (self._held or {}).get(key) or self._cached(key)

    def _cached(self, key: tuple[str, ...]) -> Document | None:
        try:
            return decode_document(self._cache.get(key) or b"")
        except msgspec.DecodeError:
            return None

    def _read(self, source: Source, path: Path, options: ReadOptions) -> Document:
        outcome = self._sparing_pages(formats.read_file, {}, path, options)
        if isinstance(outcome, Gap | Document):
            return unread(outcome) if isinstance(outcome, Gap) else outcome
        self._on_ranges(len(outcome.ahead) + len(outcome.ranges), 0)
        with ThreadPoolExecutor(self._workers.size) as threads:
            batches = threads.map(partial(self._read_ahead, source, path, options), outcome.ahead)
            ahead = {number: page for batch in batches for number, page in batch.items()}
            parts = threads.map(
                partial(self._read_range, source, path, options, ahead), outcome.ranges
            )
            return outcome.document([page for part in parts for page in part])

    def _read_ahead(
        self, source: Source, path: Path, options: ReadOptions, numbers: list[int]
    ) -> "Settled":
        with logging_about(source.name):
            pages = self._sparing_pages(formats.read_ahead, {}, path, options, numbers)
        self._on_ranges(0, 1)
        if isinstance(pages, Gap):
            return dict.fromkeys(numbers, pages)
        return {page.number: page for page in pages}

    def _read_range(
        self, source: Source, path: Path, options: ReadOptions, ahead: "Settled", numbers: list[int]
    ) -> list["LaidPage"]:
        from factmine_ingest.layout.page_model import LaidPage

        settled = {number: ahead[number] for number in numbers if number in ahead}
        with logging_about(source.name):
            pages = self._sparing_pages(formats.read_range, settled, path, options, numbers)
        self._on_ranges(0, 1)
        return [LaidPage(n, [], pages) for n in numbers] if isinstance(pages, Gap) else pages

    def _sparing_pages(
        self, task: Callable[..., T], ahead: "Settled", *arguments: object
    ) -> T | Gap:
        """Run a task again without each page that ends its worker."""
        lost: dict[int, Gap] = {}
        while isinstance(outcome := self._workers.run(task, *arguments, {**ahead, **lost}), Lost):
            if not outcome.page or outcome.page in lost or len(lost) == _MOST_LOST_PAGES:
                return outcome.gap
            lost[outcome.page] = outcome.gap
        return outcome


def reading_key(options: ReadOptions) -> tuple[str, ...]:
    """Return all that a conversion depends on, beside the file."""
    choices = repr((options.ocr, options.language, options.pages))
    ocr = "" if options.ocr is Ocr.NEVER else tesseract_fingerprint()
    return code_version("factmine_ingest", _LIBRARIES), ocr, choices


def _has_labels_of_pictures(document: Document) -> bool:
    """Whether a picture of a chart or a drawing was read. Drawn labels are always read."""
    return any(
        document.blocks[document.position_at(caveat.span.start)].kind is not Kind.FIGURE
        for caveat in document.caveats
        if IN_A_DRAWING in caveat.why
    )


def _reach_key(options: ReadOptions) -> str:
    return f"{options.reach} {sha256(' '.join(sorted(options.shared)).encode()).hexdigest()}"


def _is_partial(document: Document) -> bool:
    return any(what in (SHARED, *PUT_OFF.values()) for what, _ in document.left_out)
