"""Sort, filter or count one field's values from several documents. It opens no file."""

from dataclasses import dataclass, replace
from functools import reduce

from factmine.results import ComputedAnswer
from factmine.wording import counted, some_of
from factmine_extract.query.from_survey import Aim, FieldSurvey
from factmine_extract.text.comparing import Comparator, Interval, all_hold
from factmine_extract.values.label_parts import which_in
from factmine_extract.values.products import is_spelled_in
from factmine_facts.comparable_figures import in_unit, interval_of
from factmine_facts.gate.admit import doubted
from factmine_facts.gate.confidence import Rating, weakest
from factmine_facts.merge import resting_on
from factmine_facts.outcomes import Confidence, Fact, Findings, Placeholder, Reason
from factmine_facts.settling import spelled
from factmine_facts.survey_rows import SurveyRow, commonest_unit

_MOST_NAMED = 10
"""How many a sentence names. The table and the placeholders list them all."""


@dataclass(frozen=True, slots=True)
class Surveyed:
    found: Findings
    answer: ComputedAnswer | None
    """None if no document gave a value."""


def only_those_that_say(qualifier: str) -> Rating:
    return Confidence.UNCERTAIN, f"only documents that say “{qualifier}” were counted"


class SurveyTally:
    """Fill `rows`, `lacking` and `doubts`, and then ask for the answer."""

    def __init__(self, survey: FieldSurvey) -> None:
        self._survey = survey
        self._which = which_in(survey.query.field.name)
        self.rows: list[SurveyRow] = []
        self.lacking: list[Placeholder] = []
        self._undecided: list[Placeholder] = []
        self.doubts: list[Rating] = []
        self._unit: str | None = None

    def answer(self) -> Surveyed:
        survey = self._survey
        tests = [self._test_of(condition) for condition in survey.filters]
        if survey.wording is None:
            self._keep_comparable()
        rows, rivals = self._rows_and_rivals()
        if self._lacks_values(rows, rivals):
            return Surveyed(Findings(placeholders=tuple(self.lacking)), None)
        if survey.aim is Aim.EXTREME and self._count_unpicked() > len(rows):
            why = "is not ranked: no value could be picked from most of the documents"
            open_ = (*(self._open(row, why) for row in rows), *self.lacking)
            return Surveyed(Findings(placeholders=open_), None)
        left = reduce(self._filtered, tests, rows)
        chosen = self._extremes(left) if survey.aim is Aim.EXTREME else self._passing(left, rivals)
        table = tuple(fact for tally in (self, *tests) for row in tally.rows for fact in row.facts)
        self._weigh(table)
        confidence, why = weakest(self.doubts)
        shown = [*rows, *rivals] if survey.aim is Aim.WHETHER else chosen
        facts = self._cited_facts(shown, table)
        value = self._value(chosen, rows)
        answer = ComputedAnswer(
            question=survey.question,
            text=self._sentence(chosen, shown, value, max(len(rows), len(left))),
            value=value,
            sources=tuple(dict.fromkeys(row.facts[0].source for row in chosen)),
            confidence=confidence,
            why=why,
            table=table,
            subjects=tuple(row.subject for row in self.rows for _ in row.facts)
            if survey.subjects or survey.rival
            else None,
        )
        open_ = (*self._undecided, *self.lacking)
        return Surveyed(Findings(facts=tuple(facts), placeholders=open_), answer)

    def _rows_and_rivals(self) -> tuple[list[SurveyRow], list[SurveyRow]]:
        """Separate the rows that are asked about from those that they are compared against."""
        rivals = [row for row in self.rows if row.subject == self._survey.rival]
        if self._survey.subjects:
            return [row for row in self.rows if row not in rivals], rivals
        rival_names = {rival.name for rival in rivals}
        return [row for row in self.rows if row.name not in rival_names], rivals

    def _lacks_values(self, rows: list[SurveyRow], rivals: list[SurveyRow]) -> bool:
        survey = self._survey
        is_short = bool(survey.subjects) and not set(survey.subjects) <= {r.subject for r in rows}
        return not rows or (survey.rival is not None and not rivals) or (is_short and len(rows) < 2)

    def _count_unpicked(self) -> int:
        """Count the placeholders that cite candidates, of which none could be picked."""
        return sum(any(e.role == "context" for e in lack.evidence) for lack in self.lacking)

    def _cited_facts(self, shown: list[SurveyRow], table: tuple[Fact, ...]) -> list[Fact]:
        cited = {id(fact): fact for row in shown for fact in (*row.passed, *row.facts)}
        facts = [doubted(fact, self.doubts) for fact in cited.values()]
        if self._survey.aim is Aim.EXTREME:
            return [resting_on(fact, table) for fact in facts]
        return facts

    def _value(self, chosen: list[SurveyRow], rows: list[SurveyRow]) -> bool | int | None:
        """Return the count, or yes or no if all the rows agree."""
        aim = self._survey.aim
        if aim is Aim.WHETHER and not self._undecided and len(chosen) in (0, len(rows)):
            return bool(chosen)
        return len(chosen) if aim is Aim.COUNT else None

    def _test_of(self, test: FieldSurvey) -> "SurveyTally":
        """Return a tally for one filter, which takes over the rows of the filter's field."""
        tally, name = SurveyTally(test), test.query.field.name
        tally.lacking, tally.doubts = self.lacking, self.doubts
        tally.rows = [row for row in self.rows if row.facts[0].field == name]
        self.rows = [row for row in self.rows if row.facts[0].field != name]
        tally._keep_comparable()
        return tally

    def _filtered(self, rows: list[SurveyRow], test: "SurveyTally") -> list[SurveyRow]:
        passing = test._passing(test.rows, [])
        self._undecided += test._undecided
        self._undecided += (
            self._open(row, f"has no {test._survey.query.field.name}")
            for row in rows
            if not any(map(row.shared_name, test.rows))
        )
        return [
            replace(row, name=name, passed=(*row.passed, *other.facts))
            for row in rows
            for other in passing
            if (name := row.shared_name(other))
        ]

    def _keep_comparable(self) -> None:
        """Keep and sort the rows whose values can be given in one unit."""
        survey = self._survey
        units = [limit.unit for limit in survey.limits if limit.unit]
        self._unit = units[0] if units else commonest_unit(self.rows)
        if survey.limits and not units and self._unit:
            why = f"the question gives no unit, and is taken to mean {self._unit}"
            self.doubts.append((Confidence.SUPPORTED, why))
        kept = []
        for row in self.rows:
            if facts := tuple(f for f in row.facts if interval_of(f, self._unit, self._which)):
                kept.append(replace(row, facts=facts))
            else:
                unit = f"in {self._unit}" if self._unit else "as a plain number"
                self.lacking.append(self._open(row, f"cannot be given {unit}"))
        self.rows = sorted(kept, key=self._rank, reverse=survey.is_upward)

    def _intervals(self, row: SurveyRow) -> list[Interval]:
        return [
            interval for f in row.facts if (interval := interval_of(f, self._unit, self._which))
        ]

    def _rank(self, row: SurveyRow) -> tuple[float, int]:
        is_upward = self._survey.is_upward
        ends = [interval.stated_end(is_upward=is_upward) for interval in self._intervals(row)]
        return max(ends) if is_upward else min(ends)

    def _extremes(self, rows: list[SurveyRow]) -> list[SurveyRow]:
        """Return the rows at the places that are asked for. Rows that tie share a place."""
        places, is_upward = self._survey.places, self._survey.is_upward
        ranks = [self._rank(row) for row in rows]
        wanted = ranks[places.start : places.stop]
        best = [
            replace(row, facts=(fact,))
            for row, rank in zip(rows, ranks, strict=True)
            for fact in [next(f for f in row.facts if self._rank(replace(row, facts=(f,))) == rank)]
        ]
        chosen = [row for row, rank in zip(best, ranks, strict=True) if rank in wanted]
        ends = {row.name: self._intervals(row)[0].at_end(is_upward=is_upward) for row in best}
        relation: Comparator = "≤" if is_upward else "≥"
        self._undecided += (
            self._open(row, f"cannot be ranked against {spelled(chosen[-1].facts[0])}")
            for row in best
            if chosen
            and row not in chosen
            and ends[row.name].holds(relation, ends[chosen[-1].name]) is None
        )
        return chosen

    def _passing(self, rows: list[SurveyRow], rivals: list[SurveyRow]) -> list[SurveyRow]:
        passing = []
        for row in rows:
            verdicts = self._verdicts(row, rivals)
            if verdicts == {not self._survey.is_negated}:
                passing.append(row)
            elif verdicts != {self._survey.is_negated}:
                why = "leaves it undecided" if None in verdicts else "depends on the condition"
                self._undecided.append(self._open(row, why))
        return passing

    def _verdicts(self, row: SurveyRow, rivals: list[SurveyRow]) -> set[bool | None]:
        survey, intervals = self._survey, self._intervals(row)
        if survey.wording is not None:
            return {any(is_spelled_in(survey.wording, str(fact.value)) for fact in row.facts)}
        if rivals:
            relation: Comparator = ">" if survey.is_upward else "<"
            others = [interval for rival in rivals for interval in self._intervals(rival)]
            return {interval.holds(relation, other) for interval in intervals for other in others}
        about = survey.query.field.name
        limits = [
            (limit.relation, in_unit(limit.value, limit.unit or self._unit, self._unit, about))
            for limit in survey.limits
        ]
        return {
            all_hold([None if n is None else interval.holds(r, Interval.at(n)) for r, n in limits])
            for interval in intervals
        }

    def _open(self, row: SurveyRow, why: str) -> Placeholder:
        return Placeholder(
            question=self._survey.question,
            reason=Reason.NOT_FOUND,
            source=row.facts[0].source,
            why=f"{row.told} {why}",
            field=row.facts[0].field,
            evidence=tuple(cited for fact in row.facts for cited in fact.evidence),
        )

    def _weigh(self, facts: tuple[Fact, ...]) -> None:
        """An answer is no surer than any value that it rests on."""
        least_sure = max(
            (fact.confidence for fact in facts), key=lambda confidence: confidence.doubt
        )
        if least_sure.doubt:
            self.doubts.append((least_sure, f"it rests on a value that is {least_sure}"))
        if any(len(row.facts) > 1 for row in self.rows):
            self.doubts.append((Confidence.SUPPORTED, "some values depend on a condition"))
        if len({which_in(fact.claim) for row in self.rows for fact in row.facts} - {None}) > 1:
            self.doubts.append((Confidence.SUPPORTED, "typical values stand beside limits"))
        if self.lacking:
            is_absent = all(placeholder.reason is Reason.NOT_STATED for placeholder in self.lacking)
            level = Confidence.SUPPORTED if is_absent else Confidence.UNCERTAIN
            self.doubts.append((level, f"no value from {_sources(self.lacking)}"))
        if self._undecided:
            self.doubts.append((Confidence.UNCERTAIN, f"undecided for {_sources(self._undecided)}"))

    def _sentence(
        self, chosen: list[SurveyRow], shown: list[SurveyRow], value: int | None, total: int
    ) -> str:
        survey = self._survey
        if survey.aim is Aim.WHETHER:
            verdict = "Undecided" if value is None else "Yes" if value else "No"
            return f"{verdict}: {' against '.join(row.told for row in shown)}"
        named = some_of([row.told for row in chosen], _MOST_NAMED)
        if survey.aim is Aim.EXTREME and chosen:
            return f"{named}, of {counted(total, 'value')} compared"
        return f"{len(chosen):,} of {total:,} with a value" + (f": {named}" if chosen else "")


def _sources(placeholders: list[Placeholder]) -> str:
    names = dict.fromkeys(
        placeholder.source or placeholder.question for placeholder in placeholders
    )
    return some_of(list(names), _MOST_NAMED)
