"""Fill one document's cells: the embedded engine, then a language model, through one gate."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from factmine.jobs.absence import MOST_CITED, absent, cite_closest
from factmine.jobs.table.clues import Clues, ItemNames
from factmine.runtime.examination import Examination
from factmine_extract.matching.field_search import FieldEngine, Search
from factmine_extract.matching.glossary import glossary
from factmine_extract.matching.mentions import Mentions
from factmine_extract.proposal import Basis, ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.values.products import codes_in
from factmine_facts.coverage import PLANTED, Coverage
from factmine_facts.gate.confidence import Rating
from factmine_facts.gate.value_gate import CellProposal
from factmine_facts.merge import noted
from factmine_facts.outcomes import Fact, Findings, Placeholder, Reason
from factmine_facts.settling import settle
from factmine_ingest.document import Span

_Rows = dict[str | None, list[tuple[int, ValueProposal]]]


@dataclass(frozen=True, slots=True)
class Cells:
    queries: tuple[Query, ...]
    by_item: bool = False
    labels_only: bool = False
    use_model: bool = True
    doubts: tuple[Rating, ...] = ()
    """Doubts about the answer that these cells are part of."""

    def examine(self, file: Examination) -> Findings:
        return CellFiller(self, file).findings()


class CellFiller:
    def __init__(self, job: Cells, file: Examination) -> None:
        self._job, self._file = job, file
        self._engine = FieldEngine(file.document, job.queries, file.models, file.gate.values)
        self._gate = file.gate
        self._objections: dict[Query, list[str]] = {}
        self._clashes: set[Query] = set()
        self.skipped: dict[Query, str] = {}
        """For a cell that stayed empty, why a step that might have filled it was not taken."""
        self._mentions = Mentions(file.document, self._engine.sheet.planted)
        self._clues: dict[Query, Clues] = {}
        self._items = ItemNames(())
        self._taken: list[Span] = []
        file.entry.leave_out(PLANTED, len(self._engine.sheet.planted))

    def findings(self) -> Findings:
        return Findings.of(list(self.outcomes()))

    def outcomes(self) -> Iterator[Fact | Placeholder]:
        """Yield the cells row by row."""
        job = self._job
        found = self._engine.search(labels_only=job.labels_only, by_item=job.by_item)
        searches = dict(zip(job.queries, found, strict=True))
        self._file.is_provisional = any(search.skipped for search in found)
        if self._file.asker and job.use_model:
            self._ask_model(searches)
        rows = self._by_item(searches)
        if not job.by_item:
            self._taken = [proposal.value for row in rows.values() for _, proposal in row]
        self._items = ItemNames(filter(None, rows))
        is_empty = True
        for item, proposals in rows.items():
            facts: list[list[Fact]] = [[] for _ in job.queries]
            for column, proposal in proposals:
                cell = CellProposal(job.queries[column].field, proposal, item)
                if isinstance(fact := self._gate.admit(cell, job.doubts), Fact):
                    facts[column].append(fact)
            if any(facts):
                is_empty = False
                yield from self._row(facts, searches, item)
        if is_empty:
            yield from self._row([[] for _ in job.queries], searches, None)

    def _by_item(self, searches: dict[Query, Search]) -> _Rows:
        """Sort the proposals into rows, in the document's order, each with its column."""
        found = (searches[query].found.proposals for query in self._job.queries)
        proposals = [(column, p) for column, in_column in enumerate(found) for p in in_column]
        rows: _Rows = defaultdict(list)
        for pair in sorted(proposals, key=lambda pair: pair[1].value):
            item = None
            if self._job.by_item:
                item = pair[1].item or self._gate.outline.title_at(pair[1].holder)
            rows[item].append(pair)
        return _spread_over_models(rows)

    def _row(
        self, facts: list[list[Fact]], searches: dict[Query, Search], item: str | None
    ) -> Iterator[Fact | Placeholder]:
        for query, cell in zip(self._job.queries, facts, strict=True):
            question = query.question[:-1] + f" of {item}?" if item else query.question
            if objections := self._objections.get(query):
                details = {"model_refused": "; ".join(objections)}
                cell[:1] = (noted(fact, details={**details}) for fact in cell[:1])
            if len(cell) == 1:
                yield cell[0]
            elif cell:
                is_clash = query in self._clashes
                yield from settle(cell, question, many=query.field.many, is_clash=is_clash)
            else:
                yield self._absent(query, searches[query], question, item)

    def _absent(self, query: Query, search: Search, question: str, item: str | None) -> Placeholder:
        file, lookup = self._file, search.found
        clues = self._clues_for(query, search)
        undecided, misfits = clues.undecided(item), clues.misfits(item)[:MOST_CITED]
        blanks = [] if item else lookup.blanks[:MOST_CITED]
        labels = [
            self._gate.converted.cite(span, self._gate.outline.title_at(span), "label")
            for span in undecided or misfits or blanks
        ]
        closest = clues.closest(item, MOST_CITED) if not labels else []
        if not (lookup.is_declined or undecided):
            file.want_pictures(is_absent=not closest and not misfits)
        if search.skipped and not file.asker and not blanks:
            self.skipped[query] = f"no label has its name, and {search.skipped}"
        placeholder = absent(
            question,
            self._coverage,
            evidence=labels or cite_closest(file, closest),
            skipped=self.skipped.get(query),
            source=file.source,
            field=query.field.name,
            item=item,
            is_declined=lookup.is_declined and not item,
        )
        if placeholder.reason is Reason.NOT_STATED and not labels and self._is_foreign(query):
            why = "the document's labels are in another language than the field's name"
            return placeholder.model_copy(update={"reason": Reason.NOT_FOUND, "why": why})
        if undecided:
            return placeholder.model_copy(update={"reason": Reason.TO_BE_DECIDED, "why": None})
        if refusal := self._why_refused(query, item, misfits):
            return placeholder.model_copy(update={"reason": Reason.UNSUPPORTED, "why": refusal})
        return placeholder

    def _clues_for(self, query: Query, search: Search) -> Clues:
        if query not in self._clues:
            self._clues[query] = Clues(
                search.found,
                lambda: self._mentions.of_field(query, self._engine.values, self._taken),
                self._gate.outline,
                self._items,
            )
        return self._clues[query]

    def _why_refused(self, query: Query, item: str | None, misfits: list[Span]) -> str | None:
        """Return why the document's value or the model's answer was refused, if one was."""
        if misfits:
            field = query.field
            why = f"“{self._file.document[misfits[0]]}” cannot be read as its {field.type}"
            return f"{why} in {field.unit}" if field.unit else why
        if (objections := self._objections.get(query)) and self._coverage.complete and not item:
            return "the model's answer was refused: " + "; ".join(objections)
        return None

    def _is_foreign(self, query: Query) -> bool:
        """Return whether the labels are in another language, and no model has read them.

        The lack of a shared word then proves no absence.
        """
        senses = [sense for name in query.names for sense in name.senses]
        is_asked = self._file.asker and self._job.use_model
        return not is_asked and self._engine.labels.is_foreign and not glossary().is_foreign(senses)

    @cached_property
    def _coverage(self) -> Coverage:
        """The file's coverage. Use it only once the model has been asked."""
        return self._file.entry.close().coverage

    def _ask_model(self, searches: dict[Query, Search]) -> None:
        from factmine.jobs.table.cells_by_model import ModelFiller

        by_item = self._job.by_item
        unsettled = {
            query: found.proposals
            for query, search in searches.items()
            if not (found := search.found).undecided
            if by_item or {proposal.basis for proposal in found.proposals} != {Basis.LABEL}
        }
        filler = ModelFiller(self._file, self._engine, by_item=by_item)
        for query, cell in filler.fill(unsettled).items() if unsettled else ():
            searches[query].found.proposals = cell.proposals
            self._objections[query] = cell.objections
            self._clashes |= {query} if cell.is_clash else set()


def _spread_over_models(rows: _Rows) -> _Rows:
    """What a family's sheet prints once, under no model's name, fills each model's row."""
    if not (models := _family_models(rows)):
        return rows
    shared = [pair for item, pairs in rows.items() if _is_for_all(item, models) for pair in pairs]
    places = Counter(column for column, _ in {(c, p.holder) for c, p in shared})
    once = [(c, replace(p, basis=_at_most_part(p))) for c, p in shared if places[c] == 1]
    spread: _Rows = {}
    for item, row in rows.items():
        if item in models:
            filled = {column for column, _ in row}
            spread[item] = row + [pair for pair in once if pair[0] not in filled]
        elif kept := [pair for pair in row if pair not in shared or places[pair[0]] > 1]:
            spread[item] = kept
    return spread


def _family_models(rows: _Rows) -> list[str]:
    """Return the items that the values name, if there are several and each has a product code."""
    models = [item for item, row in rows.items() if item and any(p.item for _, p in row)]
    return models if len(models) > 1 and all(codes_in(model) for model in models) else []


def _is_for_all(item: str | None, models: list[str]) -> bool:
    """Return whether the item names no model, or only how their names begin, as a family does."""
    codes = codes_in(item or "")
    return item not in models and all(model.startswith(code) for code in codes for model in models)


def _at_most_part(proposal: ValueProposal) -> Basis:
    return Basis.PART if proposal.basis is Basis.LABEL else proposal.basis
