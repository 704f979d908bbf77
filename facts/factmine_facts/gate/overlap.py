"""Which terms of a passage a claim keeps, and which it adds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from factmine_extract.text.languages import Language
from factmine_extract.text.terms import Term, TermKind, are_rivals, terms_of

_LONGEST_FRAGMENT = 3


@dataclass(frozen=True, slots=True, eq=False)
class Clause:
    """A clause, or a phrase that a pause or a conjunction sets off."""

    opener: Term | None
    terms: tuple[Term, ...]

    @property
    def content(self) -> list[Term]:
        return [term for term in self.terms if term.is_content]

    @property
    def is_condition(self) -> bool:
        return self.opener is not None and self.opener.kind is TermKind.CONDITION

    @property
    def is_break(self) -> bool:
        return self.opener is not None and self.opener.text == ";"

    @property
    def negations(self) -> int:
        return sum(term.kind is TermKind.NEGATION for term in self.terms)


@dataclass(frozen=True)
class Overlap:
    claim_text: str
    passage_text: str
    context_text: str
    """What stands over the passage or before it, whose words a claim may use too."""
    language: Language
    is_value: bool = False
    """The passage is a cell or a label's value, whose words have no order to keep."""

    @cached_property
    def claim(self) -> Sequence[Term]:
        return terms_of(self.claim_text, self.language)

    @cached_property
    def passage(self) -> Sequence[Term]:
        return terms_of(self.passage_text, self.language)

    @cached_property
    def context(self) -> Sequence[Term]:
        return terms_of(self.context_text, self.language)

    @cached_property
    def kept(self) -> set[Term]:
        """The passage's content that the claim has."""
        # A figure that the claim has changed is objected to, and is no limit that it drops.
        figures = [term for term in self.added if term.value]
        numbers = {end for t in self.claim if t.value for end in (t.value.value, t.value.upper)}
        return {
            term
            for term in self.passage
            if term.is_content
            and (
                self.among(term, self.claim)
                or _is_among_numbers(term, numbers)
                or any(are_rivals(term, figure) for figure in figures)
            )
        }

    @cached_property
    def added(self) -> list[Term]:
        """The claim's content that neither the passage nor its context has."""
        known = (*self.passage, *self.context)
        return [term for term in self.claim if term.is_content and not self.among(term, known)]

    @cached_property
    def added_words(self) -> list[Term]:
        return [term for term in self.added if term.kind is TermKind.WORD]

    @cached_property
    def spare(self) -> int:
        """How many of the claim's words the passage lacks. Each may stand for one that it drops."""
        return sum(
            t.is_content and not t.value and not self.among(t, self.passage) for t in self.claim
        )

    @cached_property
    def share(self) -> float:
        """The share of the claim's words and names that the passage or its context has."""
        named = [term for term in self.claim if term.is_content and not term.value]
        return sum(term not in self.added for term in named) / max(len(named), 1)

    @cached_property
    def distance(self) -> int:
        """The number of words and names that only one of the two has."""
        lost = [term for term in self.passage if term.is_content and term not in self.kept]
        return sum(not term.value for term in (*lost, *self.added))

    @cached_property
    def clauses(self) -> list[Clause]:
        return self._clauses_of(self.passage)

    @cached_property
    def claim_clauses(self) -> list[Clause]:
        return self._clauses_of(self.claim)

    @cached_property
    def used(self) -> list[Clause]:
        """The fewest of the passage's clauses that hold all that the claim keeps."""
        left, chosen = {term.key for term in self.kept}, set()
        while left:
            best = max(
                self.clauses,
                key=lambda clause: (
                    len(left.intersection(term.key for term in clause.content)),
                    -sum(term not in self.kept for term in clause.content),
                ),
            )
            chosen.add(best)
            left -= {term.key for term in best.content}
        return [clause for clause in self.clauses if clause in chosen]

    def among(self, term: Term, others: Sequence[Term]) -> bool:
        return any(other.is_content and term.matches(other, self.passage_text) for other in others)

    def listed(self, term: Term | None, key: str) -> bool:
        return term is not None and term.text.lower() in self.language.lists.words(f"claims.{key}")

    def says(self, text: str, key: str) -> bool:
        return self.language.lists.phrases(f"claims.{key}").search(text) is not None

    def is_verb(self, term: Term) -> bool:
        """Recognise a modal or an auxiliary. No other verbs are known."""
        return term.kind is TermKind.MODAL or self.listed(term, "auxiliaries")

    def is_fragment(self, clause: Clause) -> bool:
        """Return whether the clause is a short noun phrase, as an item of a list is."""
        return len(clause.content) <= _LONGEST_FRAGMENT and not any(
            self.is_verb(term)
            or term.kind is TermKind.FIGURE
            or (index and self.listed(term, "articles"))
            for index, term in enumerate(clause.terms)
        )

    def _clauses_of(self, terms: Sequence[Term]) -> list[Clause]:
        openers: list[Term | None] = [None]
        groups: list[list[Term]] = [[]]
        for term in terms:
            opens = self.listed(term, "conjunctions") or self.listed(term, "relatives")
            if not (opens or term.kind in (TermKind.PAUSE, TermKind.CONDITION)) or term.text == ":":
                groups[-1].append(term)
            elif groups[-1] or (openers[-1] and openers[-1].kind is TermKind.CONDITION):
                openers.append(term)
                groups.append([])
            else:
                openers[-1] = term
        return [Clause(opener, tuple(group)) for opener, group in zip(openers, groups, strict=True)]


def _is_among_numbers(term: Term, numbers: set[float | bool | str | None]) -> bool:
    """Return whether `numbers` has the term's bare number, or both ends of its range."""
    value = term.value
    if value is None or value.value not in numbers:
        return False
    return not value.unit if value.upper is None else value.upper in numbers
