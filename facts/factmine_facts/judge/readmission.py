"""Propose a saved fact again, and see whether the gate still gives the same."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, takewhile
from typing import Any

from factmine_extract.claims.draft import Claim
from factmine_extract.claims.paraphrase import agrees
from factmine_extract.claims.passages import SourcePassage
from factmine_extract.features.feature_engine import features
from factmine_extract.local.model_store import LocalModels, ModelUnavailableError
from factmine_extract.matching.by_label import LabelSearch
from factmine_extract.proposal import Basis, StatementProposal, ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.requirements.requirement_engine import propose_requirements
from factmine_extract.statements.statement import Statement
from factmine_extract.statements.statement_text import Wording, one_line, subject_of
from factmine_extract.text.tokens import words
from factmine_extract.values.field import Field, Type
from factmine_extract.values.sheet import ValueSheet
from factmine_facts.compare.segments import compared_statements
from factmine_facts.gate.admit import Gate
from factmine_facts.gate.claims import ClaimProposal, Standing, assess
from factmine_facts.gate.confidence import Rating
from factmine_facts.gate.differences import differences, is_same_text
from factmine_facts.gate.feature_gate import FeatureProposal
from factmine_facts.gate.figure_verdicts import FigureProposal
from factmine_facts.gate.fingerprint import fingerprint
from factmine_facts.gate.opinions import BY_MODEL, OpinionProposal, Stance
from factmine_facts.gate.proposal_kinds import OtherProposal
from factmine_facts.gate.quotes import find_quote
from factmine_facts.gate.recut import SameFile
from factmine_facts.gate.selections import REVIEWER_MARKS, ReviewerProposal
from factmine_facts.gate.value_gate import CellProposal
from factmine_facts.judge.figure_claims import FigureJudge
from factmine_facts.outcomes import Confidence, Fact
from factmine_ingest.document import Span

_NUMERIC = (Type.QUANTITY, Type.MONEY, Type.PERCENT, Type.NUMBER)
_UNRULED = (Basis.VERBATIM, Basis.SAVED)


def earlier_doubts(saved: Fact) -> list[Rating]:
    """Keep a saved fact from getting surer, since how it was chosen cannot always be repeated."""
    return [] if saved.confidence is Confidence.VERIFIED else [(saved.confidence, saved.why)]


class Readmission:
    def __init__(self, gate: Gate, models: LocalModels) -> None:
        self._gate, self._models = gate, models
        self._reading, self._document = gate.reading, gate.reading.document
        self._figure_judge = FigureJudge(gate.outline, gate.values, gate.converted.source)
        self._sheet = ValueSheet(self._document)
        self._same_file = SameFile(gate.reading)

    def of(self, saved: Fact) -> Fact | None:
        """Admit a saved fact where it was, or else at the first place that states it."""
        standing = []
        for proposal in self._proposals(saved):
            is_ruled = isinstance(proposal, StatementProposal) and proposal.basis not in _UNRULED
            # The rules cannot repeat a model's objection to them.
            is_ruled = is_ruled and saved.confidence is not Confidence.UNCERTAIN
            fact = self._gate.admit(proposal, [] if is_ruled else earlier_doubts(saved))
            if isinstance(fact, Fact) and self._is_same(saved, fact):
                standing.append(fact)
        standing.sort(
            key=lambda f: (f.label != saved.label, f.evidence_path != saved.evidence_path)
        )
        return next(iter(standing), None) or self._as_it_was_cut(saved)

    def _as_it_was_cut(self, saved: Fact) -> Fact | None:
        """An unchanged file holds a statement still, whatever is made of its words now."""
        is_statement = saved.field is None and saved.quantities is not None
        if not is_statement or not self._is_unchanged(saved):
            return None
        if (statement := self._same_file.statement_of(saved)) is None:
            return None
        is_requirement = saved.modality is not None
        basis = Basis.SAVED if is_requirement else Basis.VERBATIM
        proposal = StatementProposal(statement, basis, is_requirement)
        fact = self._gate.admit(proposal, earlier_doubts(saved))
        return fact if isinstance(fact, Fact) else None

    def _is_unchanged(self, saved: Fact) -> bool:
        """Whether this is the very file that the fact was saved from."""
        return saved.evidence[0].source_sha256 == self._gate.converted.sha256

    def _proposals(self, saved: Fact) -> Iterator[StatementProposal | OtherProposal]:
        if saved.field is not None:
            return self._values(saved)
        if any(mark in (saved.details or {}) for mark in REVIEWER_MARKS.values()):
            return self._as_reviewed(saved)
        if saved.quantities is not None:
            return self._statements(saved)
        if "name" in (saved.details or {}):
            return self._features(saved)
        if saved.details == BY_MODEL:
            return self._opinions(saved)
        return chain(self._figures(saved), self._claims(saved))

    def _is_same(self, saved: Fact, fact: Fact) -> bool:
        language = self._reading.language
        if "name" in (saved.details or {}):
            # Its claim may hold attributes that another document gave.
            cited = set(words(" ".join(item.quote for item in saved.evidence)))
            is_claimed = cited.issuperset(words(saved.claim))
        else:
            is_claimed = is_same_text(saved.claim, fact.claim, language)
        held = [(f.value, f.unit, f.upper, f.tolerance, f.modality) for f in (saved, fact)]
        if not is_claimed or held[0] != held[1] or saved.bound not in (None, fact.bound):
            return False
        if self._is_unchanged(saved):
            return is_same_text(saved.quote, fact.quote, language)
        if saved.title and not is_same_text(saved.title, fact.title or "", language):
            return False
        return not differences(self._setting(saved, saved), self._setting(fact, saved), language)

    def _setting(self, fact: Fact, saved: Fact) -> Wording:
        """Return a fact's quote in as much of its context as was saved."""
        company = list(takewhile(lambda item: item.role != "statement", fact.evidence[1:]))
        roles = {"lead_in", "label"}
        if saved.headings or any(item.role == "context" for item in saved.evidence):
            roles.add("context")
        headings = fact.headings or ((fact.section,) if fact.section else ())
        has_row = saved.attributes is not None
        return Wording(
            one_line(fact.quote),
            one_line(*(item.quote for item in company if item.role in roles)),
            fact.column or "" if has_row else "",
            tuple((fact.attributes or {}).items()) if has_row else (),
            subject_of(headings[1:] if self._reading.has_title and headings[1:] else headings),
        )

    @cached_property
    def _requirements(self) -> dict[Span, Basis]:
        return {p.statement.span: p.basis for p in propose_requirements(self._reading)}

    @cached_property
    def _by_words(self) -> defaultdict[str, list[Statement]]:
        found, seen = defaultdict(list), set()
        reading = self._reading
        cuts = reading.in_wholes.statements, reading.with_headers(), compared_statements(reading)
        for statement in chain(*cuts):
            identity = (
                statement.span,
                statement.lead_ins,
                statement.row,
                statement.parts,
                bool(statement.record),
            )
            if identity not in seen:
                seen.add(identity)
                found[_key(self._document[statement.span])].append(statement)
        return found

    @cached_property
    def _passages(self) -> defaultdict[str, list[SourcePassage]]:
        found = defaultdict(list)
        for passage in self._gate.passages.all:
            found[_key(self._document[passage.span])].append(passage)
        return found

    def _anywhere(self, saved: Fact) -> list[Span]:
        """An unchanged file holds any quote, however it is cut into statements now."""
        return self._places(saved) if self._is_unchanged(saved) else []

    def _statements(self, saved: Fact) -> Iterator[StatementProposal]:
        for statement in self._by_words.get(_key(saved.quote), []):
            if saved.modality is None:
                yield StatementProposal(statement, Basis.VERBATIM)
            else:
                basis = self._requirements.get(statement.span, Basis.SAVED)
                yield StatementProposal(statement, basis, is_requirement=True)

    def _as_reviewed(self, saved: Fact) -> Iterator[ReviewerProposal]:
        """Propose it with the reviewer's id and modality. In a changed file it must be a whole
        statement, since the words beside a selection were not saved, and may now reverse it."""
        is_same_file = self._is_unchanged(saved)
        for found in [saved] if is_same_file else map(self._gate.admit, self._statements(saved)):
            if isinstance(found, Fact):
                yield ReviewerProposal(found, saved.label, saved.modality, saved.claim)

    def _values(self, saved: Fact) -> Iterator[CellProposal]:
        company = takewhile(lambda item: item.role != "statement", saved.evidence[1:])
        labels = tuple(item.quote for item in company if item.role == "label")
        for field in _fields_for(saved, labels):
            query = Query(field)
            places = self._by_label(query, self._places(saved)) if labels else []
            places = [p for p in places if _key(self._document[p.holder]) == _key(saved.quote)]
            for place in places:
                # An earlier release did not cite a column's header.
                for cited in dict.fromkeys((place.labels, place.labels[: len(labels)])):
                    proposal = replace(place, basis=Basis.LABEL, labels=cited)
                    yield CellProposal(field, proposal, saved.item)
            for place in [] if places else self._unlabelled(saved, field, labels):
                yield CellProposal(field, place, saved.item)

    def _by_label(self, query: Query, quoted: list[Span]) -> list[ValueProposal]:
        """Propose every reading of the rows that quote it, and what its saved label finds."""
        search = LabelSearch(self._sheet, self._gate.values, [query])
        rows = (stated for stated in self._sheet.values if any(map(stated.place.overlaps, quoted)))
        read = [place for row in rows for place in search.figures.readings(row, query)]
        labelled = search.select(query, None).lookup({})
        return read + labelled.proposals

    def _places(self, saved: Fact) -> list[Span]:
        return find_quote(saved.quote, self._document.text, Span(0, len(self._document.text)))

    def _unlabelled(
        self, saved: Fact, field: Field, labels: tuple[str, ...]
    ) -> Iterator[ValueProposal]:
        text = self._document.text
        passages = self._passages.get(_key(saved.quote), [])
        for holder in [passage.span for passage in passages] or self._anywhere(saved):
            before = Span(0, holder.end)
            found = (find_quote(label, text, before)[-1:] for label in labels)
            named = tuple(span for places in found for span in places)
            spans = [value.span for value in self._gate.values.read(field, holder)]
            if isinstance(saved.value, str):
                spans += find_quote(saved.value, text, holder)
            if not labels or not passages or self._anywhere(saved) or passages[0].lead_ins == named:
                yield from (ValueProposal(span, holder, Basis.SAVED, named) for span in spans)

    def _features(self, saved: Fact) -> Iterator[FeatureProposal]:
        details = saved.details or {}
        for feature in features(self._document):
            if _key(self._document[feature.statement]) == _key(saved.quote):
                disputed = frozenset(feature.attributes.keys() - details.keys())
                yield FeatureProposal(feature, disputed, details.get("rests_on") == "code")

    def _figures(self, saved: Fact) -> list[FigureProposal]:
        """A heading in its draft may have chosen its column or its section."""
        claim = _claim_of(saved)
        place = (*(saved.headings or ()), *filter(None, [saved.condition]))
        placed = replace(claim, wording=replace(claim.wording, subject=place))
        judged = ((variant, self._figure_judge.judge(variant)) for variant in (claim, placed))
        return [FigureProposal(variant, verdict) for variant, verdict in judged if verdict]

    def _claims(self, saved: Fact) -> Iterator[ClaimProposal]:
        """What stood over a claim in its draft was checked against a context that is the same."""
        passages = self._gate.passages
        for passage in self._passages.get(_key(saved.quote), []):
            claim = _claim_of(saved)
            bare = saved.claim.removeprefix(saved.label or "").lstrip(" .:")
            if is_same_text(bare, one_line(saved.quote), self._reading.language):
                wording, introduction = passage.wording, passage.introduction
                claim = replace(
                    claim, wording=wording, sentence=passage.text, introduction=introduction
                )
            standing = assess(claim, passage, passages).standing
            is_tabled = passage.is_value and self._figure_judge.judge(claim)
            if is_tabled and standing is not Standing.SAME:
                continue
            if standing is not Standing.OPEN:
                yield ClaimProposal(claim, passage)
            else:
                yield ClaimProposal(claim, passage, self._judge(claim, passage), agrees=True)

    def _opinions(self, saved: Fact) -> Iterator[OpinionProposal]:
        """No model is asked again, so every passage that it cited must still stand."""
        claim, text = _claim_of(saved), self._document.text
        others = (item.quote for item in saved.evidence[1:] if item.role == "context")
        found = [find_quote(quote, text, Span(0, len(text))) for quote in others]
        for place in self._places(saved) if all(found) else ():
            hops = (min(spans, key=lambda span: abs(span.start - place.start)) for spans in found)
            row = self._figure_judge.judge(claim)
            yield OpinionProposal(claim, Stance.BACKS, (place, *hops), Basis.UNREPEATED, row=row)

    def _judge(self, claim: Claim, passage: SourcePassage) -> Basis:
        try:
            is_entailed = agrees(passage, claim.sentence, self._reading.language, self._models)
        except ModelUnavailableError:
            is_entailed = None
        return Basis.ENTAILED if is_entailed else Basis.UNREPEATED


def _claim_of(saved: Fact) -> Claim:
    return replace(Claim.of(saved.claim), item=saved.item)


def _key(text: str) -> str:
    """Return a key to find a text by. Only `differences` says whether it is the same."""
    return fingerprint(text).casefold()


def _fields_for(saved: Fact, labels: tuple[str, ...]) -> list[Field]:
    """A result does not keep a field's type, so each that could have given its value is tried."""
    field = Field(name=saved.field or "", aliases=labels[:1])
    forms: list[dict[str, Any]]
    if isinstance(saved.value, bool):
        forms = [{"type": Type.BOOLEAN}]
    elif isinstance(saved.value, str):
        forms = [{"type": Type.TEXT}, {"type": Type.DATE}, {"type": Type.TEXT, "many": True}]
        forms.append({"type": Type.CHOICE, "choices": (saved.value,)})
    else:
        forms = [{"type": kind} for kind in _NUMERIC] + [
            {"type": Type.QUANTITY, "unit": saved.unit}
        ]
    return [field.model_copy(update=form) for form in forms]
