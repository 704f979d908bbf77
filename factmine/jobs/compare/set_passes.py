"""Two passes over a set: its segments, and later facts of those that are to be reported."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass

from factmine.errors import FactmineError
from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_each
from factmine.runtime.run import Run
from factmine_extract.proposal import Basis, StatementProposal
from factmine_extract.statements.statement import Statement
from factmine_facts.compare.segments import Segment, compared_statements
from factmine_facts.compare.sides import SegmentedFile, Side
from factmine_facts.gate.backing import Refusal
from factmine_facts.gate.statements import parts_of
from factmine_facts.outcomes import Fact, Placeholder, Reason
from factmine_ingest.discovery import Source


def open_sides(run: Run) -> list[Side]:
    """Return a side for each of the run's sets."""
    run.converter.expect_second_pass()
    jobs = dict.fromkeys(run.sources, _Segments())
    files = dict(zip(jobs, examine_each(run, jobs), strict=True))
    sides, seen = [], set()
    for sources in run.sets:
        # Segments are numbered within their set, so a file that is in two has its own for each.
        sides.append(Side([deepcopy(files[s]) if s in seen else files[s] for s in sources]))
        seen.update(sources)
    return sides


def facts_of(run: Run, side: Side, wanted: Iterable[Segment]) -> dict[Segment, Fact]:
    """Admit the wanted segments of a run that has one set."""
    outcomes = outcomes_of(run, [side], [wanted], is_unclear=lambda _: False)
    return {segment: fact for segment, fact in outcomes.items() if isinstance(fact, Fact)}


def outcomes_of(
    run: Run,
    sides: Sequence[Side],
    wanted: Sequence[Iterable[Segment]],
    is_unclear: Callable[[Segment], bool],
) -> dict[Segment, Fact | Placeholder]:
    """Admit the `wanted` segments of each side. One that is unclear is cited, and makes no fact."""
    places: defaultdict[Source, dict[Segment, int]] = defaultdict(dict)
    for sources, side, segments in zip(run.sets, sides, wanted, strict=True):
        for segment in segments:
            places[sources[segment.file]][segment] = side.place_in_file(segment)
    jobs = {
        source: _Admitted(
            tuple((place, s.is_requirement, is_unclear(s)) for s, place in placed.items())
        )
        for source, placed in places.items()
    }
    facts: dict[Segment, Fact | Placeholder] = {}
    for (source, file_places), found in zip(places.items(), examine_each(run, jobs), strict=True):
        if len(found) != len(file_places):
            raise FactmineError(f"{source.name}: changed while it was being read; run again")
        facts.update(zip(file_places, found, strict=True))
    return facts


@dataclass(frozen=True, slots=True)
class _Segments:
    def examine(self, file: Examination) -> SegmentedFile:
        return SegmentedFile.of(file.source, file.gate.converted.sha256, file.reading)


@dataclass(frozen=True, slots=True)
class _Admitted:
    places: tuple[tuple[int, bool, bool], ...]
    """Each statement's position, whether it is a requirement, and whether it is unclear."""

    def examine(self, file: Examination) -> tuple[Fact | Placeholder, ...]:
        statements = compared_statements(file.reading)
        return tuple(
            _unclear(file, statements[place])
            if is_unclear
            else file.gate.admit(StatementProposal(statements[place], Basis.VERBATIM, requires))
            for place, requires, is_unclear in self.places
            if place < len(statements)
        )


def _unclear(file: Examination, statement: Statement) -> Placeholder:
    text, headings = statement.wording(file.document), statement.section.headings
    why = "its text is too unclear to compare"
    return file.gate.refuse(Refusal(text, Reason.UNREADABLE, why, parts_of(statement), headings))
