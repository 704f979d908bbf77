"""The labels of a document, with the type of value that each has."""

from factmine_extract.local.model_store import NONE, LocalModels
from factmine_extract.matching.field_search import FieldEngine
from factmine_extract.values.field import Field, Type
from factmine_ingest.document import Document, Span


def labelled_fields(document: Document) -> list[Field]:
    engine = FieldEngine(document, [], LocalModels(NONE))
    fields: dict[str, Field] = {}
    for candidate in engine.labels.forms.labels:
        label = document[candidate.span]
        words = candidate.name.names[0].words
        if (
            not 0 < len(words) < 5
            or not label[0].isupper()
            or any(map(str.isdigit, "".join(words)))
        ):
            continue
        slots = next(filter(None, engine.labels.forms.slots.ways(candidate, typed=False)), [])
        if (
            engine.labels.forms.is_plain(candidate)
            and slots
            and 0 < len(document[slots[0].span]) < 80
        ):
            name = label.partition("(")[0].partition("[")[0].strip() if candidate.unit else label
            kind = type_of(engine, document, slots[0].span, slots[0].unit)
            fields.setdefault(" ".join(words), Field(name=name, type=kind))
    return list(fields.values())


def type_of(engine: FieldEngine, document: Document, span: Span, unit: Span | None) -> Type:
    """Return the narrowest type that the whole of a text is a value of."""
    for kind in (Type.DATE, Type.MONEY, Type.PERCENT, Type.QUANTITY, Type.NUMBER, Type.BOOLEAN):
        values = engine.values.read(Field(name="value", type=kind), span, unit, in_prose=not unit)
        if len(values) == 1 and values[0].span == span:
            is_code = kind is Type.NUMBER and document[span].isdecimal() and len(document[span]) > 3
            return Type.TEXT if is_code or (kind is Type.NUMBER and values[0].upper) else kind
    return Type.TEXT
