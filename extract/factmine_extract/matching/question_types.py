"""A question names no type, so a document's parameters show whether it asks for a figure."""

import re
from contextlib import suppress

from factmine_extract.local.model_store import LocalModels, ModelUnavailableError
from factmine_extract.matching.by_label import LabelSearch
from factmine_extract.matching.label_features import IDLE
from factmine_extract.matching.selection import Lookup
from factmine_extract.proposal import ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.text.languages import WORDS
from factmine_extract.text.unit_conversion import is_unit
from factmine_extract.values.field import Type
from factmine_extract.values.label_words import name_of
from factmine_extract.values.sheet import ValueSheet
from factmine_extract.values.typed_reading import ValueReader
from factmine_ingest.document import Document

_IDENTIFIER = re.compile(rf"\b{WORDS.pattern('ask.identifiers')}$", re.IGNORECASE)


def as_measured(
    query: Query, document: Document, reader: ValueReader, models: LocalModels | None
) -> Query:
    """Give the query the type and unit of the figure that the document has for it, if any."""
    field = query.field
    is_open = field.type is Type.TEXT and not _IDENTIFIER.search(field.name)
    if not (query.is_field and query.names and (is_open or field.type.is_numeric)):
        return query
    sheet = ValueSheet(document)
    query = _with_fuller_labels(query, sheet)

    def find(variant: Query, with_models: LocalModels | None = None) -> Lookup:
        """Look it up in rows and lines alone."""
        labels = LabelSearch(sheet, reader, [variant])
        found = labels.select(variant, with_models).lookup({})
        return found if found.is_tabled else Lookup()

    spellings = (field.name, *query.field.aliases)
    number = _typed(query, None)
    unit = field.unit or next(filter(None, map(_usual_unit, spellings)), None)

    def in_unit(with_models: LocalModels | None) -> Query | None:
        if unit is None or not sheet.values:
            return None
        measured = _typed(query, unit)
        found = find(measured, with_models)
        if field.unit or not found.proposals:
            return measured if found.proposals or found.is_settled else None
        first = found.proposals[0]
        printed = [value.unit for value in reader.read(number.field, first.value, first.unit)]
        return next((_typed(query, name) for name in printed if name and is_unit(name)), measured)

    if measured := in_unit(None):
        return measured
    found = find(number)
    if found.proposals and all(_is_figure(p, number, reader) for p in found.proposals):
        return number
    if models and not found:
        # The engine will meet the same lack, and report it.
        with suppress(ModelUnavailableError):
            measured = in_unit(models)
    return measured or (query if is_open and not found.is_settled else number)


def _with_fuller_labels(query: Query, sheet: ValueSheet) -> Query:
    """People leave out what goes without saying: "leakage" is the leakage current."""
    asked = [set(name.senses) - IDLE for name in query.label.names]
    labels = {name: None for parameter in sheet.values for name in parameter.name.names}
    if any(set(label.senses) - IDLE in asked for label in labels):
        return query
    fuller = []
    for label in (name for name in labels if any(a and a <= set(name.senses) for a in asked)):
        words = WORDS.phrases("claims.understood").sub("", " ".join(label.words)).split()
        needed = words[:-1] if words and _usual_unit(words[-1]) else words
        if any(set(name_of(" ".join(needed)).senses) - IDLE <= senses for senses in asked):
            fuller.append(label)
    # "Input" may be the voltage or the current.
    if len({label.senses[-1] for label in fuller}) != 1:
        return query
    aliases = (*query.field.aliases, *(" ".join(label.words) for label in fuller))
    return query.with_field(aliases=aliases)


def _typed(query: Query, unit: str | None) -> Query:
    return query.with_field(type=Type.QUANTITY if unit else Type.NUMBER, unit=unit)


def _usual_unit(name: str) -> str | None:
    units: dict[str, str] = WORDS.table("ask.units")
    ending = rf"s?(?: {WORDS.pattern('parameters.value_column')})?$"
    return next(
        (u for noun, u in units.items() if re.search(rf"(?i)\b(?:{noun}){ending}", name)), None
    )


def _is_figure(proposal: ValueProposal, number: Query, reader: ValueReader) -> bool:
    """Whether it has a unit or fills its cell, as the start of an address or a code does not."""
    has_unit = any(value.unit for value in reader.read(number.field, proposal.value, proposal.unit))
    end = (proposal.upper or proposal.value).end
    fills = proposal.value.start - proposal.holder.start < 3 and proposal.holder.end - end < 2
    return has_unit or fills or proposal.scale is not None
