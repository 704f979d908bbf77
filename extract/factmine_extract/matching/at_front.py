"""What the top of a document says without a label: its title, its date, and who issued it."""

import re

from factmine_extract.proposal import Basis, ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.text.dates import date_pattern
from factmine_extract.text.languages import WORDS
from factmine_extract.values.field import Type
from factmine_extract.values.fragments import Fragment, Fragments
from factmine_extract.values.label_words import ISSUERS, ORGANISATIONS, name_of, senses_of
from factmine_ingest.document import Kind, Span
from factmine_ingest.markers import section_depth

_TITLES = [name_of(title).senses for titles in WORDS.entries("fields.titles") for title in titles]
_DATED = senses_of("fields.own_date")
_ISSUER_NAME = ISSUERS | senses_of("fields.name")


def from_front(query: Query, fragments: Fragments) -> list[ValueProposal]:
    front = fragments.all[:60]
    if query.field.type is Type.DATE and any(set(name.senses) <= _DATED for name in query.names):
        dates = (
            f.span
            for f in front[:15]
            if date_pattern().fullmatch(f.text) and _stands_alone(f, fragments)
        )
        return [ValueProposal(span, span, Basis.PLACE) for span in dates][:1]
    if query.is_typed:
        return []
    if any(name.senses in _TITLES for name in query.names):
        cell = _title(front, fragments)
        return [ValueProposal(cell, cell, Basis.PLACE)] if cell else []
    if any(set(name.senses) <= _ISSUER_NAME for name in query.names):
        span = next((f.span for f in front[:2] if _is_organisation(f.text)), None)
        return [ValueProposal(span, span, Basis.LETTERHEAD)] if span else []
    return []


def _stands_alone(fragment: Fragment, fragments: Fragments) -> bool:
    return fragment.span == fragment.block.span and not fragments.beside(fragment, leftwards=True)


def _title(front: list[Fragment], fragments: Fragments) -> Span | None:
    """Find the largest type or the first heading. A number, a date or a firm may stand above it."""
    worded = [f for f in front if _is_worded(fragments.document[f.cell]) and not f.table]
    heading = next((f for f in worded if f.block.kind is Kind.HEADING), None)
    if heading is None or section_depth(heading.text):
        return None
    page = [
        (round(f.box[3] - f.box[1]), -f.index) for f in worded if f.box and f.index <= heading.index
    ]
    return fragments.all[-max(page)[1]].cell if page else heading.cell


def _is_worded(text: str) -> bool:
    is_number = re.fullmatch(r"\S+ ?[\d./-]+", text) is not None
    return not (is_number or date_pattern().fullmatch(text) or _is_organisation(text))


def _is_organisation(text: str) -> bool:
    words = name_of(text).words
    return (
        1 < len(words) < 7
        and words[-1] in ORGANISATIONS
        and (text.istitle() or text.isupper() or len(words[-1]) < 5)
    )
