"""Cut a document into passages by section, never inside a sentence or a table row."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

from factmine_extract.statements.sections import Section, sections
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import ROWS, Block, Document, Kind, Span

CHUNK_CHARACTERS = 1200


@dataclass(frozen=True, slots=True)
class Chunk:
    span: Span
    headings: tuple[str, ...]


def split_chunks(
    document: Document, size: int = CHUNK_CHARACTERS, without: Iterable[Span] = ()
) -> list[Chunk]:
    """Cut everything but tables of contents into chunks.

    A chunk exceeds `size` only if it is a single sentence, row or function."""
    chunks: list[Chunk] = []
    skipped = set(without)
    for section in sections(document):
        is_open = False
        for block in section.blocks:
            if block.kind is Kind.CONTENTS or block.span in skipped:
                is_open = False
                continue
            for unit in _units(document, block, size):
                last = chunks[-1] if is_open else None
                if last and unit.end - last.span.start <= size:
                    chunks[-1] = Chunk(Span(last.span.start, unit.end), last.headings)
                else:
                    chunks.append(Chunk(unit, section.headings))
                # In a file of code, each function is a passage.
                is_open = block.kind is not Kind.CODE or bool(section.headings)
    return chunks


def sentences_and_rows(
    document: Document, without: Container[Span] = ()
) -> Iterator[tuple[Span, Block, Section]]:
    """Yield each sentence, heading and table row, except those in tables of contents."""
    for section in sections(document):
        for block in section.blocks:
            if block.kind is not Kind.CONTENTS and block.span not in without:
                spans = [block.span] if block.cells else split_sentences(document.text, block.span)
                yield from ((span, block, section) for span in spans if span.start < span.end)


def searchable(chunk: Chunk, document: Document) -> str:
    return "\n".join([*chunk.headings[-2:], document[chunk.span]])


def _units(document: Document, block: Block, size: int) -> Iterator[Span]:
    if block.span.start == block.span.end:
        return
    if block.kind in (*ROWS, Kind.CODE) or block.span.end - block.span.start <= size:
        yield block.span
    else:
        yield from split_sentences(document.text, block.span)
