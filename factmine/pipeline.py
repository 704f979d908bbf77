"""The one path from files to facts: convert, chunk, narrow, propose, gate, merge."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

import msgspec

from factmine.asking import ask_model, start_engine
from factmine.candidates import Candidate, narrow
from factmine.conversion import converter_version
from factmine.results import Result
from factmine.run import PathLike, Run
from factmine.settings import ModelSettings, Settings
from factmine_extract.proposal import Proposal
from factmine_extract.segmentation import Reading
from factmine_facts.confidence import SecondReadings, lines_to_read_again
from factmine_facts.coverage import State
from factmine_facts.gate import Backed, Gate
from factmine_facts.merge import link_twins, merge_repeats
from factmine_facts.model import Fact, Placeholder, Reason
from factmine_ingest.formats import read_lines_again


@dataclass(frozen=True, slots=True)
class Job:
    question: str
    """What a model is asked, and what a placeholder asks if nothing is found."""
    rules: Callable[[Reading], Iterable[Proposal]]
    topic: str | None = None


@dataclass(slots=True)
class _Findings:
    facts: list[Fact] = field(default_factory=list)
    placeholders: list[Placeholder] = field(default_factory=list)


def mine(
    job: Job, paths: Sequence[PathLike], settings: Settings | None, model: ModelSettings | None
) -> Result:
    with Run(paths, settings) as run:
        engine = start_engine(model, run) if model else None
        candidates = [Candidate.read(*converted, job.rules) for converted in run.documents()]
        if job.topic is not None:
            narrow(candidates, job.topic)
        usage = (
            ask_model(engine, model, job.question, candidates, run) if engine and model else None
        )
        findings = list(run.each("Checking", partial(_through_gate, run), candidates))
        coverage = run.ledger.close()
    facts = link_twins([fact for found in findings for fact in found.facts])
    placeholders = [placeholder for found in findings for placeholder in found.placeholders]
    if not facts:
        states = {state for file in coverage.files for state in file.states}
        reason = _why_nothing({gap.state for gap in coverage.gaps} | states)
        placeholders.append(Placeholder(question=job.question, reason=reason, source=None))
    return Result(
        facts=tuple(facts), placeholders=tuple(placeholders), usage=usage, coverage=coverage
    )


def _why_nothing(states: set[State]) -> Reason:
    """Nothing is "not stated" of text that was not read."""
    if State.UNREADABLE in states:
        return Reason.UNREADABLE
    return Reason.NOT_STATED if states <= {State.EXAMINED} else Reason.NOT_EXAMINED


def _through_gate(run: Run, candidate: Candidate) -> _Findings:
    gate = Gate(candidate.converted, candidate.reading)
    refused: dict[Placeholder, None] = {}
    backed: dict[object, Backed] = {}
    # The rules come first, so a statement that both engines found keeps the rules' confidence.
    for proposal in candidate.proposals:
        outcome = gate.check(proposal)
        if isinstance(outcome, Placeholder):
            refused[outcome] = None
        else:
            backed.update({b.statement: b for b in outcome if b.statement not in backed})
    in_order = sorted(backed.values(), key=lambda b: b.statement.span)
    second = _second_readings(run, candidate, in_order)
    facts = merge_repeats(gate.admit(b, second) for b in in_order)
    undecided = [placeholder for fact in facts if (placeholder := gate.undecided(fact))]
    return _Findings(facts, [*undecided, *refused])


def _second_readings(run: Run, candidate: Candidate, backed: list[Backed]) -> SecondReadings:
    document, options = candidate.converted.document, run.settings.read_options()
    lines = list({p: None for b in backed for p, _ in lines_to_read_again(b.statement, document)})
    if not lines:
        return {}
    key = "second reading", candidate.converted.sha256, converter_version(), repr(lines)
    if known := run.cache.get(key):
        return dict(zip(lines, msgspec.json.decode(known), strict=True))
    readings = run.workers.run(read_lines_again, candidate.source.path, options, lines)
    if not isinstance(readings, list):
        # An empty reading disagrees with every number, so these facts become uncertain.
        return dict.fromkeys(lines, "")
    if options.password is None:
        run.cache.put(key, msgspec.json.encode(readings))
    return dict(zip(lines, readings, strict=True))
