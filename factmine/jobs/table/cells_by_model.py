"""Have a language model fill the cells that no label settles, and weigh it against the rules."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, zip_longest

from factmine.runtime.examination import Examination
from factmine.runtime.second_looks import Confirmation, Pick, confirm
from factmine_extract.llm.filling import Filled, filling
from factmine_extract.llm.prompts import WHOLE_CHARACTERS, split_batches
from factmine_extract.llm.showing import Shown
from factmine_extract.matching.field_search import FieldEngine
from factmine_extract.proposal import Basis, ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.statements.chunks import Chunk, searchable, split_chunks
from factmine_extract.text.ranking import Index
from factmine_facts.gate.value_gate import CellProposal
from factmine_facts.judge.pointers import PointerCheck
from factmine_facts.outcomes import Confidence, Fact
from factmine_facts.settling import by_value, spelled

_WIDENING = 4


@dataclass(slots=True)
class WeighedCell:
    by_rules: list[ValueProposal]
    by_model: list[ValueProposal] = field(default_factory=list)
    objections: list[str] = field(default_factory=list)
    """Why the model's answers were refused."""
    is_clash: bool = False

    @property
    def proposals(self) -> list[ValueProposal]:
        return [*self.by_rules, *self.by_model]


class ModelFiller:
    def __init__(self, file: Examination, engine: FieldEngine, *, by_item: bool) -> None:
        self._file, self._engine, self._by_item = file, engine, by_item
        self._check = PointerCheck(file.gate.outline, engine.sheet, engine.labels.figures)
        self._doubted: defaultdict[Query, set[ValueProposal]] = defaultdict(set)
        self._partial: set[ValueProposal] = set()

    def fill(self, by_rules: Mapping[Query, list[ValueProposal]]) -> dict[Query, WeighedCell]:
        cells = {query: WeighedCell(list(proposals)) for query, proposals in by_rules.items()}
        self._ask(cells)
        for query, cell in cells.items():
            self._merge_agreed(query, cell)
        to_confirm = [
            (query, proposal)
            for query, cell in cells.items()
            for proposal in cell.proposals
            if proposal in self._doubted[query]
            or (proposal in cell.by_model and proposal not in self._partial)
        ]
        looks = confirm(self._file, [self._pick(*pair) for pair in to_confirm])
        for query, cell in cells.items():
            pairs = zip(to_confirm, looks, strict=True)
            self._weigh(query, cell, {p: look for (asked, p), look in pairs if asked is query})
        return cells

    def _ask(self, cells: dict[Query, WeighedCell]) -> None:
        """Show a short document whole, and of a long one the best passages, then ever more."""
        file = self._file
        assert file.asker is not None
        batches = split_batches(self._ranked_chunks(cells), WHOLE_CHARACTERS)
        unanswered, width = {query.field.name: query for query in cells}, 1
        while batches and unanswered:
            asked, gaps = dict(unanswered), len(file.entry.close().gaps)
            task = filling(list(asked.values()), by_item=self._by_item)
            asked_cells = {query: cells[query] for query in asked.values()}
            for reply, shown in file.asker.read(
                task,
                file.document,
                batches[:width],
                file.entry,
                partial(self._candidates, asked_cells),
            ):
                batch = next(b for b in batches if shown.seen[0] in (chunk.span for chunk in b))
                for answer in reply.answers:
                    if query := asked.get(answer.field):
                        refused = self._take(query, cells[query], answer, shown)
                        if refused:
                            refused = self._asked_again(query, cells[query], batch, refused)
                        cells[query].objections += refused
                        is_single = not (self._by_item or query.field.many)
                        if is_single and answer.status == "stated" and cells[query].by_model:
                            unanswered.pop(answer.field, None)
            if len(file.entry.close().gaps) > gaps:
                return  # What the call that failed would have said decides what to ask next.
            batches, width = batches[width:], _WIDENING * width

    def _asked_again(
        self, query: Query, cell: WeighedCell, batch: list[Chunk], refused: list[str]
    ) -> list[str]:
        """Ask once more, giving the refusals. They stand unless the reply has a new value."""
        file, before = self._file, len(cell.by_model)
        assert file.asker is not None
        task = filling([query], by_item=self._by_item)
        again = [
            objection
            for reply, shown in file.asker.read(
                task, file.document, [batch], file.entry, lambda shown: {"refused": refused}
            )
            for answer in reply.answers
            if answer.field == query.field.name
            for objection in self._take(query, cell, answer, shown)
        ]
        return again if len(cell.by_model) > before else list(dict.fromkeys([*refused, *again]))

    def _ranked_chunks(self, cells: dict[Query, WeighedCell]) -> list[Chunk]:
        """Put the opening and the rules' candidates first, then each field's best in turn."""
        document = self._file.document
        chunks = split_chunks(document, without=self._engine.sheet.planted)
        texts = [searchable(chunk, document) for chunk in chunks]
        guessed = [proposal.holder for cell in cells.values() for proposal in cell.by_rules]
        first = [n for n, c in enumerate(chunks) if n < 2 or any(map(c.span.overlaps, guessed))]
        rankings = (
            Index(" ".join((q.for_reader, *q.field.aliases)), texts, self._file.reading.language)
            for q in cells
        )
        in_turn = chain.from_iterable(zip_longest(*(index.ranked() for index in rankings)))
        order = [*first, *(found[0] for found in in_turn if found), *range(len(chunks))]
        return [chunks[n] for n in dict.fromkeys(order)]

    def _candidates(self, cells: dict[Query, WeighedCell], shown: Shown) -> dict[str, object]:
        guesses = [
            {"field": query.field.name, "at": name, "value": self._file.document[proposal.value]}
            for query, cell in cells.items()
            for proposal in cell.by_rules
            if (name := shown.id_of(proposal.value))
        ]
        return {"candidates": guesses}

    def _take(self, query: Query, cell: WeighedCell, answer: Filled, shown: Shown) -> list[str]:
        """Add the answer's values to the cell, and return why any of them was refused."""
        refused = []
        # To pick one of a cell's figures is to doubt the others.
        named = {*answer.wrong, *(pointer.at for pointer in answer.values)}
        self._doubted[query] |= {p for p in cell.by_rules if shown.id_of(p.value) in named}
        for pointer in answer.values if answer.status != "absent" else ():
            found = self._check.follow(query, pointer, shown.places)
            if isinstance(found, str):
                refused.append(found if pointer.value in found else f"“{pointer.value}”: {found}")
                continue
            if pointer.item and pointer.item in self._file.document.text:
                found = replace(found, item=pointer.item)
            outcome = self._file.gate.admit(CellProposal(query.field, found))
            if isinstance(outcome, Fact):
                cell.by_model += [found] if found not in cell.by_model else []
                self._partial |= {found} if answer.status == "partly" else set()
            else:
                refused.append(f"“{pointer.value}”: {outcome.why}")
        return refused

    def _facts(self, query: Query, proposals: list[ValueProposal]) -> Iterator[Fact]:
        outcomes = (self._file.gate.admit(CellProposal(query.field, p)) for p in proposals)
        return (outcome for outcome in outcomes if isinstance(outcome, Fact))

    def _merge_agreed(self, query: Query, cell: WeighedCell) -> None:
        """Where both give one value, the rules' reading stands, and needs no second call."""
        for n, guess in enumerate(cell.by_rules):
            same = [
                pick
                for pick in cell.by_model
                if (not self._by_item or pick.value.overlaps(guess.value))
                and len(facts := list(self._facts(query, [guess, pick]))) == 2
                and len(by_value(facts)) == 1
            ]
            if not same:
                continue
            self._doubted[query].discard(guess)
            is_weak = next(self._facts(query, [guess])).confidence is Confidence.UNCERTAIN
            if is_weak and not self._partial.issuperset(same):
                cell.by_rules[n] = replace(guess, basis=Basis.MODEL)
            cell.by_model = [pick for pick in cell.by_model if pick not in same]

    def _pick(self, query: Query, proposal: ValueProposal) -> Pick:
        value = next(map(spelled, self._facts(query, [proposal])), "")
        item = proposal.item if self._by_item else None
        whose = " ".join(filter(None, (query.subject, query.field.at, item)))
        asked = f"{query.for_reader} ({whose})" if whose else query.for_reader
        statement = f"For the field “{query.field.spoken}”, the answer to “{asked}” is: {value}"
        evidence = (proposal.value, *proposal.labels, proposal.unit, proposal.scale)
        return Pick(statement, tuple(dict.fromkeys(filter(None, evidence))))

    def _weigh(
        self, query: Query, cell: WeighedCell, looks: Mapping[ValueProposal, Confirmation]
    ) -> None:
        """A rule's value falls only if two calls speak against it."""
        refused = {p: look.objection for p, look in looks.items() if look.objection is not None}
        cell.objections += (
            f"“{self._file.document[p.value]}” failed a second look: {why}"
            for p, why in refused.items()
        )
        cell.by_rules = [p for p in cell.by_rules if p not in refused]
        picks = [
            replace(p, basis=looks.get(p, Confirmation()).basis)
            for p in cell.by_model
            if p not in refused
        ]
        is_one = bool(cell.by_rules) and not (self._by_item or query.field.many)
        # A pick that nothing confirms does not unsettle what the rules found.
        cell.by_model = [p for p in picks if p.basis is Basis.MODEL or not is_one]
        labels = {self._label(p) for p in cell.by_rules}
        cell.is_clash = is_one and any(self._label(p) not in labels for p in cell.by_model)

    def _label(self, proposal: ValueProposal) -> str:
        """Return the text of the label, under which two values may hold for two conditions."""
        return self._file.document[next(iter(proposal.labels), proposal.holder)]
