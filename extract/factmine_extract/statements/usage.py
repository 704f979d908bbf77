"""What a document's own sentences show: whom it binds, and which words it uses as verbs."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from factmine_extract.text.languages import Language
from factmine_extract.text.modality import find_undertakings, modals_in
from factmine_extract.text.subjects import subject_before

_DEFINED_TERM = re.compile(r"\([^()\"“«„]{0,40}[\"“«„] ?([A-ZÀ-Þ][\w -]{1,40}?) ?[\"”»“]\)")
_SHORT = 30
"""A text with fewer sentences cannot be expected to repeat itself."""
_SELDOM = 500
"""A contract names itself at least once in so many sentences."""
_SHARE_OF_DUTIES = 0.05
"""The least share of a contract's duties that have a contracting party as their subject."""
_SHARE_FORETOLD = 0.2
"""The least share of sentences in the future tense, for a tender that is written in it."""


@dataclass(frozen=True, slots=True)
class Phrasing:
    binds_parties: bool
    """It is a contract, a tender or a law, so that what it foretells it also demands."""
    subjects: frozenset[str]
    """The subjects that have several duties or a defined short name, in lower case."""
    verbs: frozenset[str]
    """The words that it puts where only a verb can stand."""


def usage_of(text: str, sentences: Sequence[str], language: Language) -> Phrasing:
    lists = language.lists
    contracting = lists.phrases("parties.contracting")
    bound: Counter[str] = Counter()
    roles = foretelling = 0
    for sentence in sentences:
        duties = [modal for modal in modals_in(sentence, language) if modal.binds]
        verbs = duties or find_undertakings(sentence, language)
        foretelling += bool(verbs and not duties)
        if verbs and (subject := subject_before(sentence[: verbs[0].start], language)):
            bound[subject.lower()] += bool(duties)
            roles += contracting.search(subject) is not None
    # A system's specification may mention its supplier, or the contract, in passing.
    count = len(sentences)
    binds_parties = (
        roles >= (1 if count < _SHORT else max(2, _SHARE_OF_DUTIES * bound.total()))
        or len(lists.phrases("parties.binding_document").findall(text)) > count // _SELDOM
        or (foretelling > _SHARE_FORETOLD * count and len(contracting.findall(text)) > 2)
    )
    subjects = {subject for subject, duties in bound.items() if duties > 1}
    if binds_parties:
        subjects |= {term.lower() for term in _DEFINED_TERM.findall(text)} & bound.keys()
    after_modals = lists.regex("grammar.verb_after_modal", re.NOFLAG).findall(text)
    return Phrasing(binds_parties, frozenset(subjects), frozenset(filter(None, after_modals)))
