"""Answer a field from a contract's own definitions, parties, cover and headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from factmine_extract.matching.agreements.agreement_parts import AgreementParts
from factmine_extract.matching.agreements.defined_terms import (
    DefinedTerm,
    Words,
    find_definitions,
    listed_words,
    words_in,
)
from factmine_extract.matching.agreements.headed_clauses import HeadedClause, find_clauses
from factmine_extract.matching.agreements.law import governing_law
from factmine_extract.matching.agreements.party_roles import (
    PartyRole,
    find_roles,
    is_organisation,
    is_role,
)
from factmine_extract.matching.agreements.stated_figures import StatedFigures
from factmine_extract.proposal import Basis, ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.text.languages import WORDS
from factmine_extract.values.field import Type
from factmine_extract.values.label_words import Name
from factmine_extract.values.typed_reading import ValueReader
from factmine_ingest.document import Span


def _listed(key: str) -> list[Words]:
    return [words_in(name) for names in WORDS.entries(f"agreements.{key}") for name in names]


_GENERIC = listed_words("fields.generic")
_OWN_DATE, _OWN_AMOUNT = listed_words("agreements.own_date"), listed_words("agreements.own_amount")
_QUALIFIERS = listed_words("agreements.qualifiers")
_LAW_NAMES, _AMOUNT_TERMS = _listed("law_names"), _listed("amount_terms")
_MOST_WORDS = 40
"""The most words of a meaning that is given as a field's text."""
_MOST_HOPS = 2
"""How often a term may be followed to another that it is defined as."""


@dataclass(frozen=True, slots=True)
class AgreementAnswer:
    proposals: list[ValueProposal] = field(default_factory=list)
    passages: list[Span] = field(default_factory=list)
    """Where the contract speaks of the field."""
    is_final: bool = False
    """The contract settles the matter, even if with no value. A guess would gainsay it."""


class AgreementFinder:
    def __init__(self, parts: AgreementParts, values: ValueReader) -> None:
        self._parts, self._values = parts, values

    def answer(self, query: Query) -> AgreementAnswer:
        names = self._names(query)
        if query.field.type is Type.BOOLEAN or not names:
            return AgreementAnswer()
        is_figure = query.field.type.is_number_or_date
        asks_law = WORDS.regex("agreements.asks_law").search(query.asked or "")
        if not is_figure and (asks_law or any(name in _LAW_NAMES for name in names)):
            headed = self._headed(_LAW_NAMES)
            laws = governing_law(self._parts, headed)
            return AgreementAnswer(laws or [], headed, is_final=laws is not None)
        answer = self._figure(query, names) if is_figure else self._words(query, names)
        if answer.proposals or answer.is_final:
            return answer
        headed = self._headed(names)
        stated = (self._figures.under_heading(query, clause) for clause in headed if is_figure)
        return AgreementAnswer(
            [p for proposals in stated for p in proposals], answer.passages + headed
        )

    @cached_property
    def _definitions(self) -> list[DefinedTerm]:
        return find_definitions(self._parts)

    @cached_property
    def _roles(self) -> list[PartyRole]:
        return find_roles(self._parts)

    @cached_property
    def _clauses(self) -> list[HeadedClause]:
        return find_clauses(self._parts)

    @cached_property
    def _figures(self) -> StatedFigures:
        return StatedFigures(self._parts, self._values)

    @cached_property
    def _identity(self) -> Words:
        """The words by which a question may name this contract: its title and its parties."""
        text = self._parts.text
        names = (text[name.start : name.end] for role in self._roles for name in role.names)
        return words_in(" ".join([text[: self._parts.cover.end], *names])) | _OWN_DATE

    def _names(self, query: Query) -> list[Words]:
        """The "date of the first payment" is not the date, but the "date of the lease" is."""
        names = [frozenset(name.words) for name in query.names]
        if not query.asked or not names:
            return names
        whole = max(names, key=len)
        stop_words = words_in(" ".join(self._values.language.stop_words))
        fitting = [name for name in names if whole - name - stop_words <= self._identity]
        return sorted(fitting, key=len, reverse=True)

    def _headed(self, names: list[Words]) -> list[Span]:
        return [c.text for c in self._clauses if any(name in c.matters for name in names)]

    def _defining(self, name: Words) -> list[DefinedTerm]:
        """A field may add a word such as "name" or "amount" to the term."""
        exact = [d for d in self._definitions if d.words == name]
        return exact or [d for d in self._definitions if d.words and d.words == name - _GENERIC]

    def _alike(self, key: str, names: list[Words]) -> Iterator[Words]:
        for entries in WORDS.entries(f"agreements.{key}"):
            for asked, printed, cue in entries:
                if words_in(asked) in names and re.search(cue, self._parts.text, re.IGNORECASE):
                    yield words_in(printed)

    def _figure(self, query: Query, names: list[Words]) -> AgreementAnswer:
        kind = query.field.type
        if kind is Type.DATE and any(name <= _OWN_DATE | self._kind for name in names):
            return AgreementAnswer(self._figures.own_date(query))
        for name in names:
            if (limits := self._figures.ratio_limit(query, name)) is not None:
                return AgreementAnswer(limits, is_final=True)
        defined = next(filter(None, map(self._defining, names)), [])
        found = self._from_definitions(query, defined)
        if kind is Type.MONEY and any(name <= _OWN_AMOUNT for name in names):
            is_exact = any(definition.words in names for definition in defined)
            found = (found if is_exact else []) or self._own_amount(query)
            return AgreementAnswer(found, _passages(defined))
        if kind is Type.DATE and not defined:
            for name in [*names, *self._alike("like_dates", names)]:
                defined = self._defining(name) or self._narrower(query, name)
                if defined:
                    found = self._from_definitions(query, defined)
                    break
        # A date that is defined by an event has no other. An amount may be stated elsewhere.
        is_final = kind is Type.DATE and any(not self._points_elsewhere(d) for d in defined)
        return AgreementAnswer(found, _passages(defined), is_final)

    @cached_property
    def _kind(self) -> Words:
        """The words of its title, such as "credit agreement"."""
        kinds = WORDS.pattern("agreements.kinds")
        title = re.search(rf"(?:\w+ )?{kinds}\b", self._parts.text[: self._parts.opening.end], re.I)
        return words_in(title[0] if title else "")

    def _narrower(self, query: Query, name: Words) -> list[DefinedTerm]:
        """Find terms such as "Revolving Maturity Date". The description chooses among several."""
        if name <= _GENERIC:
            return []
        described = words_in(query.for_reader) - name
        known = name | described | _QUALIFIERS
        found = [d for d in self._definitions if name < d.words <= known]
        return [d for d in found if d.words & described] or found

    def _own_amount(self, query: Query) -> list[ValueProposal]:
        if found := self._figures.on_cover(query):
            return found
        tranche = WORDS.regex("agreements.other_tranche")
        has_tranches = any(
            tranche.fullmatch(self._parts.document[d.term]) for d in self._definitions
        )
        for term in _AMOUNT_TERMS:
            if has_tranches and listed_words("agreements.revolving") <= term:
                continue
            stated = self._from_definitions(query, self._defining(term))
            if found := [proposal for proposal in stated if not self._is_share(proposal)]:
                return found
        return [] if has_tranches else self._figures.in_recitals(query)

    def _is_share(self, amount: ValueProposal) -> bool:
        lead = self._parts.text[amount.holder.start : amount.value.start]
        return WORDS.regex("agreements.share").search(lead) is not None

    def _from_definitions(
        self, query: Query, defined: list[DefinedTerm], hops: int = _MOST_HOPS
    ) -> list[ValueProposal]:
        found = [p for definition in defined for p in self._figures.defined(query, definition)]
        if found or not hops:
            return found
        meant = {words_in(self._parts.document[d.meaning]) for d in defined if not d.is_bracketed}
        others = [d for d in self._definitions if d.words in meant]
        return self._from_definitions(query, others, hops - 1)

    def _points_elsewhere(self, definition: DefinedTerm) -> bool:
        pointer = WORDS.regex("agreements.points_elsewhere")
        return pointer.match(self._parts.text, definition.meaning.start) is not None

    def _words(self, query: Query, names: list[Words]) -> AgreementAnswer:
        names = [name - listed_words("fields.name") or name for name in names]
        defined = next(filter(None, map(self._defining, names)), [])
        is_party = any(is_role(word) for name in query.names for word in _telling(name)[-1:])
        for name in names:
            if found := self._party(name, is_party=is_party):
                return AgreementAnswer(found)
        is_named = bool(defined) or any(role.words in names for role in self._roles)
        if is_party:
            alike = [] if is_named else self._alike("like_roles", names)
            found = next(filter(None, (self._party(name, is_party=True) for name in alike)), [])
            return AgreementAnswer(found, _passages(defined), is_named)
        meanings = [p for definition in defined for p in self._meaning(query, definition)]
        return AgreementAnswer(meanings, _passages(defined))

    def _meaning(self, query: Query, definition: DefinedTerm) -> list[ValueProposal]:
        """Propose the first sentence of a term's meaning, if that is short and has no blanks."""
        if definition.is_bracketed or self._points_elsewhere(definition):
            return []
        sentence = next(self._parts.sentences(definition.meaning))
        said = self._parts.document[sentence].rstrip(".; \n")
        if said.count(" ") >= _MOST_WORDS or re.search(r"__|\[|\n|:$", said):
            return []
        values = self._values.read(query.field, Span(sentence.start, sentence.start + len(said)))
        holder = Span(definition.term.start, sentence.end)
        return [ValueProposal(value.span, holder, Basis.DEFINITION) for value in values]

    def _names_in_role(self, words: Words) -> list[tuple[Span, int]]:
        """Return each name that is given this role, with the end of the words that give it."""
        roles = [role for role in self._roles if role.words == words and role.names]
        roles = [role for role in roles if role.is_defined] or roles
        return [(name, role.end) for role in roles for name in role.names]

    def _party(self, role: Words, *, is_party: bool) -> list[ValueProposal]:
        """A name in brackets comes before a role after "as"."""
        document = self._parts.document
        names = self._names_in_role(role)
        if names and (is_party or all(is_organisation(document[name]) for name, _ in names)):
            # The cover and the opening sentence spell one name in two ways.
            spellings = {words_in(document[name]): (name, end) for name, end in reversed(names)}
            return [
                ValueProposal(name, Span(name.start, end), Basis.ROLE)
                for words, (name, end) in spellings.items()
                if not any(words < other for other in spellings)
            ]
        return []


def _telling(name: Name) -> list[str]:
    return [word for word in name.words if not words_in(word) <= _GENERIC]


def _passages(definitions: list[DefinedTerm]) -> list[Span]:
    return [Span(min(d.term.start, d.meaning.start), d.meaning.end) for d in definitions]
