"""The digests by which a report knows what a decision is about."""

import json
from hashlib import sha256
from pathlib import Path

from factmine.exports.lines import Line
from factmine.results import ResultRecord
from factmine.settings import Settings
from factmine_extract.statements.statement_text import subject_of
from factmine_facts.assessment import Assessment
from factmine_facts.compare.change import Change


def project_of(result: ResultRecord, settings: Settings) -> str:
    """Identify a project by its job and its root folder, since its files may come and go."""
    return _digest(result.job, str((settings.root or Path()).resolve()))


def wording_of(line: Line) -> str:
    """Return a digest of all that a reviewer answers to, which excludes a heading's number."""
    if isinstance(line.of, Change):
        about = line.of.old.claim if line.of.old else None
    elif isinstance(line.of, Assessment):
        about = line.of.item
    else:
        about = line.of.field if line.of else None
    around = line.context, line.title, line.attributes, subject_of([line.section])
    pictures = filter(None, [line.pictures])
    return _digest(line.label, line.text, line.value, about, *around, *pictures)


def _digest(*parts: object) -> str:
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]
