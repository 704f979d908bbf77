"""Find a field in running text: after its name in a sentence, or by the reader model."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from factmine_extract.local.model_store import LocalModels
from factmine_extract.proposal import Basis, ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.text.languages import WORDS, Language
from factmine_extract.text.sentences import split_sentences
from factmine_extract.values.field import Type
from factmine_extract.values.fragments import Fragments
from factmine_extract.values.label_words import name_of, printed_words
from factmine_extract.values.typed_reading import ValueReader, fits_measure
from factmine_ingest.document import Document, Kind, Span

_LINK = re.compile(
    rf"(?:^|\b{WORDS.pattern('fields.before_name')} )((?:[\w’'/-]+ ){{1,5}}?)"
    rf"{WORDS.pattern('fields.after_name')}$",
    re.IGNORECASE,
)
_THIS = re.compile(rf"\b{WORDS.pattern('fields.before_own_noun')}([^\W\d_]{{4,}})")
_BLANK = re.compile(
    rf"__|\[|\.{{4}}|(?:^|\(){WORDS.pattern('fields.fill_in_verbs')}\b", re.IGNORECASE
)
_MOST_RANKED, _MOST_READ = 80, 4
_LEAST_LIKENESS = 0.39
_LEAST_SCORE, _SURE_SCORE = 5, 9.5
"""Thresholds for the reader's margin, adjusted by the passage's likeness to the question."""
_LONGEST_PASSAGE = 1200
_LONG_PARAGRAPH, _PROSE_SHARE = 150, 0.6


def is_prose(document: Document) -> bool:
    """Whether it is mostly paragraphs, as a contract is and a form is not."""
    lengths = (block.span.end - block.span.start for block in document.blocks if not block.cells)
    return sum(n for n in lengths if n > _LONG_PARAGRAPH) > _PROSE_SHARE * len(document.text)


class ProseFinder:
    def __init__(self, fragments: Fragments, language: Language, values: ValueReader) -> None:
        self._fragments, self._document = fragments, fragments.document
        self._language, self._values = language, values

    @cached_property
    def sentences(self) -> list[Span]:
        cells = {f.cell: None for f in self._fragments.all if f.block.kind is not Kind.HEADING}
        text = self._document.text
        spans = (span for cell in cells for span in split_sentences(text, cell))
        return [span for span in spans if text.count(" ", span.start, span.end) > 3]

    @cached_property
    def is_prose(self) -> bool:
        return is_prose(self._document)

    @cached_property
    def _own_noun(self) -> str:
        """What the document calls itself, as in "this Agreement" or "this lease"."""
        nouns = Counter(noun.lower() for noun in _THIS.findall(self._document.text))
        ranked = (noun for noun, _ in nouns.most_common() if noun not in self._language.stop_words)
        return next(ranked, "document")

    def after_name(self, query: Query) -> Iterator[ValueProposal]:
        """Propose a figure after its name: "The power is 5 kW", "a loan amount of $162,000"."""
        if not query.field.type.is_number_or_date:
            return
        names = [set(name.senses) for name in query.names]
        stems = re.compile("|".join(re.escape(w[:4]) for n in query.names for w in n.words), re.I)
        for sentence in self.sentences:
            if not stems.search(self._document.text, sentence.start, sentence.end):
                continue
            for value in self._values.read(query.field, sentence, in_prose=True):
                before = self._document.text[sentence.start : value.span.start]
                starts = [word.start for word in printed_words(before)][-13:]
                links = (_LINK.match(before, start) for start in starts)
                if any(link and set(name_of(link[1]).senses) in names for link in links):
                    yield ValueProposal(value.span, sentence, Basis.SENTENCE)

    def by_reader(
        self, query: Query, under_heading: list[Span], models: LocalModels, *, strict: bool
    ) -> list[ValueProposal]:
        """`strict` asks for sentences that hold the field's whole name."""
        best = self._best_sentences(query, under_heading, models, strict)
        if not best:
            return []
        passages = [self._document[sentence] for _, sentence in best]
        pointers = models.reader().read_each(query.asked_of(self._own_noun), passages)
        answers = []
        for (likeness, sentence), pointer in zip(best, pointers, strict=True):
            answer = Span(sentence.start + pointer.start, sentence.start + pointer.end)
            headed = any(span.overlaps(sentence) for span in under_heading)
            score = pointer.margin + 25 * (likeness - 0.5) + 4 * headed
            score += 3 * _holds_name(self._document[sentence][:_LONGEST_PASSAGE], query)
            answers.append((score, sentence, answer))
        for score, sentence, answer in sorted(answers, key=lambda answer: -answer[0]):
            spans = self._answer(query, sentence, answer) if score > _LEAST_SCORE else []
            if spans and self._holds_reworded(query, sentence, answer, models):
                basis = Basis.READER if score > _SURE_SCORE else Basis.WEAK_READER
                return [ValueProposal(span, sentence, basis) for span in spans]
        return []

    def _holds_reworded(
        self, query: Query, sentence: Span, answer: Span, models: LocalModels
    ) -> bool:
        """With neither a type nor a description to check it by, an answer must be given twice."""
        if query.is_typed or not query.is_bare:
            return True
        again = models.reader().read(f"Which {query.field.spoken}?", self._document[sentence])
        return answer.overlaps(Span(sentence.start + again.start, sentence.start + again.end))

    def _best_sentences(
        self, query: Query, under_heading: list[Span], models: LocalModels, strict: bool
    ) -> list[tuple[float, Span]]:
        names = [set(name.senses) for name in query.names]
        question = query.asked_of(self._own_noun)
        asked = set(name_of(question).senses) - self._language.stop_words
        scored = []
        for sentence in self.sentences:
            text = self._document[sentence]
            senses = set(name_of(text[:_LONGEST_PASSAGE]).senses)
            headed = any(span.overlaps(sentence) for span in under_heading)
            named = 1.0 if headed else max(len(name & senses) / len(name) for name in names)
            if named < (1 if strict else 0 if query.is_typed else 0.5):
                continue
            if not query.is_typed or self._typed_values(query, sentence):
                scored.append((named + len(asked & senses) / max(len(asked), 1), sentence))
        scored = sorted(scored, key=lambda pair: -pair[0])[:_MOST_RANKED]
        if not scored:
            return []
        texts = [self._document[sentence] for _, sentence in scored]
        likeness = models.embedder().likeness(question, texts)
        pairs = zip(likeness, scored, strict=True)
        ranked = sorted(pairs, key=lambda pair: -pair[0] - 0.15 * pair[1][0])[:_MOST_READ]
        return [(alike, sentence) for alike, (_, sentence) in ranked if alike > _LEAST_LIKENESS]

    def _typed_values(self, query: Query, sentence: Span) -> list[Span]:
        if query.field.type is Type.BOOLEAN:
            return []
        values = self._values.read(query.field, sentence, in_prose=True)
        return [value.span for value in values if fits_measure(query.field, value)]

    def _answer(self, query: Query, sentence: Span, answer: Span) -> list[Span]:
        if query.is_typed:
            spans = [span for span in self._typed_values(query, sentence) if span.overlaps(answer)]
            return spans if query.field.many else spans[:1]
        # "The laws of Sweden" repeats the question; "Sweden" answers it.
        asked = {sense for name in query.names for sense in name.senses}
        words = printed_words(self._document[answer])
        echoes = [
            i for i, word in enumerate(words) if asked.intersection(name_of(word.text).senses)
        ]
        if _holds_name(self._document[answer], query) or self._is_run_of_labels(sentence, query):
            return []  # The field's own name, as in a heading, or its neighbour's in a form.
        if echoes and echoes[-1] == len(words) - 1:
            words.pop()
        elif echoes and words[echoes[-1] + 1].text.lower() in _links_after(echoes[-1]):
            words = words[echoes[-1] + 1 :]
        while words and words[0].text.lower() in self._language.stop_words:
            words.pop(0)
        if not words or _BLANK.search(self._document[answer]):
            return []
        kept = Span(answer.start + words[0].start, answer.start + words[-1].end)
        return [value.span for value in self._values.read(query.field, kept)]

    def _is_run_of_labels(self, sentence: Span, query: Query) -> bool:
        """Running text has function words."""
        text = self._document[sentence]
        is_wordless = self._language.stop_words.isdisjoint(text.lower().split())
        return is_wordless or _has_name_run_together(text, query)


def _holds_name(text: str, query: Query) -> bool:
    """Whether it has all of a name of several words. A single word turns up by chance."""
    senses = set(name_of(text).senses)
    return any(len(name.senses) > 1 and senses.issuperset(name.senses) for name in query.names)


def _has_name_run_together(text: str, query: Query) -> bool:
    """OCR drops the spaces of a form's label. Running text would have kept them."""
    parts = query.field.name.casefold().split()
    return len(parts) > 1 and "".join(parts) in re.findall(r"\w+", text.casefold())


def _links_after(position: int) -> frozenset[str]:
    """Late in an answer, "in" seldom leads to the value: "the substantive laws in force"."""
    return WORDS.words("fields.before_early_answer" if position < 3 else "fields.before_answer")
