"""Whether a claim is about the product, and the part of it, that a parameter is stated for."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from factmine_extract.statements.sections import Outline
from factmine_extract.text.languages import WORDS
from factmine_extract.values.label_words import senses_of
from factmine_extract.values.products import ProductNames, is_code, name_words
from factmine_extract.values.stated import StatedValue
from factmine_facts.judge.claimed_words import terms
from factmine_ingest.document import Span

_KINDS = WORDS.words("claims.kinds_of_product")
_LINKS = senses_of("claims.links")


@dataclass(frozen=True, slots=True)
class Subject:
    names: tuple[str, ...]
    """The claim's words that name the document's product."""
    rest: tuple[str, ...]
    """Its phrases without them."""


class Subjects:
    def __init__(self, parameters: Sequence[StatedValue], outline: Outline, source: str) -> None:
        self._parameters, self._outline, self._document = parameters, outline, outline.document
        self.names = ProductNames(outline.document, source)

    def of(self, phrases: Sequence[str]) -> Subject:
        names: list[str] = []
        rest = []
        for phrase in phrases:
            chunks = phrase.split()
            count = self._name_length(chunks)
            names += name_words(" ".join(chunks[:count]))
            rest.append(" ".join(chunks[count:]))
        kept = (phrase for phrase in rest if phrase and not (names and self._is_maker(phrase)))
        return Subject(tuple(names), tuple(kept))

    def _is_maker(self, phrase: str) -> bool:
        """Whether it is a proper name from the top of the document, other than a label's words."""
        is_proper = phrase.istitle() and not is_code(phrase)
        is_known = self.names.opening.issuperset(name_words(phrase))
        return is_proper and is_known and self._label_terms.isdisjoint(terms(phrase))

    def _name_length(self, chunks: Sequence[str]) -> int:
        """Count the chunks that name the product. "Power MOSFET" must not excuse "power factor"."""
        known = len(self.names.opening_name(" ".join(chunks)))
        ends = range(len(chunks), 0, -1)
        count = next((n for n in ends if len(name_words(" ".join(chunks[:n]))) <= known), 0)
        after = name_words(" ".join(chunks[count:]))
        is_proper = [not chunk.islower() for chunk in chunks[:count]]
        name_terms = frozenset(terms(" ".join(chunks[:count])))
        is_capitalised = any(is_proper[1:]) or (any(is_proper) and not after)
        is_label = name_terms in self._labels if is_capitalised else name_terms <= self._label_terms
        if any(map(is_code, chunks[:count])) or (count and not is_label):
            if len(after) < 2 and all(map(self._is_kind, after)):
                return len(chunks)
            return max((n + 1 for n in range(count) if is_proper[n]), default=0)
        return len(chunks) if _KINDS.issuperset(name_words(" ".join(chunks))) else 0

    def _is_kind(self, word: str) -> bool:
        """Whether it names the product's kind, as in "the KX20 diode". A label's word does not."""
        is_described = word in self.names.opening and not is_code(word) and len(word) > 2
        return word in _KINDS or (is_described and self._label_terms.isdisjoint(terms(word)))

    @cached_property
    def _label_terms(self) -> set[str]:
        return {sense for label in self._labels for sense in label}

    @cached_property
    def _labels(self) -> set[frozenset[str]]:
        named = (p.name for p in self._parameters if self._has_figure(p) and not p.is_across)
        labels = (
            n for name in named for n in name.names[:1] if not self.names.stated >= set(n.words)
        )
        return {frozenset(name.senses) for name in labels}

    def _has_figure(self, parameter: StatedValue) -> bool:
        return any(is_code(self._document[cell][:4]) for cell in parameter.values.values())

    def other_column(self, parameter: StatedValue, said: set[str]) -> str | None:
        """Return the heading that the claim names, if that is not the parameter's own."""
        parameter_terms = self._terms(parameter.heading) | self._terms(parameter.labels)
        for heading in self._headings[parameter.table, parameter.is_across]:
            if (self._terms(heading) & said) - parameter_terms - _LINKS:
                return " ".join(self._document[span] for span in heading)
        return None

    def has_named_column(self, parameter: StatedValue, said: set[str]) -> bool:
        """Whether the claim names the parameter's column, or there is no column to choose."""
        headings = self._headings[parameter.table, parameter.is_across]
        if not parameter.heading or len(headings) < 2:
            return True
        shared = set.intersection(*map(self._terms, headings))
        return bool((self._terms(parameter.heading) - shared - _LINKS) & said)

    def headings_of(self, parameter: StatedValue) -> Sequence[tuple[Span, ...]]:
        """Return all the headings of the parameter's table."""
        return list(self._headings[parameter.table, parameter.is_across])

    def place_terms(self, parameter: StatedValue) -> set[str]:
        spans = (*parameter.heading, *parameter.name.conditions, *filter(None, [parameter.group]))
        over = " ".join((*self._outline.headings_at(parameter.place), parameter.setting))
        return self._terms(spans) | set(terms(over))

    def other_section(self, parameter: StatedValue, names: Sequence[str]) -> str | None:
        """Where each product has a section like the others, return another that the claim names."""
        path = self._outline.headings_at(parameter.place)
        foreign = set(names) - set(name_words(" ".join(path)))
        for other, labels in self._sections.items() if path and foreign else ():
            other_title, title = name_words(other[-1]), name_words(path[-1])
            shared = labels & self._sections[path]
            is_like = 2 * len(shared) >= len(labels | self._sections[path])
            is_like = is_like or (
                len(title) == len(other_title) > 1 and title[-1] == other_title[-1]
            )
            if is_like and foreign & set(name_words(" ".join(other))):
                return other[-1]
        return None

    def _terms(self, spans: Sequence[Span]) -> set[str]:
        return {term for span in spans for term in terms(self._document[span])}

    @cached_property
    def _headings(self) -> defaultdict[tuple[int, bool], dict[tuple[Span, ...], None]]:
        found: defaultdict[tuple[int, bool], dict[tuple[Span, ...], None]] = defaultdict(dict)
        for parameter in self._parameters:
            if parameter.heading:
                found[parameter.table, parameter.is_across][parameter.heading] = None
        return found

    @cached_property
    def _sections(self) -> dict[tuple[str, ...], set[tuple[str, ...]]]:
        """The labels under each path of headings."""
        found: dict[tuple[str, ...], set[tuple[str, ...]]] = {}
        for parameter in self._parameters:
            if path := self._outline.headings_at(parameter.place):
                name = parameter.name
                found.setdefault(path, set()).add(
                    name.names[0].senses if name.names else name.symbols
                )
        return found
