"""Turn folders of PDFs, scans and Office files into facts, each with its evidence.

>>> import factmine
>>> result = factmine.requirements("corpora/pump-station/rev-a")
>>> result.facts[0].evidence_path, result.coverage.complete
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from factmine.errors import FactmineError as FactmineError
    from factmine.errors import UsageError as UsageError
    from factmine.jobs.anomalies import anomalies as anomalies
    from factmine.jobs.ask.ask_job import ask as ask
    from factmine.jobs.assess.assess_job import assess as assess
    from factmine.jobs.check import check as check
    from factmine.jobs.compare.compare_job import compare as compare
    from factmine.jobs.conflicts import conflicts as conflicts
    from factmine.jobs.convert import convert as convert
    from factmine.jobs.diagnose import diagnose as diagnose
    from factmine.jobs.mine.mine_job import mine as mine
    from factmine.jobs.requirements.requirements_job import requirements as requirements
    from factmine.jobs.result import Result as Result
    from factmine.jobs.saved import load_result as load_result
    from factmine.jobs.search.search_job import search as search
    from factmine.jobs.show import show as show
    from factmine.jobs.size import size as size
    from factmine.jobs.table.table_job import propose_fields as propose_fields
    from factmine.jobs.table.table_job import table as table
    from factmine.jobs.verify import verify as verify
    from factmine.review.carrying import carry_over as carry_over
    from factmine.saving import save_highlights as save_highlights
    from factmine.settings import FileSettings as FileSettings
    from factmine.settings import ModelSettings as ModelSettings
    from factmine.settings import Settings as Settings
    from factmine_extract.values.field import Field as Field
    from factmine_facts.assessment import Assessment as Assessment
    from factmine_facts.assessment import Verdict as Verdict
    from factmine_facts.coverage import Coverage as Coverage
    from factmine_facts.outcomes import Confidence as Confidence
    from factmine_facts.outcomes import Fact as Fact
    from factmine_facts.outcomes import Placeholder as Placeholder
    from factmine_facts.outcomes import Reason as Reason

# Loaded on first use, because every worker process imports this package.
_HOMES = {
    "FactmineError": "factmine.errors",
    "UsageError": "factmine.errors",
    "ask": "factmine.jobs.ask.ask_job",
    "assess": "factmine.jobs.assess.assess_job",
    "Assessment": "factmine_facts.assessment",
    "Verdict": "factmine_facts.assessment",
    "check": "factmine.jobs.check",
    "table": "factmine.jobs.table.table_job",
    "propose_fields": "factmine.jobs.table.table_job",
    "Field": "factmine_extract.values.field",
    "compare": "factmine.jobs.compare.compare_job",
    "conflicts": "factmine.jobs.conflicts",
    "anomalies": "factmine.jobs.anomalies",
    "diagnose": "factmine.jobs.diagnose",
    "mine": "factmine.jobs.mine.mine_job",
    "verify": "factmine.jobs.verify",
    "carry_over": "factmine.review.carrying",
    "save_highlights": "factmine.saving",
    "load_result": "factmine.jobs.saved",
    "convert": "factmine.jobs.convert",
    "requirements": "factmine.jobs.requirements.requirements_job",
    "search": "factmine.jobs.search.search_job",
    "show": "factmine.jobs.show",
    "size": "factmine.jobs.size",
    "Result": "factmine.jobs.result",
    "FileSettings": "factmine.settings",
    "ModelSettings": "factmine.settings",
    "Settings": "factmine.settings",
    "Coverage": "factmine_facts.coverage",
    "Confidence": "factmine_facts.outcomes",
    "Fact": "factmine_facts.outcomes",
    "Placeholder": "factmine_facts.outcomes",
    "Reason": "factmine_facts.outcomes",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'factmine' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
