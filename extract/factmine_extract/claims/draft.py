"""The claims of a draft, each with what stands over it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from factmine_extract.claims.cell_sentences import TableWords, table_words
from factmine_extract.statements.labels import Style
from factmine_extract.statements.segmenting import Reading, read_statements
from factmine_extract.statements.statement import Statement
from factmine_extract.statements.statement_text import Wording, one_line
from factmine_extract.text.sentences import split_sentences
from factmine_extract.text.tokens import words
from factmine_ingest.document import Block, Document, Kind, Span
from factmine_ingest.markers import LIST_NUMBER


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    """Its words, as the draft has them."""
    wording: Wording
    sentence: str
    """Its words with the lead-in that it completes, or with the names of its columns."""
    introduction: str = ""
    """The lead-in of its list, if it is a whole sentence without it."""
    label: str = ""
    item: str | None = None
    """What stands over it, if the draft has the same words in another place too."""

    @classmethod
    def of(cls, text: str) -> "Claim":
        return cls(text, Wording(text), text)


def placed_claims(draft: Document) -> list[tuple[Claim, Span]]:
    """Return the sentences and table rows, each with its place. That of a row is its last cell.

    Headings, code, questions and lead-ins claim nothing."""
    reading = read_statements(draft)
    tables = table_words(reading)
    found = [
        (claim, span)
        for block in draft.blocks
        for claim, span in _of_block(block, reading, tables.get(block.span))
        if len(words(claim.text)) > 1 and not claim.text.endswith(("?", ":"))
    ]
    places = Counter(claim.text for claim in {claim for claim, _ in found})
    return [
        (replace(claim, item=_context(claim)) if places[claim.text] > 1 else claim, span)
        for claim, span in found
    ]


def _context(claim: Claim) -> str | None:
    wording = claim.wording
    cells = (f"{name}: {text}" for name, text in wording.cells)
    return " › ".join(filter(None, (*wording.subject, wording.lead_in, *cells))) or None


def _of_block(
    block: Block, reading: Reading, table: TableWords | None
) -> Iterator[tuple[Claim, Span]]:
    document = reading.document
    if block.kind is Kind.ROW and (filled := [c for c in block.cells if c.end > c.start]):
        yield _of_row(block, reading, table), filled[-1]
    elif block.kind in (Kind.PARAGRAPH, Kind.ITEM, Kind.NOTE):
        number = LIST_NUMBER.match(document.text, block.span.start)
        body = Span(number.end() + 1 if number else block.span.start, block.span.end)
        for sentence in split_sentences(document.text, body):
            written = document[sentence]
            start = sentence.end - len(written.lstrip())
            span = Span(start, start + len(written.strip()))
            yield _of_sentence(span, reading), span


def _of_row(block: Block, reading: Reading, table: TableWords | None) -> Claim:
    text, statements = one_line(reading.document[block.span]), reading.touching(block.span)
    if not table or not statements or not statements[0].row:
        subject = reading.subject(statements[0].section) if statements else ()
        return Claim(text, Wording(text, subject=subject), text)
    row = replace(statements[0], span=block.span, lead_ins=(), column="")
    label = next(filter(None, map(_id_of, statements)), "")
    return Claim(text, replace(reading.in_context(row), text=""), table.of_row(row), label=label)


def _of_sentence(span: Span, reading: Reading) -> Claim:
    text = one_line(reading.document[span])
    if not (statements := reading.touching(span)):
        return Claim.of(text)
    statement = statements[0]
    sentence = replace(statement, span=Span(max(span.start, statement.span.start), span.end))
    if span.start > statement.span.start:
        sentence = replace(sentence, lead_ins=())
    wording = reading.in_context(sentence)
    if sentence.lead_ins:
        return Claim(text, wording, wording.sentence, label=_id_of(sentence))
    return Claim(text, wording, wording.text, wording.lead_in, _id_of(sentence))


def _id_of(statement: Statement) -> str:
    """Return the statement's tag, if any. A draft's list and clause numbers are not ids."""
    label = statement.label
    return label.text if label and label.style is Style.TAG else ""
