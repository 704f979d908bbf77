"""Find the parameters that a claim speaks of, and see whether they bear it out."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

from factmine_extract.claims.draft import Claim
from factmine_extract.query.from_claim import FigureClaim, figure_claim
from factmine_extract.statements.sections import Outline
from factmine_extract.statements.statement_text import one_line
from factmine_extract.text.languages import WORDS
from factmine_extract.values.conditions import condition_of, time_of
from factmine_extract.values.products import is_code, name_words
from factmine_extract.values.sheet import ValueSheet
from factmine_extract.values.stated import StatedValue
from factmine_extract.values.typed_reading import ValueReader
from factmine_facts.gate.figure_verdicts import Agreement, FigureVerdict
from factmine_facts.judge.amounts import Amount, Amounts
from factmine_facts.judge.claimed_conditions import Circumstances
from factmine_facts.judge.claimed_subjects import Subject, Subjects
from factmine_facts.judge.claimed_words import WordTally, account, is_loss, terms


@dataclass(frozen=True, slots=True)
class _Candidate:
    parameter: StatedValue
    account: WordTally
    circumstances: Circumstances
    amount: Amount

    def judged(self, agreement: Agreement, why: str | None = None) -> FigureVerdict:
        return FigureVerdict(agreement, self.parameter, why or self.amount.why, self.amount.cell)


class FigureJudge:
    """Judges claims against the parameters of one document."""

    def __init__(self, outline: Outline, reader: ValueReader, source: str) -> None:
        self._outline, self._document, self._source = outline, outline.document, source
        self._amounts = Amounts(outline, reader)
        self._judged: dict[Claim, FigureVerdict | None] = {}

    @cached_property
    def parameters(self) -> list[StatedValue]:
        return ValueSheet(self._document).values

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects(self.parameters, self._outline, self._source)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(name_words(self._document.text))

    @property
    def product_words(self) -> Set[str]:
        return self._subjects.names.words

    def setting_terms(self) -> set[str]:
        """Return the terms beside the labels of the parameters, which a claim may use too."""
        spans = (
            span for p in self.parameters for span in (*p.heading, *p.name.conditions, p.group)
        )
        asides = (sense for parameter in self.parameters for sense in parameter.name.asides)
        return {*asides, *(t for span in filter(None, spans) for t in terms(self._document[span]))}

    def names_in(self, claim: Claim) -> tuple[str, ...]:
        """Return the words of a claim with a figure, or of its headings, that name this product."""
        parsed = figure_claim(claim.sentence)
        if parsed is None:
            return ()
        subjects = (self._subjects.of([heading]) for heading in claim.wording.subject)
        above = (name for subject in subjects for name in subject.names)
        names = (*self._subjects.of(parsed.phrases).names, *above)
        return tuple(name for name in names if name not in WORDS.words("claims.kinds_of_product"))

    def judge(self, claim: Claim) -> FigureVerdict | None:
        """Return None if the claim gives no figure, or no parameter has to do with it."""
        if claim not in self._judged:
            parsed = figure_claim(claim.sentence)
            self._judged[claim] = self._judge(claim, parsed) if parsed else None
        return self._judged[claim]

    def _judge(self, claim: Claim, parsed: FigureClaim) -> FigureVerdict | None:
        subject, unit = self._subjects.of(parsed.phrases), parsed.figures[0].value.unit
        accounts = {
            parameter: tally
            for parameter in self.parameters
            if (tally := self._account(parsed, subject.rest, unit, parameter))
        }
        candidates = [
            _Candidate(p, tally, Circumstances(p, self._document), self._amount(parsed, p))
            for p, tally in accounts.items()
            if tally.is_whole
        ]
        if not candidates:
            return self._near_miss(accounts, subject)
        said = {t for text in (*parsed.phrases, *_above(claim)) for t in terms(text)}
        objections = {
            c.parameter: next(self._objections(claim, parsed, said, c), None) for c in candidates
        }
        fitting = [c for c in candidates if c.amount.cell and not objections[c.parameter]]
        if fitting:
            return self._weigh(fitting, self._meant(fitting, parsed, said))
        closest = min(candidates, key=lambda c: (not c.amount.cell, c.amount.agreement.value))
        return closest.judged(Agreement.DOUBTFUL, objections[closest.parameter])

    def _account(
        self, parsed: FigureClaim, rest: Sequence[str], unit: str | None, parameter: StatedValue
    ) -> WordTally | None:
        """Where each row is a product, its name is the label."""
        tally = account(rest, unit, parameter, self._document)
        if tally and tally.dropped and tuple(rest) != parsed.phrases:
            named = account(parsed.phrases, unit, parameter, self._document)
            return named if named and named.is_whole else tally
        return tally

    def _amount(self, parsed: FigureClaim, parameter: StatedValue) -> Amount:
        which, figures = parsed.which, parsed.figures
        if parsed.is_worst and not which:
            limits = [role for role in parameter.values if role in ("min", "max")]
            if len(limits) != 1:
                return Amount(Agreement.DOUBTFUL, "the source does not say which case is the worst")
            which = limits[0]
        if is_loss(parsed.phrases, parameter):
            figures = tuple(
                replace(f, value=replace(f.value, value=-abs(float(f.value.value))))
                for f in figures
            )
        amounts = [self._amounts.compare(figure, which, parameter) for figure in figures]
        return max(amounts, key=lambda amount: amount.agreement.value)

    def _near_miss(
        self, accounts: dict[StatedValue, WordTally], subject: Subject
    ) -> FigureVerdict | None:
        """A model would overlook the word that differs, or misread limits and conditions."""
        said = set(terms(" ".join(subject.rest)))
        delicate = [
            p for p in accounts if p.name.conditions or any(p.values) or (p.scale and subject.names)
        ]
        delicate += (
            p for p, tally in accounts.items() if not (p.heading or (tally.dropped and tally.added))
        )
        if not delicate or not said:
            return None
        closest = min(accounts, key=lambda p: len(accounts[p].added) + len(accounts[p].dropped))
        if closest not in delicate:
            return None
        tally = accounts[closest]
        words = (w for w in " ".join(subject.rest).split() if tally.added.intersection(terms(w)))
        label = one_line(*(self._document[span] for span in closest.labels))
        why = f"the source says it of “{label}”"
        if tally.added:
            why = f"the closest parameter has nothing for “{' '.join(words)}”"
        return FigureVerdict(
            Agreement.DOUBTFUL, closest, why, share=1 - len(tally.added) / len(said)
        )

    def _objections(
        self, claim: Claim, parsed: FigureClaim, said: set[str], candidate: _Candidate
    ) -> Iterator[str]:
        parameter, circumstances, subjects = (
            candidate.parameter,
            candidate.circumstances,
            self._subjects,
        )
        names = self.names_in(claim)
        if lacking := circumstances.lacking(parsed):
            yield f"the source does not give it for {lacking}"
        if other := subjects.other_column(parameter, said) or subjects.other_section(
            parameter, names
        ):
            yield f"the source does not say it of “{one_line(other)}”"
        is_chosen = circumstances.time or circumstances.is_headed_by(parsed)
        if not (is_chosen or subjects.has_named_column(parameter, said)):
            yield f"the source says it only of “{circumstances.heading}”"
        known = subjects.place_terms(parameter) | set(names)
        for text in _above(claim):
            if any(is_code(word) and word not in known for word in name_words(text)):
                yield f"the source does not say it of “{text}”"

    def _meant(
        self, fitting: list[_Candidate], parsed: FigureClaim, said: set[str]
    ) -> list[_Candidate]:
        """Return the candidates that a reader would take the claim for, where it does not say."""

        def is_latest(candidate: _Candidate) -> bool:
            headings = self._subjects.headings_of(candidate.parameter)
            times = (
                time_of(one_line(*(self._document[s] for s in heading))) for heading in headings
            )
            time = candidate.circumstances.time
            is_dated = parsed.dates or time[:4] in said
            return not time or bool(is_dated) or time == max(times)

        meant = [c for c in fitting if is_latest(c) and c.circumstances.is_usual(parsed)]
        if not meant:
            only = len({c.parameter.place for c in fitting}) == 1
            return fitting if only and not fitting[0].circumstances.time else []
        # The notes to accounts use the labels of the statements again, for parts of the whole.
        if first := next((c.parameter.table for c in meant if c.circumstances.time), None):
            meant = [c for c in meant if c.parameter.table == first]
        preferences: list[Callable[[_Candidate], int]] = [
            lambda c: c.amount.is_explicit,
            lambda c: -c.account.distance,
            lambda c: any(c.parameter.values),
            lambda c: len(self._own_terms(c.parameter) & said),
        ]
        for preference in preferences:
            best = max(map(preference, meant))
            meant = [candidate for candidate in meant if preference(candidate) == best]
        return meant

    def _own_terms(self, parameter: StatedValue) -> set[str]:
        """Return the terms of its column and its subhead, which tell it from like parameters."""
        spans = filter(None, (*parameter.heading, parameter.group))
        label = {sense for name in parameter.name.names for sense in name.senses}
        return {term for span in spans for term in terms(self._document[span])} - label

    def _weigh(self, fitting: list[_Candidate], meant: list[_Candidate]) -> FigureVerdict:
        if meant and all(c.amount.agreement is Agreement.SAME for c in meant):
            return meant[0].judged(Agreement.SAME)
        # A summary that does not say "maximum" casts no doubt on a column that does.
        rivals = [c for c in fitting if c.amount.is_explicit] or fitting
        closest = min([*meant, *rivals], key=lambda c: c.amount.agreement.value)
        if meant and closest.amount.agreement is Agreement.OTHER:
            return closest.judged(Agreement.OTHER)
        if closest.amount.agreement is not Agreement.SAME:
            return closest.judged(Agreement.DOUBTFUL)
        condition = condition_of(closest.parameter, self._document)
        why = f"it leaves out “{condition}”" if condition else "the source gives other figures too"
        return closest.judged(Agreement.DOUBTFUL, why)


def _above(claim: Claim) -> tuple[str, ...]:
    return (*claim.wording.subject, claim.introduction)
