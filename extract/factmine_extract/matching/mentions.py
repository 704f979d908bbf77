"""Find the passages that speak of a matter, to tell "not stated" from "not found"."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from factmine_extract.matching.glossary import glossary
from factmine_extract.matching.matches import form_of
from factmine_extract.query.asked import Query
from factmine_extract.statements.chunks import sentences_and_rows
from factmine_extract.text.languages import language_of
from factmine_extract.text.unit_conversion import is_comparable
from factmine_extract.values.field import Type
from factmine_extract.values.label_units import UNIT_ALONE, unit_in
from factmine_extract.values.label_words import Name, measure_of, name_of
from factmine_extract.values.typed_reading import ValueReader, fits_measure
from factmine_ingest.document import Document, Span

_LEAST_SHARE = 0.5
"""The share of a name's words that makes a mention.

A needless "not found" costs a look; a false "not stated" costs the fact."""
_BY_LOOKS = 0.4
"""What a value of the right measure or form ranks as: below any passage that has the words."""


@dataclass(frozen=True, slots=True)
class Mention:
    span: Span
    section: str | None
    closeness: float


class Mentions:
    """Searches the sentences, headings and table rows of one document."""

    def __init__(self, document: Document, set_aside: Sequence[Span]) -> None:
        self._document, self._set_aside = document, set(set_aside)

    def of_words(self, wordings: Iterable[str]) -> list[Mention]:
        """Return the passages that have most words of one of the wordings, the closest first."""
        names = [senses for text in wordings if (senses := self._telling(name_of(text)))]
        asked = frozenset[str]().union(*names)
        found = [
            Mention(span, section, max(len(n.intersection(senses)) / len(n) for n in names))
            for span, section, senses in (self._passages if names else ())
            if not asked.isdisjoint(senses)
        ]
        close = [mention for mention in found if mention.closeness >= _LEAST_SHARE]
        return sorted(close, key=lambda mention: -mention.closeness)

    def of_field(self, query: Query, values: ValueReader, taken: Sequence[Span]) -> list[Mention]:
        """Find a field by its names or description, or else by what its value would look like.

        `taken` has the values of the table's other fields."""
        field = query.field
        found = self.of_words([field.name, *field.aliases, field.description or ""])
        if field.type.is_numeric:
            found = [mention for mention in found if self._may_give(mention.span, query, values)]
        return found or [
            Mention(span, section, _BY_LOOKS)
            for span, section, _ in self._passages
            if any(
                not any(map(like.overlaps, taken)) for like in self._lookalikes(span, query, values)
            )
        ]

    def _lookalikes(self, passage: Span, query: Query, values: ValueReader) -> Iterator[Span]:
        """Yield what may be the value under any label: "IP65", "12 kg", or "kg" over a column."""
        field, document = query.field, self._document
        if form := form_of(query):
            yield from (
                Span(*m.span()) for m in form.finditer(document.text, passage.start, passage.end)
            )
        measure = field.unit or next(filter(None, map(measure_of, query.names[:1])), None)
        if field.type is not Type.QUANTITY or not measure:
            return
        read = values.read(field, passage, in_prose=True)
        yield from (value.span for value in read if value.unit and fits_measure(field, value))
        for cell in document.blocks[document.position_at(passage.start)].cells:
            bracketed = unit_in(document.text, cell)
            unit = document[bracketed or cell].rpartition(" ")[2]
            if UNIT_ALONE.fullmatch(unit) and is_comparable(unit, measure):
                yield passage

    def _may_give(self, passage: Span, query: Query, values: ValueReader) -> bool:
        """Whether it has the whole name, or its telling part and a figure of the field's kind."""
        senses = name_of(self._document[passage]).senses
        names = (*query.label.names, query.label.described)
        share = max(glossary().share(self._telling(name), senses) for name in names)
        return share == 1 or (share >= _LEAST_SHARE and bool(values.read(query.field, passage)))

    def _telling(self, name: Name) -> frozenset[str]:
        return frozenset(name.senses) - self._common or frozenset(name.senses)

    @cached_property
    def _common(self) -> frozenset[str]:
        stop_words = language_of(self._document.text).stop_words
        return frozenset(sense for word in stop_words for sense in name_of(word).senses)

    @cached_property
    def _passages(self) -> list[tuple[Span, str | None, tuple[str, ...]]]:
        return [
            (span, section.title, name_of(self._document[span]).senses)
            for span, _, section in sentences_and_rows(self._document, self._set_aside)
        ]
