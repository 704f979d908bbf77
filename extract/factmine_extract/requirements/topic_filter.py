"""Narrow a document's chunks and proposals to a topic."""

from factmine_extract.proposal import StatementProposal
from factmine_extract.statements.chunks import Chunk, searchable
from factmine_extract.statements.segmenting import Reading
from factmine_extract.text.ranking import Index


def narrow(
    topic: str, reading: Reading, chunks: list[Chunk], proposals: list[StatementProposal]
) -> tuple[list[Chunk], list[StatementProposal]]:
    """Return the chunks, best first, and the proposals that are about the topic."""
    texts = [searchable(chunk, reading.document) for chunk in chunks]
    index = Index(topic, texts, reading.language)
    return (
        [chunks[position] for position, _ in index.ranked() if index.is_about(texts[position])],
        [proposal for proposal in proposals if index.is_about(_in_context(proposal, reading))],
    )


def _in_context(proposal: StatementProposal, reading: Reading) -> str:
    """Join its words, id and nearest headings. The document's title would make all of it match."""
    statement = proposal.statement
    label = statement.label.text if statement.label else ""
    return "\n".join(
        [*statement.section.nearest_headings, label, statement.wording(reading.document)]
    )
