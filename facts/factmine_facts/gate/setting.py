"""Whether a claim and a passage stand under the same headings, lead-ins, row and column."""

from collections.abc import Iterator

from factmine_extract.claims.cell_sentences import Choice
from factmine_extract.claims.draft import Claim
from factmine_extract.claims.passages import SourcePassage, SourcePassages
from factmine_extract.claims.proper_names import proper_names
from factmine_extract.statements.statement_text import Wording
from factmine_extract.text.languages import Language
from factmine_extract.text.terms import TermKind, keys_of, telling_keys, terms_of
from factmine_extract.text.tokens import words
from factmine_facts.gate.confidence import Rating
from factmine_facts.gate.departures import Departure, Objection
from factmine_facts.gate.differences import differences
from factmine_facts.gate.fingerprint import fingerprint
from factmine_facts.outcomes import Confidence

_QUALIFYING = (TermKind.NEGATION, TermKind.CONDITION, TermKind.HEDGE)
_SHORT_CELLS = 12
"""The limit on the characters of both cells. Longer ones may put one thing in other words."""


class Setting:
    def __init__(self, claim: Claim, passage: SourcePassage, passages: SourcePassages) -> None:
        self._claim, self._passage, self._passages = claim, passage, passages
        self._language = passages.reading.language
        self._above = " ".join((*claim.wording.subject, claim.introduction))

    def objections(self) -> Iterator[Objection]:
        yield from self._other_label()
        yield from (_said_of(choice, rival) for choice, rival in self._rivals())
        yield from self.other_headings()
        yield from self._other_cells()

    def other_things(self) -> Iterator[Objection]:
        """Yield the objections that hold in any wording: another id, row, column or product."""
        names = proper_names(self._claim) | set(words(self._above))
        yield from self._other_label()
        for choice, rival in self._rivals():
            chosen, named = set(words(choice.name)), set(words(rival))
            is_sibling = len(chosen - named) == len(named - chosen) == 1
            if choice.is_of_table or (is_sibling and named - chosen <= names):
                yield _said_of(choice, rival)
        yield from (o for o in self.other_headings() if o.departure is Departure.SUBJECT)
        yield from self._other_cells()

    def _other_label(self) -> Iterator[Objection]:
        claim, label = self._claim, self._passage.statement.label
        if claim.label in self._passages.labels and claim.label != (label and label.text):
            yield Objection(Departure.NAME, claim.label)

    def _rivals(self) -> Iterator[tuple[Choice, str]]:
        for choice in (*self._passage.choices, *self._passages.sections_of(self._passage)):
            if rival := self._rival(choice):
                yield choice, rival

    def doubts(self) -> Iterator[Rating]:
        """Yield doubts about a claim's headings and lead-in, where the source lacks their words."""
        claim, known = self._claim, self._known()
        if self._telling(claim.introduction) - known:
            yield Confidence.UNCERTAIN, "its lead-in in the draft is not in the source"
        if any(self._telling(h) - known - self._passages.prose for h in claim.wording.subject):
            yield Confidence.SUPPORTED, "its heading in the draft is not in the source"

    def has_same_introduction(self) -> bool:
        """Return whether the claim has the words of the source's lead-in, if any of them matter."""
        stated = self._telling(self._passage.introduction)
        return not stated or stated <= self._keys(f"{self._claim.sentence} {self._above}")

    def dropped_introduction(self) -> list[str]:
        """Return the source's lead-in, if it is dropped and denies, hedges or sets a condition."""
        lead_in = self._passage.introduction
        is_qualifying = any(term.kind in _QUALIFYING for term in terms_of(lead_in, self._language))
        return [lead_in] if is_qualifying and not self.has_same_introduction() else []

    def _known(self) -> set[str]:
        passage = self._passage
        return self._keys(
            " ".join((passage.text, passage.context, *passage.statement.section.headings))
        )

    def _keys(self, text: str) -> set[str]:
        return keys_of(text, self._language)

    def _telling(self, text: str) -> set[str]:
        return telling_keys(text, self._language)

    def _rival(self, choice: Choice) -> str | None:
        """Return another row, column or section, if the claim names that one and not this."""
        if choice.all == (choice.name,):
            return None
        above, chosen = self._telling(self._above), self._keys(choice.name)
        said = self._keys(self._claim.sentence) | above
        stated = self._keys(self._passage.text)
        around = stated if choice.is_of_table else self._passages.keys_under(self._passage)
        foreign = (said - around) | (above - chosen - stated)
        for name in choice.all:
            other = self._telling(name) or self._keys(name)
            is_named = 2 * len(said & other) >= len(other) and not other.isdisjoint(foreign)
            if is_named and len((said & other) - chosen) > len((said & chosen) - other):
                return name
        return None

    def other_headings(self) -> Iterator[Objection]:
        """Object if only one side's heading denies, or the two name different things of a kind."""
        passage, language = self._passage, self._language
        claimed = " ".join((*self._claim.wording.subject[-1:], self._claim.introduction))
        stated = " ".join(passage.wording.subject[-1:])
        is_denied = [
            _is_denied(text, language) for text in (claimed, f"{stated} {passage.introduction}")
        ]
        is_fragment = not passage.wording.text.endswith(".")
        is_at_odds = is_denied[0] != is_denied[1] and (is_denied[0] or is_fragment)
        if is_at_odds and not _is_denied(f"{self._claim.sentence} {passage.text}", language):
            yield Objection(Departure.NEGATION, claimed.strip() or stated)
        for heading in self._claim.wording.subject:
            for other in passage.wording.subject if self._telling(heading) - self._known() else ():
                if _differ_in_one_word(heading, other):
                    yield Objection(Departure.SUBJECT, f"the source says it of “{other}”")

    def _other_cells(self) -> Iterator[Objection]:
        """Object if a column that both tables have holds something else."""
        claimed, statement = self._claim.wording, self._passage.statement
        if not claimed.cells or not statement.header:
            return
        document = self._passages.reading.document
        columns = {fingerprint(document[cell]).casefold() for cell in statement.header.cells}
        stated = Wording("", cells=tuple((name, document[cell]) for name, cell in statement.row))
        found = differences(Wording("", cells=claimed.cells), stated, self._language)
        for difference in found:
            is_shared = difference.old and fingerprint(difference.name).casefold() in columns
            if is_shared and (
                not difference.new or len(difference.old + difference.new) < _SHORT_CELLS
            ):
                yield Objection(Departure.SUBJECT, f"its cell under “{difference.name}”")


def _said_of(choice: Choice, rival: str) -> Objection:
    return Objection(Departure.SUBJECT, f"the source says it of “{choice.name}”, not of “{rival}”")


def _differ_in_one_word(heading: str, other: str) -> bool:
    """Return whether two headings differ as "Kestrel mixer" and "Heron mixer" do."""
    first, second = words(heading), words(other)
    return len(first) == len(second) > 1 and sum(map(str.__ne__, first, second)) == 1


def _is_denied(text: str, language: Language) -> bool:
    return any(term.kind is TermKind.NEGATION for term in terms_of(text, language))
