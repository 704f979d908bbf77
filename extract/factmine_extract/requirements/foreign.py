"""Notice a document in a language for which there are no rules."""

from collections import Counter
from functools import cache
from typing import TYPE_CHECKING

from factmine_extract.text.languages import Language, languages
from factmine_extract.text.modality import modals_in
from factmine_ingest.document import Document, Kind

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_SAMPLED_CELLS, _SAMPLED_CHARACTERS = 60, 300
_LEAST_LETTERS = 25
"""The least length of a sampled paragraph or cell. Names and codes show no language."""
_LEAST_SAMPLE = 80
_MODAL_SHARE = 0.02
_SURE = 0.9


def language_without_rules(document: Document, likeliest: Language) -> str | None:
    """Return the ISO 639 code of the language of most of the prose, if it has no rules."""
    sample = _sample(document)
    if len(sample) < _LEAST_SAMPLE or _is_plainly_in(likeliest, sample):
        return None
    ranked = dict(_identifier().rank(sample))
    # "zxx" is the code for text that is in no language.
    known = ("zxx", *(language.code for language in languages()))
    # Two languages that have no rules may be hard to tell apart, and need not be.
    is_unknown = sum(ranked.get(code, 0) for code in known) < 1 - _SURE
    return str(next(iter(ranked))) if is_unknown else None


def _sample(document: Document) -> str:
    blocks = [block for block in document.blocks if block.kind is not Kind.CODE]
    spans = [
        span
        for block in blocks
        for span in block.cells or (block.span,)
        if span.end - span.start >= _LEAST_LETTERS
    ]
    spread = spans[:: len(spans) // _SAMPLED_CELLS + 1]
    texts = (document[span][:_SAMPLED_CHARACTERS] for span in spread)
    return " ".join(text for text in texts if _is_prose(text))


def _is_prose(text: str) -> bool:
    has_words = text.count(" ") > 2 or not text.isascii()
    return has_words and sum(map(str.isalpha, text)) > 0.5 * len(text)


def _is_plainly_in(language: Language, sample: str) -> bool:
    """Whether its stop words or modals show the language, which saves loading the identifier."""
    counts = Counter(sample.lower().split())
    stop_words = sum(counts[word] for word in counts.keys() & language.stop_words)
    plain_share: float = next(language.lists.entries("text.stop_word_share"))
    modals = sum(" " not in sample[m.start : m.end] for m in modals_in(sample, language) if m.binds)
    return stop_words >= plain_share * counts.total() or modals >= _MODAL_SHARE * counts.total()


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
