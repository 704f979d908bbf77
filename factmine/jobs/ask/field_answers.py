"""Answer one question as a field, in the documents that it names."""

from collections.abc import Sequence
from dataclasses import dataclass

from factmine.jobs.absence import ABSENCES, absent
from factmine.jobs.table.cell_filler import CellFiller, Cells
from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_each
from factmine.runtime.run import Run
from factmine_extract.matching.choosing_documents import (
    Profile,
    choose,
    profile,
)
from factmine_extract.matching.question_types import as_measured
from factmine_extract.query.asked import Query
from factmine_extract.query.from_question import with_subject
from factmine_extract.values.products import codes_in, is_spelled_in
from factmine_facts.coverage import Coverage
from factmine_facts.gate.confidence import Rating
from factmine_facts.outcomes import Confidence, Fact, Findings, Placeholder, Reason
from factmine_facts.settling import by_value, conflict, do_sources_agree
from factmine_ingest.discovery import Source

_MOST_READ_CLOSELY = 8
"""Beyond this many, the chosen documents are searched by label alone."""


@dataclass(frozen=True, slots=True)
class FieldAnswer:
    found: Findings
    """It is empty if the answer is absent. The reason is known only once logs are searched too."""
    lead: Placeholder | None = None
    """One document's placeholder, which cites a blank label or the closest passages."""
    remark: str | None = None
    """A note on what was not tried."""

    @property
    def is_settled(self) -> bool:
        """Whether a label settles the question, so that a model has nothing to add."""
        placeholders = (*self.found.placeholders, *filter(None, [self.lead]))
        return any(item.role != "context" for p in placeholders for item in p.evidence)

    def or_absent(self, question: str, coverage: Coverage) -> Findings:
        if self.found.facts or self.found.placeholders:
            return self.found
        if (lead := self.lead) is None:
            return Findings.of([absent(question, coverage, skipped=self.remark)])
        placeholder = absent(
            question,
            coverage,
            evidence=lead.evidence,
            skipped=self.remark,
            source=lead.source,
            field=lead.field,
        )
        return Findings.of([placeholder])


def answer_by_fields(
    run: Run, query: Query, sources: list[Source], *, use_model: bool
) -> FieldAnswer:
    if not sources:
        return FieldAnswer(Findings())
    profiles = _profiles(run, query, sources)
    if leading := max(skimmed.leading for skimmed in profiles):
        words = query.field.name.split()
        query = with_subject(query, " ".join(words[:leading]), " ".join(words[leading:]))
        profiles = _profiles(run, query, sources)
    jobs = {
        sources[position]: FillCell(
            query,
            labels_only=rank >= _MOST_READ_CLOSELY and not run.asker,
            use_model=use_model,
            strangers=profiles[position].strangers,
        )
        for rank, position in enumerate(choose(query, profiles))
    }
    filled = list(examine_each(run, jobs))
    found = [findings for findings, _ in filled]
    if (answer := _answer(query, found)) is not None:
        return FieldAnswer(answer)
    if not found:
        return FieldAnswer(Findings(), remark="no document holds what the question names")
    absences = [placeholder for part in found for placeholder in part.placeholders]
    absences.sort(key=lambda p: ABSENCES.index(p.reason))
    lead = next((p for p in absences if p.evidence), None)
    if any(job.labels_only for job in jobs.values()):
        remark = f"beyond the best {_MOST_READ_CLOSELY} documents, only labels were searched"
        return FieldAnswer(Findings(), lead, remark)
    return FieldAnswer(Findings(), lead, next((skipped for _, skipped in filled if skipped), None))


def holders_of(run: Run, words: str, sources: list[Source]) -> list[Source]:
    """Return the sources that print these words, or all of them if none does."""
    held = examine_each(run, dict.fromkeys(sources, _Says(words)))
    return [source for source, says in zip(sources, held, strict=True) if says] or sources


def _profiles(run: Run, query: Query, sources: list[Source]) -> list[Profile]:
    return list(examine_each(run, dict.fromkeys(sources, _Skim(query))))


@dataclass(frozen=True, slots=True)
class _Skim:
    """A search for where a document names what the question does. It is no examination."""

    query: Query

    def examine(self, file: Examination) -> Profile:
        file.entry.keep_only(set(), (self.query.subject or self.query.field.name,))
        return profile(self.query, file.source, file.document)


@dataclass(frozen=True, slots=True)
class _Says:
    words: str

    def examine(self, file: Examination) -> bool:
        file.entry.keep_only(set(), (self.words,))
        return is_spelled_in(self.words, f"{file.source} | {file.document.text}")


@dataclass(frozen=True, slots=True)
class FillCell:
    query: Query
    labels_only: bool = False
    use_model: bool = True
    strangers: tuple[str, ...] = ()
    """The document is about something else, so only a value that bears these words counts."""

    def examine(self, file: Examination) -> tuple[Findings, str | None]:
        """Return the findings, and a note on any step that could not be taken."""
        models = None if self.labels_only else file.models
        query = as_measured(self.query, file.document, file.gate.values, models)
        doubts: tuple[Rating, ...] = ()
        if query.field.aliases != self.query.field.aliases:
            doubts += ((Confidence.SUPPORTED, "its label says more than the question"),)
        job = Cells((query,), labels_only=self.labels_only, use_model=self.use_model, doubts=doubts)
        filler = CellFiller(job, file)
        found = filler.findings()
        if self.strangers:
            facts = tuple(fact for fact in found.facts if _bears(fact, self.strangers))
            remark = f"{file.source} is not about “{' '.join(self.strangers)}”"
            return Findings(facts=facts), None if facts else remark
        # A family's sheet has a column for each part.
        parts = codes_in(query.subject)
        of_parts = tuple(fact for fact in found.facts if parts and _bears(fact, parts))
        return Findings(facts=of_parts) if of_parts else found, filler.skipped.get(query)


def _bears(fact: Fact, words: Sequence[str]) -> bool:
    quotes = (cited.quote for cited in fact.evidence)
    text = " | ".join([fact.claim, fact.condition or "", *quotes, *(fact.headings or ())])
    return all(is_spelled_in(word, text) for word in words)


def _answer(query: Query, found: list[Findings]) -> Findings | None:
    facts: list[Fact] = [fact for part in found for fact in part.facts]
    placeholders = [placeholder for part in found for placeholder in part.placeholders]
    conflicts = [p for p in placeholders if p.reason is Reason.CONFLICT]
    if len(by_value(facts)) > 1 and not query.subject and not query.is_typed:
        # Several documents may each answer an open question in their own words.
        return Findings(facts=_best_first(facts), placeholders=tuple(conflicts))
    if not do_sources_agree(facts) or (facts and conflicts):
        return Findings(
            placeholders=(_merged([conflict(facts, query.question, None), *conflicts]),)
        )
    if facts or conflicts:
        return Findings(facts=_best_first(facts), placeholders=tuple(conflicts))
    explained = [placeholder for placeholder in placeholders if placeholder.reason not in ABSENCES]
    return Findings(placeholders=(explained[0],)) if explained else None


def _best_first(facts: list[Fact]) -> tuple[Fact, ...]:
    return tuple(sorted(facts, key=lambda fact: fact.confidence.doubt))


def _merged(conflicts: list[Placeholder]) -> Placeholder:
    whole = {
        "why": "; also ".join(side.why or "" for side in conflicts),
        "values": tuple(value for side in conflicts for value in side.values or ()),
        "evidence": tuple(item for side in conflicts for item in side.evidence),
    }
    return conflicts[0].model_copy(update=whole)
