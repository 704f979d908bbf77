"""A document on its way through the pipeline, and narrowing it to a topic."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from factmine.errors import UsageError
from factmine_extract.chunks import Chunk, split_chunks
from factmine_extract.languages import Language
from factmine_extract.proposal import Proposal
from factmine_extract.search import EmptyQueryError, Index
from factmine_extract.segmentation import Reading, read_statements
from factmine_facts.coverage import Entry, units_of
from factmine_facts.evidence import Converted
from factmine_ingest.discovery import Source
from factmine_ingest.document import Document


@dataclass(slots=True)
class Candidate:
    source: Source
    converted: Converted
    entry: Entry
    reading: Reading
    proposals: list[Proposal]
    kept: list[Chunk] | None = None
    """What narrowing left; None for the whole document."""

    @classmethod
    def read(
        cls,
        source: Source,
        converted: Converted,
        entry: Entry,
        rules: Callable[[Reading], Iterable[Proposal]],
    ) -> "Candidate":
        reading = read_statements(converted.document)
        return cls(source, converted, entry, reading, list(rules(reading)))

    def chunks(self) -> list[Chunk]:
        return split_chunks(self.converted.document) if self.kept is None else self.kept


def searchable(chunk: Chunk, document: Document) -> str:
    return "\n".join([*chunk.headings[-2:], document[chunk.span]])


def build_index(query: str, passages: list[tuple[str, Language]]) -> Index:
    try:
        return Index(query, passages)
    except EmptyQueryError as error:
        raise UsageError(str(error)) from error


def narrow(candidates: list[Candidate], topic: str) -> None:
    """Keep the chunks about the topic, best first, and of the rules' proposals those that are."""
    chunks = [(candidate, chunk) for candidate in candidates for chunk in candidate.chunks()]
    passages = [
        (searchable(chunk, c.converted.document), c.reading.language) for c, chunk in chunks
    ]
    index = build_index(topic, passages)
    kept: dict[int, list[Chunk]] = {id(candidate): [] for candidate in candidates}
    for position, _ in index.ranked():
        if index.is_about(*passages[position]):
            candidate, chunk = chunks[position]
            kept[id(candidate)].append(chunk)
    for candidate in candidates:
        reading = candidate.reading
        candidate.kept = kept[id(candidate)]
        candidate.proposals = [
            proposal
            for proposal in candidate.proposals
            if index.is_about(_in_context(proposal, reading), reading.language)
        ]
        spans = [c.span for c in candidate.kept] + [p.seen[0] for p in candidate.proposals]
        candidate.entry.keep_only(units_of(reading.document, spans))


def _in_context(proposal: Proposal, reading: Reading) -> str:
    """With its id and its own heading; a document's title would make all of it match."""
    statement = reading.touching(proposal.seen[0])[0]
    label = statement.label.text if statement.label else ""
    headings = statement.section.headings
    return "\n".join([*(headings[1:][-2:] or headings), label, proposal.claim])
