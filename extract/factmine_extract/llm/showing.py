"""Set passages before a model, with an id on each sentence, row and cell for its reply to cite."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePosixPath

from factmine_extract.statements.chunks import CHUNK_CHARACTERS, Chunk
from factmine_extract.statements.sections import Outline, line_over
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import ROWS, Block, Document, Kind, Span
from factmine_ingest.locators import PageBox, Unit

HOW_TO_CITE = (
    " Each sentence has an id such as s12 or s12.2, and each table row one such as r13. A row's"
    " cells are numbered by their column, so r13.4 is the cell of row r13 in column 4."
    " On `pages_read_by_ocr`, signs and figures may be misread."
)
_OPENING_BLOCKS, _TITLES, _LONGEST_TITLE = 12, 4, 160
_LINES_OVER_TABLE = 2
_LINE = re.compile(r"(?m)^[^\S\n]*\S.*")
_Passage = tuple[tuple[str, int], str, object]
"""Its heading and page, its id, and its text or cells."""


@dataclass(frozen=True, slots=True)
class Shown:
    data: dict[str, object]
    places: Mapping[str, Span]
    """The span of each id. A reply that cites any other id makes no fact."""
    seen: tuple[Span, ...]
    scanned: tuple[int, ...] = ()
    """The pages whose text was read by OCR."""

    def id_of(self, span: Span) -> str | None:
        """Return the id of the smallest sentence, row or cell that holds the span's start."""
        holders = (
            name for name, place in self.places.items() if place.start <= span.start < place.end
        )
        return min(holders, key=lambda n: self.places[n].end - self.places[n].start, default=None)

    def ids_over(self, spans: Sequence[Span]) -> list[str]:
        """Return the ids of the sentences and cells that the spans touch."""
        names = [name for name, place in self.places.items() if any(map(place.overlaps, spans))]
        rows = {name.rpartition(".")[0] for name in names}
        firsts = {self.places[name]: name for name in reversed(names) if name not in rows}
        return list(firsts.values())[::-1]

    def span_of(self, name: str) -> Span:
        """Return an id's span. A cell merged down from above stands for the row that is cited."""
        place = self.places[name]
        row = self.places.get(name.rpartition(".")[0], place)
        return place if row.contains(place) else row


def show(document: Document, source: str, chunks: Sequence[Chunk], prefix: str = "") -> Shown:
    """Lay out chunks in document order. An id is the same in whichever batch it is shown.

    A `prefix` keeps its ids apart from those of other documents in the same call."""
    places: dict[str, Span] = {}
    passages: list[_Passage] = []
    for chunk in sorted(chunks, key=lambda chunk: chunk.span):
        for bare_id, span, block in _pieces(document, chunk):
            if (name := prefix + bare_id) in places:
                continue
            places[name] = span
            cells = {n: cell for n, cell in enumerate(block.filled, 1) if cell.end > cell.start}
            places |= {f"{name}.{n}": cell for n, cell in cells.items()}
            page = document.locate(span)[0].number if document.unit is Unit.PAGE else 0
            # A cell that is merged across is shown in the first of its columns.
            firsts = {cell: n for n, cell in reversed(cells.items())}
            content = {n: document[c] for n, c in cells.items() if firsts[c] == n} or document[span]
            passages.append(((" > ".join(chunk.headings), page), name, content))
    data: dict[str, object] = {
        "document": PurePosixPath(source).name,
        "subject": _subject(document),
        "sections": _by_section(passages),
    }
    if scanned := _scanned_pages(document, chunks):
        data["pages_read_by_ocr"] = scanned
    return Shown(data, places, tuple(chunk.span for chunk in chunks), tuple(scanned))


def in_context(outline: Outline, spans: Sequence[Span]) -> list[Chunk]:
    """Return only what is needed to read the spans: a row's headers, or an item's lead-in."""
    document = outline.document
    chunks: list[Chunk] = []
    for span in spans:
        at = document.position_at(span.start)
        block = document.blocks[at]
        if block.kind in ROWS:
            needed = _over_row(document, at)
        else:
            needed = list(filter(None, [line_over(document, block)]))
        passage = block.span
        if block.kind not in (*ROWS, Kind.CODE) and passage.end - passage.start > CHUNK_CHARACTERS:
            sentences = split_sentences(document.text, passage)
            near = [n for n, sentence in enumerate(sentences) if sentence.overlaps(span)] or [0]
            passage = Span(sentences[max(near[0] - 1, 0)].start, sentences[near[-1]].end)
        chunks += (Chunk(part, outline.headings_at(part)) for part in (*needed, passage))
    return list(dict.fromkeys(chunks))


def _by_section(passages: Sequence[_Passage]) -> list[Mapping[str, object]]:
    return [
        {"heading": heading}
        | ({"page": page} if page else {})
        | {"text": {name: content for _, name, content in section}}
        for (heading, page), section in groupby(passages, key=lambda passage: passage[0])
    ]


def _scanned_pages(document: Document, chunks: Sequence[Chunk]) -> list[int]:
    located = (place for chunk in chunks for _, place in document.located(chunk.span))
    return sorted({p.number for p in located if isinstance(p, PageBox) and p.ocr_angle is not None})


def _subject(document: Document) -> str:
    """Join the titles with which the document opens."""
    opening = document.blocks[:_OPENING_BLOCKS]
    titles = (
        " ".join(document[block.span].split())
        for block in opening
        if block.kind is Kind.HEADING or (block in opening[:2] and not block.cells)
    )
    return " | ".join([title for title in titles if 0 < len(title) <= _LONGEST_TITLE][:_TITLES])


def _pieces(document: Document, chunk: Chunk) -> Iterator[tuple[str, Span, Block]]:
    blocks = document.blocks
    first = document.position_at(chunk.span.start)
    last = document.position_at(chunk.span.end - 1)
    headers = _headers(document, first) if blocks[first].kind is Kind.ROW else []
    for number in (*headers, *range(first, last + 1)):
        block = blocks[number]
        if block.span.start == block.span.end:
            continue
        if block.kind is Kind.CODE and not chunk.headings:
            lines = _LINE.finditer(document.text, block.span.start, block.span.end)
            for n, line in enumerate(lines, 1):
                yield f"s{number}.{n}", Span(*line.span()), block
            continue
        if block.kind in (*ROWS, Kind.CODE):
            yield f"{'r' if block.cells else 's'}{number}", block.span, block
            continue
        sentences = split_sentences(document.text, block.span)
        for n, sentence in enumerate(sentences, 1):
            if sentence.overlaps(chunk.span):
                yield f"s{number}.{n}" if len(sentences) > 1 else f"s{number}", sentence, block


def _headers(document: Document, row: int) -> range:
    """Return the positions of a row's headers. A first row may be one that was not recognised."""
    table = document.table_of(document.blocks[row])
    return range(table.first, min(table.first + max(len(table.header), 1), row))


def _over_row(document: Document, row: int) -> list[Span]:
    """Return a row's context: the lines over its table, its subhead and row header, and notes."""
    table = document.table_of(document.blocks[row])
    lines = document.blocks[max(table.first - _LINES_OVER_TABLE, 0) : table.first]
    rows = table.section_over(row), table.row_header_of(row)
    found = [*(b.span for b in lines if b.kind not in ROWS), *(b.span for b in rows if b)]
    return [span for span in (*found, *table.notes) if span.end - span.start <= CHUNK_CHARACTERS]
