"""Weigh what a contract says of a field against what its labels and the reader offer."""

from dataclasses import replace

from factmine_extract.local.model_store import LocalModels
from factmine_extract.matching.agreements.agreement_parts import AgreementParts
from factmine_extract.matching.agreements.finder import AgreementFinder
from factmine_extract.matching.at_front import from_front
from factmine_extract.matching.in_prose import ProseFinder
from factmine_extract.matching.selection import Lookup
from factmine_extract.proposal import LOOSE, Basis, ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.values.field import Type
from factmine_extract.values.fragments import Fragments
from factmine_extract.values.typed_reading import ValueReader

_LONG_AGREEMENT = 40_000
"""In characters, which make about twelve pages."""


class AgreementSearch:
    def __init__(self, fragments: Fragments, values: ValueReader, prose: ProseFinder) -> None:
        self._fragments, self._prose = fragments, prose
        self._parts = AgreementParts(fragments)
        self._finder = AgreementFinder(self._parts, values)

    @property
    def is_long(self) -> bool:
        parts = self._parts
        return parts.is_agreement and self._prose.is_prose and parts.body.end > _LONG_AGREEMENT

    def settle(self, query: Query, found: Lookup, models: LocalModels) -> Lookup | None:
        """`found` is what the labels gave. None leaves the field to the steps for any document."""
        parts = self._parts
        if not parts.is_agreement:
            return None
        answer = self._finder.answer(query)
        found.passages = answer.passages or found.passages
        is_long = self.is_long
        if not (answer.proposals or answer.is_final or is_long):
            return None
        labelled = [
            p for p in found.proposals if p.basis not in LOOSE and not parts.is_in_model(p.value)
        ]
        if answer.proposals:
            kept = self._kept_beside(answer.proposals, labelled, query)
            return Lookup([*kept, *answer.proposals])
        if not is_long:
            return replace(found, proposals=labelled)
        if answer.is_final:
            return Lookup(passages=found.passages)
        # Among so many words, only a label with its value beside it is more than chance.
        proposals = (
            [p for p in labelled if p.basis is Basis.LABEL]
            or [p for p in self._prose.after_name(query) if p.value.end <= parts.body.end]
            or from_front(query, self._fragments)
            or self._by_reader(query, found, models)
        )
        return Lookup(proposals, passages=found.passages)

    def _kept_beside(
        self, answers: list[ValueProposal], labelled: list[ValueProposal], query: Query
    ) -> list[ValueProposal]:
        """A label's other figure is a conflict. Its other words are an address or a signature."""
        parts = self._parts
        said = {parts.document[answer.value].casefold() for answer in answers}
        return [
            proposal
            for proposal in labelled
            if parts.document[proposal.value].casefold() in said
            or (query.is_typed and not self.is_long and proposal.value.end <= parts.body.end)
        ]

    def _by_reader(self, query: Query, found: Lookup, models: LocalModels) -> list[ValueProposal]:
        # A long contract's many amounts look alike to the reader.
        if query.field.type is Type.MONEY or not (found.passages or query.asked):
            return []
        read = self._prose.by_reader(query, found.passages, models, strict=not query.asked)
        return [p for p in read if p.basis is Basis.READER and p.value.end <= self._parts.body.end]
