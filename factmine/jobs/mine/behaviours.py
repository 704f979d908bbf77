"""Have a model say what code does, and at which lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from factmine.jobs.picking import as_text, not_shown, objected
from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_each, scan_all
from factmine.runtime.run import Run
from factmine.runtime.scanning import Scan
from factmine.runtime.second_looks import Confirmation, Pick, confirm
from factmine_extract.code.source import SourceFile
from factmine_extract.excerpt import Excerpt, Place
from factmine_extract.llm.listing import DESCRIBING, Behaviour
from factmine_extract.llm.prompts import split_batches
from factmine_extract.llm.showing import Shown
from factmine_extract.statements.chunks import split_chunks
from factmine_facts.gate.backing import Refusal
from factmine_facts.outcomes import Fact, Findings, Placeholder, Reason
from factmine_ingest.discovery import Source
from factmine_ingest.document import Span

_BATCH_CHARACTERS = 8000
_NAME = re.compile(r"\w+")
_IN_BACKTICKS = re.compile(r"`([^`]+)`")

Described = tuple[tuple[Excerpt, Confirmation], ...]


def describe_code(run: Run, sources: list[Source]) -> Iterator[Findings]:
    replies = examine_each(run, dict.fromkeys(sources, _Describe()))
    for source, (described, refused) in zip(sources, replies, strict=True):
        yield from scan_all(run, _AdmitLines(described), [source] if described else [])
        yield Findings(placeholders=refused)


@dataclass(frozen=True, slots=True)
class _Describe:
    def examine(self, file: Examination) -> tuple[Described, tuple[Placeholder, ...]]:
        assert file.asker is not None
        batches = split_batches(split_chunks(file.document), _BATCH_CHARACTERS)
        picks, refused = [], []
        for reply, shown in file.asker.read(DESCRIBING, file.document, batches, file.entry):
            for behaviour in reply.behaviours:
                outcome = _as_pick(file, behaviour, shown)
                if isinstance(outcome, Pick):
                    picks.append(outcome)
                else:
                    refused.append(outcome)
        picks = sorted(dict.fromkeys(picks), key=lambda pick: pick.evidence)
        excerpts = (_excerpt(file, pick) for pick in picks)
        return tuple(zip(excerpts, confirm(file, picks), strict=True)), tuple(refused)


def _as_pick(file: Examination, behaviour: Behaviour, shown: Shown) -> Pick | Placeholder:
    claim, ends = as_text(behaviour.claim), (behaviour.first, behaviour.last)
    question = f"Does the code do this: “{claim}”?"
    if unknown := [name for name in ends if name not in shown.places]:
        return not_shown(question, unknown[0], file.source)
    first, last = sorted(shown.places[name] for name in ends)
    whole = Span(first.start, last.end)
    # A method may be named with its class, and a function with its module.
    known = set(_NAME.findall(f"{file.source} {file.document.text}"))
    named = _NAME.findall(" ".join(_IN_BACKTICKS.findall(claim)))
    invented = [name for name in named if name not in known]
    if invented or not claim:
        why = f"the file has no `{invented[0]}`" if invented else "the model made no claim"
        return file.gate.refuse(Refusal(question, Reason.UNSUPPORTED, why, [(whole, "context")]))
    return Pick(claim, tuple(line for line in shown.places.values() if whole.contains(line)))


def _excerpt(file: Examination, pick: Pick) -> Excerpt:
    first, last = (file.document.locate(pick.evidence[end])[0].number for end in (0, -1))
    opening = file.document[pick.evidence[0]].split()[0]
    return Excerpt((Place(range(first, last + 1), opening),), pick.statement)


@dataclass(frozen=True, slots=True)
class _AdmitLines:
    described: Described

    def scan(self, file: Scan) -> Findings:
        code = SourceFile(file.relative, file.text)
        outcomes: list[Fact | Placeholder] = []
        for excerpt, look in self.described:
            details = code.context(excerpt.places[0].lines[0]) | {"rests_on": "code"}
            placed = replace(excerpt, section=code.module, details=details)
            outcomes += file.admit([placed], look.basis, objected(look))
        return Findings.of(outcomes)
