"""Look for the fields of one table in one document: by their labels, and then in its prose."""

from bisect import bisect_right
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

from factmine_extract.local.model_store import LocalModels, ModelUnavailableError
from factmine_extract.matching.agreements.search import AgreementSearch
from factmine_extract.matching.at_front import from_front
from factmine_extract.matching.by_label import LabelSearch
from factmine_extract.matching.choosing_documents import subject_words
from factmine_extract.matching.in_prose import ProseFinder
from factmine_extract.matching.long_tables import LongTables
from factmine_extract.matching.selection import Lookup
from factmine_extract.proposal import LOOSE, Basis, ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.text.languages import language_of
from factmine_extract.values.label_words import name_of
from factmine_extract.values.sheet import ValueSheet
from factmine_extract.values.typed_reading import ValueReader
from factmine_ingest.document import Document, Span


@dataclass(frozen=True, slots=True)
class Search:
    found: Lookup
    skipped: str | None = None
    """Why a step that might have found it was not taken."""


class FieldEngine:
    def __init__(
        self,
        document: Document,
        queries: Sequence[Query],
        models: LocalModels,
        values: ValueReader | None = None,
    ) -> None:
        self._document, self._queries, self._models = document, queries, models
        self.values = values or ValueReader(document.text, language_of(document.text))
        self.sheet = ValueSheet(document)
        self.labels = LabelSearch(self.sheet, self.values, queries)

    @cached_property
    def _prose(self) -> ProseFinder:
        return ProseFinder(self.sheet.fragments, self.values.language, self.values)

    @cached_property
    def _agreement(self) -> AgreementSearch:
        return AgreementSearch(self.sheet.fragments, self.values, self._prose)

    def search(self, *, labels_only: bool = False, by_item: bool = False) -> list[Search]:
        if by_item:
            tables = LongTables(self._document, self.values, self.sheet.set_aside)
            if lookups := tables.search(self._in_other_rows):
                return [Search(lookups[query]) for query in self._queries]
        # In prose, a label in other words is more often chance than the field's.
        models = None if labels_only or self._agreement.is_long else self._models
        lookups, skipped = self.labels.look_up(models, by_item=by_item)
        # Where several fields have a label, a missing label means a missing value.
        filled = sum(bool(lookup.proposals) for lookup in lookups.values())
        is_form = filled > 2 or 2 * filled >= max(len(lookups), 3)
        searches = []
        for query in self._queries:
            found, why = lookups[query], skipped
            try:
                if query.names and not (labels_only or by_item):
                    found = self._with_prose(query, found, is_form)
            except ModelUnavailableError as error:
                why = str(error)
            found.proposals = self._about_subject(query, found.proposals)
            searches.append(Search(found, None if found else why))
        return searches

    def _in_other_rows(self, passed_over: Set[Span]) -> dict[Query, Lookup]:
        labels = LabelSearch(ValueSheet(self._document, passed_over), self.values, self._queries)
        return labels.look_up(None, by_item=True)[0]

    def _with_prose(self, query: Query, found: Lookup, is_form: bool) -> Lookup:
        is_charted = self.sheet.is_charted
        if found.is_tabled:
            # With no condition or column, a sentence may state the same thing otherwise.
            if found.proposals and not any(
                p.condition or is_charted(p.value) for p in found.proposals
            ):
                found.proposals += self._prose.after_name(query)
            return found
        found = self._beyond_labels(query, found, is_form)
        if query.field.type.is_numeric:
            found.proposals = [
                proposal for proposal in found.proposals if not is_charted(proposal.value)
            ]
        return found

    def _beyond_labels(self, query: Query, found: Lookup, is_form: bool) -> Lookup:
        is_prose = self._prose.is_prose
        if (settled := self._agreement.settle(query, found, self._models)) is not None:
            return settled
        if found.undecided or (found.blanks and not found.proposals and not is_prose):
            return found
        stated = list(self._prose.after_name(query))
        if all(proposal.basis in LOOSE for proposal in found.proposals):
            front = from_front(query, self.sheet.fragments)
            is_loose = not found.proposals or found.proposals[0].basis is not Basis.OTHER_LABEL
            found.proposals = stated or (front if is_loose else []) or found.proposals
        else:
            found.proposals += stated
        if not found.proposals and (query.is_typed or found.passages or not is_form):
            strict = is_form or not is_prose
            found.proposals = self._prose.by_reader(
                query, found.passages, self._models, strict=strict and not query.asked
            )
        return found

    def _about_subject(self, query: Query, proposals: list[ValueProposal]) -> list[ValueProposal]:
        """Keep the proposals whose headers, or else whose page, say most of the subject."""
        subject = set(subject_words(query))
        if not subject or len(proposals) < 2:
            return proposals

        def closeness(proposal: ValueProposal) -> tuple[int, ...]:
            labels = " ".join(self._document[span] for span in proposal.labels or [proposal.holder])
            texts = labels, self._surroundings(proposal.holder)
            return tuple(len(subject.intersection(name_of(text).senses)) for text in texts)

        scores = list(map(closeness, proposals))
        best = max(scores)
        kept = [p for p, score in zip(proposals, scores, strict=True) if score == best]
        if any(score[0] == best[0] and score != best for score in scores):
            return [replace(p, basis=Basis.CLOSEST) if p.basis is Basis.LABEL else p for p in kept]
        return kept

    def _surroundings(self, span: Span) -> str:
        every = self.sheet.fragments.all
        fragment = every[bisect_right(every, span.start, key=lambda f: f.span.end)]
        if fragment.box:
            return " ".join(f.text for f in self.sheet.fragments.on_page(fragment.place.number))
        return " ".join(fragment.section.headings)
