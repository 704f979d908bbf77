"""Score a document's stated values against a query."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from factmine_extract.matching.glossary import Senses, glossary
from factmine_extract.matching.label_features import IDLE, LINKS, Worded
from factmine_extract.matching.label_scores import (
    LabelFit,
    LabelReading,
    LabelWay,
    acronyms_of,
    fit_label,
    senses_asked,
)
from factmine_extract.query.asked import AskedLabel, Query
from factmine_extract.text.languages import WORDS
from factmine_extract.values.label_words import name_of
from factmine_extract.values.stated import StatedValue, ValueLabel
from factmine_ingest.document import Document

FAINT, POSSIBLE, LIKELY, PROBABLE = 0.05, 0.5, 0.7, 0.9
"""The likelihoods from which a label is cited as close, forbids `not_stated`, gives an `uncertain`
fact, and gives a `supported` one. A wrong value costs more than an empty cell."""
_BY_FORM = 4.0
"""In log odds, the gain or loss of a label whose value has or lacks the field's form."""
_LONGEST_HEADER = 200
_BY_WORDS = LabelReading()


@dataclass(frozen=True, slots=True)
class Match:
    stated: StatedValue
    fit: LabelFit


def match(
    query: Query,
    values: Iterable[StatedValue],
    document: Document,
    reading: LabelReading = _BY_WORDS,
) -> list[Match]:
    """With no embedding model, only a label that has to do with the query is scored."""
    asked, form = query.label, form_of(query)
    matches = []
    for stated in values:
        has_form = form and any(form.search(document[cell]) for cell in stated.values.values())
        if reading.likeness or has_form or is_near(asked, stated.name):
            fit = _fit(asked, stated, document, reading)
            if form and fit.way is LabelWay.OTHER_WORDS:
                fit = fit.shifted(_BY_FORM if has_form else -_BY_FORM)
            matches.append(Match(stated, fit))
    return matches


def is_near(asked: AskedLabel, label: ValueLabel) -> bool:
    near = senses_near(asked)
    return bool(label.symbols) or any(
        not near.isdisjoint((*name.senses, name.run_together)) for name in label.names
    )


@lru_cache(maxsize=256)
def senses_near(asked: AskedLabel) -> Senses:
    """Return the senses of the query's words, and of those that the glossary lists for them."""
    names = (*asked.names, asked.described)
    kin = (glossary().kin(Worded(name, asked.which).listed) for name in names)
    acronyms = acronyms_of(asked)
    telling = senses_asked(asked).union(*kin) - IDLE - LINKS
    of_idle_names = {
        sense for name in asked.names if set(name.senses) <= IDLE | LINKS for sense in name.senses
    }
    return telling | of_idle_names | acronyms | {name.run_together for name in asked.names} - {""}


@lru_cache(maxsize=256)
def form_of(query: Query) -> re.Pattern[str] | None:
    """Return the pattern of a value whose form says what it is, as IP65 does."""
    if query.is_typed:
        return None
    forms = WORDS.table("fields.forms").items()
    known = (form for name, form in forms if re.search(name, query.field.spoken, re.IGNORECASE))
    return next(map(re.compile, known), None)


def _fit(
    asked: AskedLabel, stated: StatedValue, document: Document, reading: LabelReading
) -> LabelFit:
    label = stated.name
    spans = filter(None, (*stated.heading, stated.group))
    crossing = name_of(" ".join(document[span][:_LONGEST_HEADER] for span in spans))
    if stated.is_on_form and crossing.senses and senses_asked(asked).issuperset(crossing.senses):
        label = replace(label, names=(*(name + crossing for name in label.names), *label.names))
    around = frozenset((*crossing.senses, *name_of(stated.section).senses))
    return fit_label(asked, label, around, reading)
