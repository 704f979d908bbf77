"""The keys by which the index finds a passage or a file, and those that a claim looks for."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from factmine.runtime.examination import Examination
from factmine_extract.claims.draft import Claim
from factmine_extract.claims.passages import SourcePassage
from factmine_extract.claims.proper_names import proper_names
from factmine_extract.query.from_claim import figure_claim
from factmine_extract.text.languages import Language
from factmine_extract.text.ranking import stem
from factmine_extract.text.terms import Term, TermKind, figures_of, terms_of
from factmine_extract.text.tokens import words
from factmine_extract.text.value import Value
from factmine_extract.values.label_parts import bare_symbol
from factmine_extract.values.label_words import name_of
from factmine_extract.values.products import name_words
from factmine_facts.coverage import PLANTED
from factmine_facts.gate.fingerprint import fingerprint
from factmine_facts.judge.claimed_words import terms

_ANY_LABEL = "*"
"""A row that has only a symbol may be spelled out in any words."""


@dataclass(frozen=True, slots=True)
class FileKeys:
    """Each string holds keys between spaces."""

    language: str
    passages: tuple[str, ...]
    names: str
    """The words that may name its product."""
    labels: str
    """The senses and symbols of its parameters."""
    words: str
    """All that a name in a claim may stand for, if it has parameters."""


@dataclass(frozen=True, slots=True)
class ToKeys:
    """A job that lists a file's keys. It knows no claim, so the cache serves it for any draft."""

    def examine(self, file: Examination) -> FileKeys:
        passages, judge, language = file.gate.passages, file.figure_judge, file.reading.language
        file.entry.leave_out(PLANTED, len(passages.planted))
        labels: set[str] = set()
        for name in (parameter.name for parameter in judge.parameters):
            labels.update(name.symbols, *(label.senses for label in name.names))
            labels.update(() if name.names else [_ANY_LABEL])
        known = {*labels, *judge.words, *judge.product_words, *judge.setting_terms()}
        return FileKeys(
            language.code,
            tuple(" ".join(sorted(_passage_keys(passage, language))) for passage in passages.all),
            " ".join(sorted(judge.product_words)),
            " ".join(sorted(labels)),
            " ".join(sorted(known)) if labels else "",
        )


@dataclass(frozen=True)
class PassageQuery:
    """A claim's keys, for the passages in one language."""

    claim: Claim
    language: Language

    @cached_property
    def words(self) -> set[str]:
        """The words that a passage needs to back or oppose the claim, unless a model says so."""
        return self._stems(TermKind.WORD) | self.names

    @cached_property
    def names(self) -> set[str]:
        """The names that a passage needs to back the claim, whatever a model says."""
        return self._stems(TermKind.NAME)

    @cached_property
    def counts(self) -> set[str]:
        """Its numbers that have no unit, and so cannot be converted."""
        return _numbers([value for value in self._figures if not value.unit])

    @cached_property
    def numbers(self) -> set[str]:
        return _numbers(self._figures)

    @cached_property
    def units(self) -> str:
        return _units(self._figures)

    @cached_property
    def copy(self) -> str:
        return _copy(self.claim.sentence)

    @cached_property
    def above(self) -> set[str]:
        text = " ".join((*self.claim.wording.subject, self.claim.introduction))
        return _stems(text, self.language) - self.words

    @property
    def all(self) -> set[str]:
        return {*self.words, *self.numbers, *self.above, self.units, self.copy}

    @property
    def _terms(self) -> tuple[Term, ...]:
        return terms_of(self.claim.sentence, self.language)

    @cached_property
    def _figures(self) -> list[Value]:
        return [term.value for term in self._terms if term.value]

    def _stems(self, kind: TermKind) -> set[str]:
        # A date may be written in other words, and a year may be part of one.
        texts = (t.text for t in self._terms if t.kind is kind and not _is_date(t))
        return _stems(" ".join(texts), self.language)


@dataclass(frozen=True, slots=True)
class SheetQuery:
    """A claim's keys, for the files' parameters. It is empty if the claim gives no figure."""

    labels: frozenset[str] = frozenset()
    """The keys of which a parameter needs one to bear on the claim."""
    names: tuple[frozenset[str], ...] = ()
    """The spellings of each name in it. No parameter settles it in a file that has none."""
    opening: frozenset[str] = frozenset()
    """The spellings of its first word, whose capital shows nothing."""

    @classmethod
    def of(cls, claim: Claim) -> "SheetQuery":
        if (parsed := figure_claim(claim.sentence)) is None:
            return cls()
        text, proper = " ".join(parsed.phrases), proper_names(claim)
        chunks = text.split()
        is_opening = bool(chunks) and claim.sentence.startswith(chunks[0])
        return cls(
            frozenset((*terms(text), *map(bare_symbol, chunks), _ANY_LABEL)),
            tuple(_spellings(c) for c in chunks if not proper.isdisjoint(name_words(c))),
            _spellings(chunks[0]) if is_opening else frozenset(),
        )


def product_words(claim: Claim) -> set[str]:
    """Return the words that may name a product, which matters only to a claim with a figure."""
    has_figure = any(map(str.isdigit, claim.sentence))
    return set(name_words(" ".join((*claim.wording.subject, claim.sentence)) if has_figure else ""))


def _spellings(chunk: str) -> frozenset[str]:
    """A code is not known by its parts, as KX20 would then be in every sheet of its series."""
    senses = name_of(chunk).senses if chunk.isalpha() else ()
    return frozenset((*name_words(chunk), bare_symbol(chunk), *senses))


def _passage_keys(passage: SourcePassage, language: Language) -> set[str]:
    texts = passage.text, passage.context
    figures = [value for text in texts for value in figures_of(text, language)]
    stems = _stems(" ".join(texts), language)
    return {*stems, *_numbers(figures), _units(figures), _copy(passage.text)}


def _is_date(term: Term) -> bool:
    return term.key[:4].isdigit()


def _stems(text: str, language: Language) -> set[str]:
    return {stem(word, language.stemmer) for word in words(text)}


def _numbers(figures: list[Value]) -> set[str]:
    ends = (end for value in figures for end in (value.value, value.upper) if end is not None)
    return {f"#{abs(float(end))}" for end in ends}


def _units(figures: list[Value]) -> str:
    return "@" + ",".join(sorted({"".join(v.unit.split()) for v in figures if v.unit}))


def _copy(text: str) -> str:
    return "=" + sha256(fingerprint(text).encode(errors="replace")).hexdigest()[:16]
