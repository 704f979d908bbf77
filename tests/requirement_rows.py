"""The requirements of a small document, found without starting a job."""

from documents import read, write
from factmine.jobs.requirements.requirements_job import Requirements
from factmine.runtime.examination import Examination
from factmine_extract.local.model_store import NONE, LocalModels
from factmine_extract.statements.records.hints import NO_HINTS
from factmine_facts.evidence import Converted
from factmine_facts.gate.admit import Gate


def findings(path, hints=NO_HINTS):
    gate = Gate(Converted(str(path), "", read(path)), hints=hints)
    return Requirements(None).examine(Examination(gate, LocalModels(NONE)))


def mined(*blocks, hints=NO_HINTS, name="a.md"):
    return findings(write(name, "\n\n".join(blocks)), hints)


def rows(found):
    return [(fact.label, fact.claim) for fact in found.facts]
