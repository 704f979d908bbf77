"""A document as the sentences, rows and cells that a claim can be set against."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

from factmine_extract.claims.cell_sentences import Choice, TableWords, table_words
from factmine_extract.statements.planted import planted_blocks
from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_extract.statements.statement_text import Wording, one_line, subject_of
from factmine_extract.text.languages import WORDS
from factmine_extract.text.ranking import content_stems, weight
from factmine_extract.text.sentences import split_sentences
from factmine_extract.text.terms import vocabulary
from factmine_extract.text.tokens import words
from factmine_ingest.document import Span

_INLINE_ITEM = re.compile(r"(?<![\w)])\((?:[a-h]|[ivx]{1,4}|\d)\) (?=\w)")
_LABELLED = re.compile(r"[^:]{2,50}: .{1,40}")
_LONG_SENTENCE = 250
_SHORT_CELL = 80
_CONTEXT_WEIGHT = 0.7
HEADING_WEIGHT = 0.1
"""The weight of the headings that a claim stands `under`: enough to choose among equals."""


@dataclass(frozen=True, slots=True, eq=False)
class SourcePassage:
    span: Span
    statement: Statement
    wording: Wording
    """What a claim must be, to be this passage whole."""
    text: str
    """Its words as one sentence, with its lead-ins or with the names of its row and column."""
    lead_ins: tuple[Span, ...] = ()
    antecedent: Span | None = None
    """The sentence before it, if it points back."""
    choices: tuple[Choice, ...] = ()
    """Its row and its column, among the others."""
    above: str = ""
    """The words of its antecedent, or of its table's caption."""
    introduction: str = ""
    """The lead-in of its list, if it is a whole sentence without it."""
    is_value: bool = False
    """A cell with its headers, or a label with its value: its words have no order to keep."""
    is_whole: bool = True
    has_parts: bool = False
    """It has several sentences, of which each is a passage too."""

    @property
    def context(self) -> str:
        return one_line(*self.statement.section.headings, self.above, self.introduction)

    @property
    def premise(self) -> str:
        """Its text with its context, for a model to read."""
        headings = (f"{heading}." for heading in subject_of(self.statement.section.headings)[-2:])
        return one_line(*headings, self.above, self.introduction, self.text)


class SourcePassages:
    def __init__(self, reading: Reading) -> None:
        self.reading, self._document = reading, reading.document
        self.planted = set(planted_blocks(reading.document))
        self._tables = table_words(reading)
        self._section_keys: dict[int, set[str]] = {}
        kept = (s for s in reading.with_headers() if s.block.span not in self.planted)
        self.all: list[SourcePassage] = []
        for _, group in groupby(kept, key=lambda statement: statement.block.span):
            self.all += self._of_block(list(group))
        self._holders: defaultdict[str, dict[int, float]] = defaultdict(dict)
        for position, passage in enumerate(self.all):
            for term in self.terms(one_line(*passage.wording.subject[-2:], passage.above)):
                self._holders[term][position] = _CONTEXT_WEIGHT
            for term in self.terms(passage.text):
                self._holders[term][position] = 1

    @cached_property
    def is_agreement(self) -> bool:
        return WORDS.phrases("agreements.itself").search(self._document.text) is not None

    def terms(self, text: str) -> set[str]:
        return set(content_stems(text, self.reading.language))

    def weight(self, term: str) -> float:
        return weight(len(self.all), len(self._holders.get(term, ())))

    def closest(
        self, claim: str, count: int, under: tuple[str, ...] = ()
    ) -> list[tuple[SourcePassage, float]]:
        """Return the passages that hold most of its rarer words and, among equals, the shortest."""
        scores: defaultdict[int, float] = defaultdict(float)
        weights = {term: self.weight(term) for term in sorted(self.terms(claim))}
        for term, term_weight in weights.items():
            for position, share in self._holders.get(term, {}).items():
                scores[position] += term_weight * share
        for term in sorted(self.terms(" ".join(under)) - weights.keys()):
            for position in self._holders.get(term, {}).keys() & scores.keys():
                scores[position] += HEADING_WEIGHT * self.weight(term)
        best = sorted(scores, key=lambda i: (-round(scores[i], 6), len(self.all[i].text), i))
        return [(self.all[i], scores[i] / sum(weights.values())) for i in best[:count]]

    @cached_property
    def labels(self) -> set[str]:
        return {s.label.text for s in self.reading.statements if s.label}

    @cached_property
    def prose(self) -> set[str]:
        """The keys of the words that it uses, as a draft's heading may."""
        return vocabulary(self._document.text, self.reading.language)

    def keys_under(self, passage: SourcePassage) -> set[str]:
        """Return the keys of all the words in a passage's section."""
        section = passage.statement.section
        if (start := section.blocks[0].span.start) not in self._section_keys:
            text = self._document[Span(start, section.blocks[-1].span.end)]
            self._section_keys[start] = vocabulary(text, self.reading.language)
        return self._section_keys[start]

    def sections_of(self, passage: SourcePassage) -> list[Choice]:
        """Return each heading over a passage, among the headings beside that one."""
        path = subject_of(passage.statement.section.headings)
        choices = [
            Choice(heading, tuple(self._subsections[path[:depth]]), is_of_table=False)
            for depth, heading in enumerate(path)
        ]
        label = passage.statement.label
        if label and label.text in self._worded_labels:
            choices.append(Choice(label.text, self._worded_labels))
        return choices

    @cached_property
    def _worded_labels(self) -> tuple[str, ...]:
        """A heading such as "Unit 4" may be read as an id, and still says what its text is of."""
        return tuple(sorted(label for label in self.labels if " " in label))

    @cached_property
    def _subsections(self) -> defaultdict[tuple[str, ...], dict[str, None]]:
        found: defaultdict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
        # A heading that opens the document with no text of its own is its title, and no section.
        title = self._document.blocks[:1]
        sections = (s.section for s in self.reading.statements if s.section.blocks != title)
        for headings in {section.headings: None for section in sections}:
            path = subject_of(headings)
            for depth, heading in enumerate(path):
                found[path[:depth]][heading] = None
        return found

    def _of_block(self, statements: list[Statement]) -> Iterator[SourcePassage]:
        block, table = statements[0].block, self._tables.get(statements[0].block.span)
        before = None
        for statement in statements:
            sentences = split_sentences(self._document.text, statement.span)
            whole = self._passage(statement, statement.span, before if not block.cells else None)
            if table and statement.row and len(whole.wording.text) < _SHORT_CELL:
                whole = self._cell(whole, table)
            yield replace(whole, has_parts=len(sentences) > 1 and not whole.is_value)
            for sentence in sentences:
                if len(sentences) > 1:
                    yield self._passage(statement, sentence, before)
                yield from self._inline_items(statement, sentence)
                before = sentence
        if table and statements[0].row and block.span != statements[0].span:
            row = replace(statements[0], span=block.span, lead_ins=(), column="")
            wording = replace(self.reading.in_context(row), text="")
            yield SourcePassage(
                block.span,
                row,
                wording,
                table.of_row(row),
                choices=(table.row_choice(row),),
                above=self._document[row.caption] if row.caption else "",
                is_value=True,
            )

    def _passage(self, statement: Statement, span: Span, before: Span | None) -> SourcePassage:
        part = replace(statement, span=span)
        wording = self.reading.in_context(part)
        pronouns = self.reading.language.lists.words("claims.pronouns")
        points_back = not pronouns.isdisjoint(words(wording.text)[:4])
        above = before if points_back and before else statement.caption
        is_value = not statement.lead_ins and _LABELLED.fullmatch(wording.text) is not None
        return SourcePassage(
            span,
            statement,
            wording,
            wording.sentence if statement.lead_ins else wording.text,
            statement.lead_ins,
            before if points_back else None,
            above=self._document[above] if above else "",
            introduction="" if statement.lead_ins else wording.lead_in,
            is_value=is_value,
        )

    def _cell(self, passage: SourcePassage, table: TableWords) -> SourcePassage:
        statement = passage.statement
        if statement.span == statement.row[0][1] and not statement.label:
            return replace(passage, is_whole=False)
        return replace(
            passage,
            text=table.of_cell(statement),
            lead_ins=table.names_of(statement),
            choices=(table.row_choice(statement), table.column_choice(statement)),
            is_value=True,
            is_whole=statement.label is not None or passage.wording.text.endswith("."),
        )

    def _inline_items(self, statement: Statement, sentence: Span) -> Iterator[SourcePassage]:
        if sentence.end - sentence.start <= _LONG_SENTENCE:
            return
        marks = list(_INLINE_ITEM.finditer(self._document.text, sentence.start + 10, sentence.end))
        for mark, following in pairwise([*marks, None] if len(marks) > 1 else []):
            assert mark is not None
            item = Span(mark.end(), following.start() - 1 if following else sentence.end)
            lead_ins = (*statement.lead_ins, Span(sentence.start, marks[0].start() - 1))
            passage = self._passage(replace(statement, lead_ins=lead_ins), item, None)
            yield replace(passage, statement=statement, is_whole=False)
