"""Hold a proposal to a feature that a document lists."""

from dataclasses import dataclass

from factmine_extract.features.feature_engine import Feature
from factmine_extract.proposal import Basis
from factmine_extract.statements.statement_text import one_line
from factmine_facts.gate.backing import Backing
from factmine_facts.outcomes import Role, Scalar
from factmine_ingest.document import Document, Span

ATTRIBUTES = ("priority", "status", "quarter")


@dataclass(frozen=True, slots=True)
class FeatureProposal:
    feature: Feature
    disputed: frozenset[str] = frozenset()
    """Attributes that other documents give otherwise, and that are left out."""
    needs_code: bool = False


def hold_feature(proposal: FeatureProposal, document: Document) -> Backing:
    feature = proposal.feature
    spans = {key: span for key, span in feature.attributes.items() if key not in proposal.disputed}
    stated = {key: document[span] for key, span in spans.items()}
    cited: list[tuple[Span, Role]] = [(feature.statement, "statement")]
    cited += [(span, "context") for span in spans.values() if not feature.statement.contains(span)]
    name = one_line(document[feature.name])
    details: dict[str, Scalar] = {"name": name, **stated, "rests_on": "docs"}
    if feature.is_ticked is not None:
        details["ticked"] = feature.is_ticked
    told = ", ".join(stated[key] for key in ATTRIBUTES if key in stated)
    claim = f"{name} ({told})" if told else name
    basis = Basis.LABEL if "\t" in document[feature.statement] else Basis.PART
    return Backing(
        claim,
        cited,
        Basis.NAMED_IN_CODE if proposal.needs_code else basis,
        (feature.section,) if feature.section else (),
        fields={"details": details},
    )
