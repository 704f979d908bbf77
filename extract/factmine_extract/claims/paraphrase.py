"""Find the passages that a claim may put in other words, and ask the entailment model."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

from factmine_extract.claims.passages import SourcePassage, SourcePassages
from factmine_extract.local.model_store import LocalModels
from factmine_extract.text.languages import Language, languages
from factmine_extract.text.ranking import content_stems
from factmine_extract.text.terms import terms_of
from factmine_extract.text.tokens import words

_CANDIDATES = 35
_LIKE_WORD = 0.6
_LEAST_COVER, _LEAST_LIKENESS = 0.4, 0.4
_FIGURE_WEIGHT = 0.25
_LONGEST = 700
"""In characters. A longer passage holds any claim's words by chance; its parts are judged."""
_ENTAILED, _CONTRADICTED = 0.9, 0.95


Uses = tuple[tuple[str, str, int], ...]
"""For each language and each stem of a claim, the number of the draft's claims that have it."""


class DraftWords:
    """A word in many of a draft's claims, such as a party's name, tells them apart least."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._sentences = sentences

    def uses(self, claim: str) -> Uses:
        return tuple((*key, self._counts[key]) for key in sorted(_stems_in_each_language(claim)))

    @cached_property
    def _counts(self) -> Counter[tuple[str, str]]:
        return Counter(
            key for sentence in self._sentences for key in _stems_in_each_language(sentence)
        )


class Paraphrases:
    """Alone, the model backs a claim from any passage on a like subject. So a passage must
    first hold the words, or words of like meaning, that set the claim apart."""

    def __init__(
        self, claim: str, uses: Uses, passages: SourcePassages, models: LocalModels
    ) -> None:
        self._claim, self._passages, self._models = claim, passages, models
        self._uses = {stem: n for code, stem, n in uses if code == passages.reading.language.code}
        self.closest = [passage for passage, _ in passages.closest(claim, 2 * _CANDIDATES)]
        """The closest passages by their words alone."""

    def candidates(self, is_wanted: Callable[[SourcePassage], bool]) -> list[SourcePassage]:
        """Return the likely passages, the closest first, or none unless one of them is wanted."""
        claim, passages = self._claim, list(filter(_is_one_assertion, self.closest))[:_CANDIDATES]
        covers = self._covers(claim, passages) if passages else []
        language = self._passages.reading.language
        figures = [term for term in terms_of(claim, language) if term.value]
        held = [
            (cover + _FIGURE_WEIGHT * has_figure, passage)
            for cover, passage in zip(covers, passages, strict=True)
            for terms in [terms_of(passage.text, language)]
            for has_figure in [any(figure.matches(term) for figure in figures for term in terms)]
            if cover >= _LEAST_COVER or has_figure
        ]
        embedder = self._models.embedder()
        if not any(is_wanted(passage) for _, passage in held):
            return []
        likeness = embedder.likeness(claim, [passage.text for _, passage in held])
        ranked = [
            (cover + alike, passage)
            for (cover, passage), alike in zip(held, likeness, strict=True)
            if alike >= _LEAST_LIKENESS or passage.is_value
        ]
        return [passage for _, passage in sorted(ranked, key=lambda pair: -pair[0])]

    def _covers(self, claim: str, candidates: list[SourcePassage]) -> list[float]:
        passages = self._passages
        stems = {word: terms for word in _words(claim) if (terms := passages.terms(word))}
        weights = {w: passages.weight(min(t)) / self._uses.get(min(t), 1) for w, t in stems.items()}
        texts = [f"{passage.context} {passage.text}" for passage in candidates]
        vocabulary = sorted({word for text in texts for word in _words(text)})
        vectors = self._models.embedder().embed_words([*stems, *vocabulary])
        alike = vectors[: len(stems)] @ vectors[len(stems) :].T >= _LIKE_WORD
        kin = {
            w: {vocabulary[i] for i in row.nonzero()[0]}
            for w, row in zip(stems, alike, strict=True)
        }
        covers = []
        for text in texts:
            terms, present = passages.terms(text), _words(text)
            held = sum(
                weights[w] for w in stems if stems[w] & terms or kin[w].intersection(present)
            )
            covers.append(held / (sum(weights.values()) or 1))
        return covers


def agrees(
    passage: SourcePassage, claim: str, language: Language, models: LocalModels
) -> bool | None:
    """Return True if the passage entails the claim, False if it contradicts it, and else None."""
    odds = models.entailment().judge(passage.premise, _in_figures_of(passage, claim, language))
    if odds.entailment >= _ENTAILED:
        return True
    return False if odds.contradiction >= _CONTRADICTED else None


def _in_figures_of(passage: SourcePassage, claim: str, language: Language) -> str:
    """The model cannot convert, so an equal quantity is put as the passage has it."""
    printed = [term for term in terms_of(passage.text, language) if term.value]
    for claimed in reversed(terms_of(claim, language)):
        equal = (term for term in printed if claimed.matches(term, passage.text))
        if claimed.value and claimed.value.unit and (same := next(equal, None)):
            claim = claim[: claimed.value.span.start] + same.text + claim[claimed.value.span.end :]
    return claim


def _stems_in_each_language(claim: str) -> set[tuple[str, str]]:
    return {
        (language.code, stem) for language in languages() for stem in content_stems(claim, language)
    }


def _is_one_assertion(passage: SourcePassage) -> bool:
    """A lead-in says nothing without its items, and the model misjudges long passages."""
    text = passage.text
    return len(text) <= _LONGEST and not text.endswith(":") and not passage.has_parts


def _words(text: str) -> list[str]:
    return sorted({word for word in words(text) if word.isalpha() and len(word) > 1})
