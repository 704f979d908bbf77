"""The `features` recipe: each feature once, however many documents list it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from factmine.jobs.mine.source_code import behind, is_readme, parsed_code
from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_each, pass_over
from factmine.runtime.run import Run
from factmine_extract.features.feature_engine import features
from factmine_extract.values.label_words import name_of
from factmine_facts.gate.feature_gate import ATTRIBUTES, FeatureProposal
from factmine_facts.merge import as_one, noted
from factmine_facts.outcomes import Fact, Findings, Placeholder, Reason, Scalar
from factmine_ingest.formats import reader_name

Disputed = tuple[tuple[tuple[str, ...], tuple[str, ...]], ...]
"""The senses of a feature's name, with its attributes on which the documents differ."""


def mine_features(run: Run) -> Iterator[Findings]:
    others = {s for s in run.sources if reader_name(s.path) in ("code", "log") and not s.gap}
    pass_over(run, others, "files of code or logs")
    documents = [source for source in run.sources if source not in others]
    readmes = {s.name for s in documents if is_readme(s)} if parsed_code(run) else set()

    def mentions(disputed: Disputed) -> dict[tuple[str, ...], list[Fact]]:
        found = defaultdict(list)
        jobs = {source: _Features(source.name in readmes, disputed) for source in documents}
        for fact in (fact for part in examine_each(run, jobs) for fact in part.facts):
            found[_senses(str((fact.details or {})["name"]))].append(fact)
        return found

    listed = mentions(())
    settled = {name: _attributes(facts) for name, facts in listed.items()}
    # No claim may keep an attribute on which the documents differ.
    if disputed := tuple((name, tuple(keys)) for name, (_, keys) in settled.items() if keys):
        listed = mentions(disputed)
    advertised = []
    for name, facts in listed.items():
        agreed, conflicts = settled[name]
        merged = _merged(facts, agreed)
        is_advertised = all(fact.source in readmes for fact in facts)
        advertised += [merged] if is_advertised else []
        yield Findings(
            facts=() if is_advertised else (merged,), placeholders=tuple(conflicts.values())
        )
    yield Findings.of(behind(run, advertised))


@dataclass(frozen=True, slots=True)
class _Features:
    needs_code: bool
    disputed: Disputed

    def examine(self, file: Examination) -> Findings:
        disputed, outcomes = dict(self.disputed), []
        for feature in features(file.document):
            left_out = frozenset(disputed.get(_senses(file.document[feature.name]), ()))
            outcomes.append(file.gate.admit(FeatureProposal(feature, left_out, self.needs_code)))
        return Findings.of(outcomes)


def _merged(facts: list[Fact], agreed: dict[str, Scalar]) -> Fact:
    """Merge a feature's mentions into one fact, with the attributes on which they agree."""
    first = as_one(sorted(facts, key=lambda fact: -len(fact.details or {})))
    details = {"name": (first.details or {})["name"], **agreed}
    boxes = {(fact.details or {}).get("ticked") for fact in facts} - {None}
    if len(boxes) == 1:
        details["ticked"] = True in boxes
    return noted(first, details=details | {"rests_on": "docs"})


def _senses(name: str) -> tuple[str, ...]:
    return tuple(sorted(set(name_of(name).senses)))


def _attributes(facts: list[Fact]) -> tuple[dict[str, Scalar], dict[str, Placeholder]]:
    """Return the attributes on which the documents agree, and a conflict for each other one."""
    first = max(facts, key=lambda fact: len(fact.details or {}))
    name = (first.details or {})["name"]
    agreed: dict[str, Scalar] = {}
    conflicts = {}
    for key in ATTRIBUTES:
        stating = [fact for fact in facts if key in (fact.details or {})]
        values = [str((fact.details or {})[key]) for fact in stating]
        spellings = {value: set(name_of(value).words) for value in values}
        fullest = max(spellings, key=lambda value: len(spellings[value]), default=None)
        if fullest and all(words <= spellings[fullest] for words in spellings.values()):
            agreed[key] = fullest
        elif fullest:
            conflicts[key] = Placeholder(
                question=f"What is the {key} of {name}?",
                reason=Reason.CONFLICT,
                source=first.source,
                why=f"stated as {'; '.join(spellings)}",
                values=tuple(spellings),
                evidence=tuple(item for fact in stating for item in fact.evidence),
            )
    return agreed, conflicts
