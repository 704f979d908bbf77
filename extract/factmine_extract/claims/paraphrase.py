"""Judge a paraphrase with the entailment model."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from factmine_extract.claims.passages import Passage, Passages
from factmine_extract.local.store import LocalModels

_CANDIDATES, _JUDGED = 35, 2
_LIKE_WORD, _LIKE_VERB = 0.6, 0.7
_LEAST_COVER, _LEAST_LIKENESS = 0.75, 0.5
_LONGEST = 700
"""In characters. A longer passage holds any claim's words by chance; its parts are judged."""
_ENTAILED, _CONTRADICTED = 0.5, 0.95
_VERBS = re.compile(
    r"\b(?:shall|must|may|should|will|can) (?:(?:not|be|\w+ly) )*(\w+)(?: or (\w+))?", re.IGNORECASE
)
_AUXILIARIES = frozenset(("shall", "must", "may", "should", "not", "no", "some", "all"))


class Paraphrases:
    """Alone, the model backs a claim from any passage on a like subject. So a passage must
    first hold the words, or words of like meaning, that set the claim apart."""

    def __init__(self, passages: Passages, draft: Sequence[str], models: LocalModels) -> None:
        self._passages, self._models = passages, models
        self._uses = Counter(term for claim in draft for term in passages.terms(claim))

    def judge(self, claim: str) -> Iterator[tuple[Passage, bool]]:
        """Passages that entail it (True) or contradict it (False), the closest first."""
        closest = self._passages.closest(claim, 2 * _CANDIDATES)
        candidates = list(filter(_is_one_assertion, closest))[:_CANDIDATES]
        covers = self._covers(claim, candidates) if candidates else []
        held = [(c, p) for c, p in zip(covers, candidates, strict=True) if c >= _LEAST_COVER]
        if not held:
            return
        likeness = self._models.embedder().likeness(claim, [p.text for _, p in held])
        ranked = [
            (cover + alike, passage)
            for (cover, passage), alike in zip(held, likeness, strict=True)
            if alike >= _LEAST_LIKENESS
        ]
        for _, passage in sorted(ranked, key=lambda pair: -pair[0])[:_JUDGED]:
            odds = self._models.entailment().judge(passage.text, claim)
            if odds.contradiction >= _CONTRADICTED:
                yield passage, False
            elif odds.entailment >= _ENTAILED and self._holds_verb(claim, passage):
                yield passage, True

    def _holds_verb(self, claim: str, passage: Passage) -> bool:
        """The model takes "may disclose" for "may acquire" when all else agrees."""
        found, terms = _VERBS.search(claim), self._passages.terms
        verbs = [verb.lower() for verb in found.groups() if verb] if found else []
        if not verbs or terms(" ".join(verbs)) & terms(passage.text):
            return True
        vectors = self._models.embedder().embed_words([*verbs, *_words(passage.text)])
        return bool((vectors[: len(verbs)] @ vectors[len(verbs) :].T).max() >= _LIKE_VERB)

    def _covers(self, claim: str, candidates: list[Passage]) -> list[float]:
        passages = self._passages
        own = {w: terms for w in _words(claim) if (terms := passages.terms(w))}
        # A word in many of the draft's claims, such as a party's name, tells them apart least.
        weights = {w: passages.weight(min(t)) / max(self._uses[min(t)], 1) for w, t in own.items()}
        vocabulary = sorted({word for passage in candidates for word in _words(passage.text)})
        vectors = self._models.embedder().embed_words([*own, *vocabulary])
        alike = vectors[: len(own)] @ vectors[len(own) :].T >= _LIKE_WORD
        kin = {
            w: {vocabulary[i] for i in row.nonzero()[0]} for w, row in zip(own, alike, strict=True)
        }
        covers = []
        for passage in candidates:
            terms, words = passages.terms(passage.text), _words(passage.text)
            held = sum(weights[w] for w in own if own[w] & terms or kin[w].intersection(words))
            covers.append(held / (sum(weights.values()) or 1))
        return covers


def _is_one_assertion(passage: Passage) -> bool:
    """A lead-in says nothing without its items, and the model misjudges long passages."""
    text = passage.text
    return len(text) <= _LONGEST and not text.endswith(":") and not passage.has_parts


def _words(text: str) -> list[str]:
    return sorted(set(re.findall(r"[^\W\d_]{2,}", text.lower())) - _AUXILIARIES)
