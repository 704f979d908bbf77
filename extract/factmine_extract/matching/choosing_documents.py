"""Choose the documents that a question names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile
from math import log

from factmine_extract.matching.in_prose import is_prose
from factmine_extract.query.asked import Query
from factmine_extract.text.languages import WORDS, languages
from factmine_extract.values.label_words import NOUNS, name_of, senses_of
from factmine_extract.values.products import (
    FRONT,
    bare_word,
    file_stem,
    front_blocks,
    is_part_code,
    is_spelled_in,
)
from factmine_ingest.document import ROWS, Document, Kind

_VAGUE = senses_of("fields.no_subject")
_KINDS = senses_of("ask.kinds")
_LINK = re.compile(rf"\b{WORDS.pattern('fields.prepositions')} ")
_PRODUCT = re.compile(
    rf"(?:^|\t){WORDS.pattern('ask.product_label')} ?[:\t][:\s]*([^\t\n]+)", re.I | re.MULTILINE
)
_SENTENCE = re.compile(r"^[^:\n]* [^:\n]* [^:\n]*[.!?]$|^(?:\S+ ){15}.*$", re.MULTILINE)
_IN_TITLE, _IN_FRONT, _IN_BODY = 3.0, 2.0, 1.0
_CLOSE = 0.93


@dataclass(frozen=True, slots=True)
class Profile:
    """Where in one document each word, and each pair of words, of a subject stands."""

    prominence: dict[str, float]
    focus: float
    """The share of the field's own words that it holds."""
    strangers: tuple[str, ...] = ()
    """Words of the subject that do not name this document's product. A value must bear them."""
    leading: int = 0
    """In a question with no subject, how many words of the field's name are in its title."""


@dataclass(frozen=True, slots=True)
class _SubjectWord:
    key: str
    printed: str
    phrase: int
    is_name: bool
    is_needed: bool = True
    """A month or a quarter only tips the choice: documents spell them in many ways."""


def subject_words(query: Query) -> list[str]:
    words = [
        word for word in query.subject.split() if word.lower() not in languages()[0].stop_words
    ]
    return [sense for sense in name_of(" ".join(words)).senses if sense not in _VAGUE]


def profile(query: Query, source: str, document: Document) -> Profile:
    sheet, terms = _NamingPlaces(source, document), _terms(query)
    prominence = {term.key: sheet.prominence(term) for term in terms}
    for first, second in pairwise(terms):
        pair = f"{first.key} {second.key}"
        prominence[pair] = sheet.place_of(pair)
        if first.printed != second.printed and is_spelled_in(
            first.printed + second.printed, sheet.title
        ):
            prominence |= dict.fromkeys((first.key, second.key, pair), _IN_TITLE)
    shares = [sum(sheet.place_of(s) > 0 for s in n.senses) / len(n.senses) for n in query.names]
    is_owned = query.is_field and query.subject != query.field.name
    owner = [term for term in terms if term.phrase >= 0 and is_owned]
    return Profile(
        prominence,
        max(shares, default=0),
        tuple(dict.fromkeys(term.printed for term in sheet.strangers(owner, prominence))),
        0 if query.subject or not query.is_field else sheet.leading(query.field.name),
    )


def choose(query: Query, profiles: Sequence[Profile]) -> list[int]:
    """Return the positions of the best documents, or none if no document has a name it asks for."""
    terms = [term for term in _terms(query) if term.is_needed]
    codes = [term for term in terms if is_part_code(term.printed)]
    holders = {t: sum(p.prominence[t] > 0 for p in profiles) for t in profiles[0].prominence}

    def score(candidate: Profile) -> float:
        # A part number in a title decides, whatever else the question calls the part.
        is_titled = codes and all(candidate.prominence[term.key] == _IN_TITLE for term in codes)
        lacking = [term for term in terms if not candidate.prominence[term.key]]
        if not is_titled and (2 * len(lacking) > len(terms) or any(t.is_name for t in lacking)):
            return -1
        return sum(
            prominence * log(2 + len(profiles) / (1 + holders[term]))
            for term, prominence in candidate.prominence.items()
        )

    scores = list(map(score, profiles))
    best = [i for i, total in enumerate(scores) if total >= max(_CLOSE * max(scores), 0)]
    return sorted(best, key=lambda i: (-profiles[i].focus, -scores[i]))


def _terms(query: Query) -> list[_SubjectWord]:
    terms = []
    for number, phrase in enumerate(_LINK.split(query.subject)):
        for word in map(bare_word, phrase.split()):
            if is_part_code(word):
                terms.append(_SubjectWord(word.casefold(), word, number, is_name=True))
            elif word and word.lower() not in languages()[0].stop_words:
                is_name = word[0].isupper() or word[0].isdigit()
                senses = (sense for sense in name_of(word).senses if sense not in _VAGUE)
                terms += (
                    _SubjectWord(s, word, number, is_name and s not in _KINDS) for s in senses
                )
    for period in WORDS.phrases("ask.period").findall(query.field.at or ""):
        if not period.islower() and (period_senses := name_of(period).senses):
            is_year = period.isdigit()
            terms.append(
                _SubjectWord(" ".join(period_senses), period, -1, is_year, is_needed=is_year)
            )
    return terms


class _NamingPlaces:
    """The places in which a document says what it is about."""

    def __init__(self, source: str, document: Document) -> None:
        self._document, text = document, document.text
        front = front_blocks(document)
        headings = [document[block.span] for block in front if block.kind is Kind.HEADING]
        self._stem = file_stem(source)
        products = _PRODUCT.findall(text[: 2 * FRONT])
        self._own_names = " | ".join([*headings[:1], self._stem, *products])
        self.title = " | ".join([*headings, self._stem, *products])
        self._is_of_product = bool(products or WORDS.phrases("ask.sheet_title").search(self.title))
        self._untabled = " ".join(document[block.span] for block in front if block.kind not in ROWS)
        texts = {_IN_TITLE: self.title, _IN_FRONT: text[:FRONT], _IN_BODY: text}
        self._senses = {w: f" {' '.join(name_of.__wrapped__(t).senses)} " for w, t in texts.items()}

    def place_of(self, senses: str) -> float:
        return max((w for w, text in self._senses.items() if f" {senses} " in text), default=0)

    def prominence(self, term: _SubjectWord) -> float:
        document = self._document
        if is_spelled_in(term.printed, self.title):
            return _IN_TITLE
        if not is_part_code(term.printed):
            return self.place_of(term.key)
        if not is_spelled_in(term.printed, document.text):
            return 0
        margins = (document[block.span] for block in document.blocks if block.kind is Kind.MARGIN)
        # A file is often named by the order code, which adds letters to the part number.
        if self._stem.casefold().startswith(term.key) or is_spelled_in(
            term.key, " | ".join(margins)
        ):
            return _IN_TITLE
        return _IN_FRONT if is_spelled_in(term.printed, document.text[:FRONT]) else _IN_BODY

    def leading(self, name: str) -> int:
        """Count the first words of a name that name this document, as in "Birch pump mass".

        "Loan amount" is a label, even in a loan estimate."""
        words = name.split()
        if words[0].lower() in NOUNS or is_spelled_in(name, self._document.text):
            return 0
        titled = takewhile(lambda word: is_spelled_in(word, self._own_names), words[:-1])
        # One word of a lesser heading, such as "Maximum ratings", names nothing.
        runs = (n for n in range(2, len(words)) if is_spelled_in(" ".join(words[:n]), self.title))
        return max([len(list(titled)), *runs])

    def strangers(
        self, terms: list[_SubjectWord], prominence: dict[str, float]
    ) -> list[_SubjectWord]:
        untitled = [term for term in terms if prominence[term.key] < _IN_TITLE]
        if not untitled or any(is_part_code(t.printed) for t in terms if t not in untitled):
            return []
        if passing := self._in_passing([t for t in untitled if t.is_name and prominence[t.key]]):
            return passing
        if any(is_part_code(term.printed) for term in terms):
            return []
        if self._is_of_product:
            phrases = (list(phrase) for _, phrase in groupby(terms, key=lambda term: term.phrase))
            return [] if any(self._is_named(phrase, prominence) for phrase in phrases) else untitled
        # "The cedar pump" is not the pump of this title.
        return [
            word
            for word, noun in pairwise(terms)
            if word.phrase == noun.phrase
            and (prominence[word.key], prominence[noun.key]) == (0, _IN_TITLE)
        ]

    def _is_named(self, phrase: list[_SubjectWord], prominence: dict[str, float]) -> bool:
        """Whether a phrase names the product. A table's ingredient, or a like name, does not."""
        telling = [term for term in phrase if term.key not in _KINDS]
        places = [prominence[term.key] for term in telling]
        if _IN_TITLE in places:
            return min(places) >= _IN_FRONT
        return all(is_spelled_in(term.printed, self._untabled) for term in telling)

    def _in_passing(self, names: list[_SubjectWord]) -> list[_SubjectWord]:
        """Return the names that only its sentences mention, as in "See also the Alder."."""
        document = self._document
        if not names or (is_prose(document) and not self._is_of_product):
            return []
        listed = "\n".join(
            document[block.span]
            if block.cells or block.kind is Kind.HEADING
            else _SENTENCE.sub("", document[block.span])
            for block in document.blocks
        )
        return [
            term
            for term in names
            if is_spelled_in(term.printed, document.text)
            and not is_spelled_in(term.printed, listed)
        ]
