"""Where each line stands in its document. A result lists changes by weight, and facts first."""

from factmine.exports.drafts import as_placeholder, cited_claims
from factmine.exports.lines import Line
from factmine.results import ResultRecord
from factmine_facts.compare.change import Change
from factmine_facts.outcomes import Fact
from factmine_ingest.locators import parse_evidence_path


def places_in_documents(result: ResultRecord, lines: list[Line]) -> list[int]:
    """Return the rank of each line in document order."""
    keys: list[tuple[float, ...]] = [()] * len(lines)
    if result.draft:
        text = result.draft.markdown
        starts = {id(fact): start for start, _, fact in cited_claims(text, result.facts)}
        starts |= {
            id(placeholder): text.find(as_placeholder(placeholder))
            for placeholder in result.placeholders
        }
        keys = [(starts.get(id(line.of), len(text)),) for line in lines]
    elif result.changes and not result.fields:
        pairs = enumerate(result.documents or ())
        files = {name: at for at, pair in pairs for name in (pair.old, pair.new)}
        keys = [
            (files.get(line.source, 0), *place_of(line.of.fact))
            if isinstance(line.of, Change)
            else (len(files),)
            for line in lines
        ]
    ranks = {at: rank for rank, at in enumerate(sorted(range(len(lines)), key=keys.__getitem__))}
    return [ranks[at] for at in range(len(lines))]


def place_of(fact: Fact) -> tuple[float, ...]:
    """Return a key that sorts a fact within its file."""
    citation = parse_evidence_path(fact.evidence[0].evidence_path)
    if citation and citation.cell:
        return 0, int("".join(filter(str.isdigit, citation.cell[1])))
    tops = (region.box[1] for region in fact.evidence[0].regions[:1])
    return citation.numbers.start if citation else 0, *tops
