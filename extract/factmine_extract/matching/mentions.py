"""Find the passages that speak of a matter, to tell "not stated" from "not found"."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from factmine_extract.matching.glossary import glossary
from factmine_extract.query.asked import Query
from factmine_extract.statements.chunks import sentences_and_rows
from factmine_extract.text.languages import language_of
from factmine_extract.values.field import Type
from factmine_extract.values.label_words import Name, measure_of, name_of
from factmine_extract.values.typed_reading import ValueReader, fits_measure
from factmine_ingest.document import Document, Span

_LEAST_SHARE = 0.5
"""The share of a name's words that makes a mention.

A needless "not found" costs a look; a false "not stated" costs the fact."""
_BY_MEASURE = 0.4
"""What a value of the right measure ranks as: below any passage that has the words."""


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

    def of_field(self, query: Query, values: ValueReader) -> list[Mention]:
        """Find a field by its names or description, or else by its measure, as a mass by "kg"."""
        field = query.field
        found = self.of_words([field.name, *field.aliases, field.description or ""])
        if field.type.is_numeric:
            found = [mention for mention in found if self._may_give(mention.span, query, values)]
        if found or field.type is not Type.QUANTITY or not any(map(measure_of, query.names[:1])):
            return found
        return [
            Mention(span, section, _BY_MEASURE)
            for span, section, _ in self._passages
            for read in [values.read(field, span, in_prose=True)]
            if any(value.unit and fits_measure(query.field, value) for value in read)
        ]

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
