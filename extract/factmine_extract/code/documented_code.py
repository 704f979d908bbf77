"""Find the code that a documented claim could rest on."""

from dataclasses import dataclass

from factmine_extract.code.nodes import words_of
from factmine_extract.code.source import SourceFile
from factmine_extract.text.languages import WORDS, languages
from factmine_extract.text.ranking import stem
from factmine_ingest.syntax import text_of, walk

CAPABILITY = WORDS.phrases("code.capability")


@dataclass(frozen=True, slots=True)
class DefinitionTerms:
    """The words of one function or class, to match a claim against."""

    lines: range
    name: frozenset[str]
    words: frozenset[str]
    """The stems of its name, its file's, and the identifiers and short strings in it."""


def _identifier_stems(text: str) -> frozenset[str]:
    words = words_of(text)
    english = languages()[0]
    return frozenset(
        stem(w, english.stemmer) for w in words if len(w) > 1 and w not in english.stop_words
    )


def definition_terms(file: SourceFile) -> list[DefinitionTerms]:
    terms = []
    for definition in file.definitions:
        leaves = (
            n for n in walk(definition.node) if not n.named_child_count and "comment" not in n.type
        )
        code = " ".join(text for text in map(text_of, leaves) if " " not in text)
        name = _identifier_stems(f"{file.name.partition('.')[0]} {definition.name}")
        terms.append(DefinitionTerms(definition.lines, name, name | _identifier_stems(code)))
    return terms


def fit(claim: str, definition: DefinitionTerms) -> float:
    """Score a definition, or return 0 unless it has most of the claim's words, some in its name."""
    words = _identifier_stems(claim) - _identifier_stems(" ".join(WORDS.words("code.filler")))
    held, named = len(words & definition.words), len(words & definition.name)
    return (held + named) / len(words) if named and held > 0.55 * len(words) else 0
