"""Divide a document into statements, whether or not they are requirements."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from factmine_extract.statements.clause_numbers import clauses_of
from factmine_extract.statements.conventions import Convention, declared_convention
from factmine_extract.statements.illustrations import Illustrations
from factmine_extract.statements.join_statements import LONGEST_CLAUSE, StatementJoiner
from factmine_extract.statements.labels import Label, Style, leading_label, names_requirement
from factmine_extract.statements.list_items import OpenList
from factmine_extract.statements.records.census import Census, census_of
from factmine_extract.statements.records.finding import find_records
from factmine_extract.statements.records.hints import NO_HINTS, Hints
from factmine_extract.statements.records.record import (
    IdPlace,
    PrintedRecord,
    RecordIndex,
    RecordState,
)
from factmine_extract.statements.records.self_check import ReadingDoubt, doubts_of
from factmine_extract.statements.records.senses import Senses
from factmine_extract.statements.sections import Section, sections
from factmine_extract.statements.statement import Statement, slice_over
from factmine_extract.statements.statement_text import Wording, one_line, subject_of
from factmine_extract.statements.table_statements import table_statements
from factmine_extract.statements.usage import Phrasing, usage_of
from factmine_extract.text.imperatives import is_verbless
from factmine_extract.text.languages import WORDS, Language, language_of
from factmine_extract.text.modality import find_modals, strongest
from factmine_extract.text.quantities import QuantityReader
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import APART, Block, Document, Kind, Span
from factmine_ingest.markers import OBLIGATION

_LEAST_TAGGED = 8
_TAGGED_SHARE = 0.15
"""The fewest tags for each "shall" among them. One record may say "shall" many times."""
_PROSE_SHARE = 0.15
"""The share of a contract's "shall"s that must precede its tags to count as a main text."""
_RECITALS = WORDS.regex("requirements.recitals_opening", re.MULTILINE)
_ENACTING = WORDS.regex("requirements.enacting_formula", re.NOFLAG)
_NOTE_MARK = re.compile(r"[⁰¹²³⁴-⁹*†‡]+\s*(?=\S)")
_SENTENCE_CLOSE = re.compile(r"[.!?][\"'”’)\]]*$")


@dataclass(frozen=True)
class Reading:
    """A document with what every engine and the gate need to know of it."""

    document: Document
    language: Language
    convention: Convention
    statements: tuple[Statement, ...]
    records: tuple[PrintedRecord, ...] = ()

    @cached_property
    def in_wholes(self) -> "Reading":
        """The reading with one statement for each record, and each list that holds together."""
        return self._by_record(joins=True)

    @cached_property
    def in_parts(self) -> "Reading":
        """The reading with each record's fields attached, but its text cut as if it had no id."""
        return self._by_record(joins=False)

    def _by_record(self, *, joins: bool) -> "Reading":
        joiner = StatementJoiner(
            self.document, self.language, self.convention, self.statements, joins=joins
        )
        return replace(self, statements=tuple(joiner.of(self.records)))

    @cached_property
    def quantities(self) -> Callable[[Language], QuantityReader]:
        """A function that gives the document's reader of quantities for a language."""
        return cache(partial(QuantityReader, self.document.text))

    @cached_property
    def clauses(self) -> dict[int, str]:
        """How a person cites each block, by the start of its span."""
        return clauses_of(self.document)

    @cached_property
    def illustrations(self) -> Illustrations:
        return Illustrations(self.document)

    @cached_property
    def usage(self) -> Phrasing:
        texts = [one_line(self.document[statement.span]) for statement in self.statements]
        return usage_of(self.document.text, texts, self.language)

    @cached_property
    def census(self) -> Census:
        return census_of(self.records, self.document)

    @cached_property
    def doubts(self) -> tuple[ReadingDoubt, ...]:
        return tuple(doubts_of(self.records, self.census, self.document))

    @cached_property
    def preamble(self) -> Span:
        """The recitals of a law or a contract, which give reasons. Empty if there are none."""
        opening = _RECITALS.search(self.document.text)
        enacting = _ENACTING.search(self.document.text, opening.end()) if opening else None
        return Span(opening.start(), enacting.start()) if opening and enacting else Span(0, 0)

    def is_numbered(self, span: Span) -> bool:
        """Whether the requirements around it carry tags, so that other prose mostly explains."""
        return self._numbered_stretch.overlaps(span)

    @cached_property
    def _numbered_stretch(self) -> Span:
        """The span that tags govern. Tags in an appendix do not govern a main text with duties."""
        tagged = (record for record in self.records if record.label.style is Style.TAG)
        listed = [record for record in tagged if record.state is RecordState.LISTED]
        duties = [m.start() for m in OBLIGATION.finditer(self.document.text)] if listed else []
        stretch = Span(listed[0].start, listed[-1].end) if listed else Span(0, 0)
        within = sum(stretch.start <= offset < stretch.end for offset in duties)
        if len(listed) < max(_LEAST_TAGGED, _TAGGED_SHARE * within):
            return Span(0, 0)
        before = sum(offset < stretch.start for offset in duties)
        is_contract = before >= _PROSE_SHARE * len(duties) and self.usage.binds_parties
        return Span(stretch.start if is_contract or before > within else 0, len(self.document.text))

    def label_of(self, statement: Statement) -> str | None:
        """Return the label to cite. A counter is given with its clause, or alone if unique."""
        label, block = statement.label, statement.block
        if label is None or label.style is not Style.COUNTER:
            return label.text if label else None
        clause = None if block.cells or statement.record else self.clauses.get(block.span.start)
        if clause and clause.strip("(.)") != label.text.strip("(.)"):
            # Item 1 of clause 6.2 is not clause 6.2.1.
            return re.sub(r"^([\d.]+)\.(\d+)$", r"\1(\2)", clause)
        return label.text if self._counter_uses[label, bool(statement.record)] <= 1 else None

    @cached_property
    def _counter_uses(self) -> Counter[tuple[Label | None, bool]]:
        """How often each label is used. Records are counted apart, as they clash only together."""
        places = {(s.block.span, s.label) for s in self.statements}
        uses = Counter((label, False) for _, label in places)
        return uses + Counter(
            (r.label, True) for r in self.records if r.state is RecordState.LISTED
        )

    @cached_property
    def has_title(self) -> bool:
        """Whether one heading stands over all the others."""
        return len({s.section.headings[0] for s in self.statements if s.section.headings}) == 1

    def subject(self, section: Section) -> tuple[str, ...]:
        """Return what the headings name. The document's title counts only if it is alone."""
        headings = section.headings
        return subject_of(headings[1:] if self.has_title and len(headings) > 1 else headings)

    def in_context(self, statement: Statement) -> Wording:
        document = self.document
        above = statement.lead_ins or filter(None, [statement.introduced_by])
        return Wording(
            one_line(statement.text(document)),
            one_line(*(document[span] for span in above)),
            one_line(statement.column),
            statement.beside(document),
            self.subject(statement.section),
        )

    def touching(self, span: Span) -> list[Statement]:
        return list(self.statements[slice_over(self.statements, span.start, span.end)])

    def with_headers(self) -> list[Statement]:
        """Return the statements and header cells, except a header that repeats the last one."""
        statements: list[Statement] = []
        last = None
        for statement in self.statements:
            header = statement.header
            if (
                header
                and (header_key := (statement.section.title, self.document[header.span])) != last
            ):
                last = header_key
                cells = (cell for cell in header.cells if cell.end > cell.start)
                statements += (Statement(cell, header, statement.section) for cell in cells)
            statements.append(statement)
        return statements


def read_statements(document: Document, hints: Hints = NO_HINTS) -> Reading:
    language = language_of(document.text)
    convention = declared_convention(document.text)
    records = tuple(find_records(Senses(document, language, convention, hints)))
    bare = {
        record.start
        for record in records
        if record.place is IdPlace.ABOVE and record.state is not RecordState.OTHER
    }
    index = RecordIndex(records)
    statements = [
        statement
        for section in sections(document, bare)
        for statement in _Segmenter(document, section, language, convention, index).statements()
        if statement.span.start not in bare
    ]
    return Reading(document, language, convention, tuple(statements), records)


class _Segmenter:
    def __init__(
        self,
        document: Document,
        section: Section,
        language: Language,
        convention: Convention,
        records: RecordIndex,
    ) -> None:
        self._document, self._section, self._records = document, section, records
        self._language, self._convention = language, convention
        self._openers: list[tuple[int, Statement, OpenList]] = []
        """The statements whose lists are still open, each with its list level."""

    def statements(self) -> Iterator[Statement]:
        for block in self._section.blocks:
            if block.kind is Kind.FIRST_ROW:
                self._openers = []
                table = self._document.table_of(block)
                yield from table_statements(self._document, table, self._section, self._records)
            elif block.kind is not Kind.ROW:
                yield from self._prose(block)

    def _prose(self, block: Block) -> list[Statement]:
        if block.kind in (Kind.CONTENTS, Kind.CODE):
            return [] if block.kind is Kind.CONTENTS else self._sentences(block.span, block, None)
        parts = self._labelled_parts(block)
        sentences = [s for label, span in parts for s in self._sentences(span, block, label)]
        if block.kind in (Kind.NOTE, Kind.FIGURE, *APART) or not sentences:
            return sentences
        first = sentences[0]
        level = self._list_level(first)
        self._openers = [
            (depth, opener, items)
            for depth, opener, items in self._openers
            if (items.takes(block) and depth == level)
            or depth < level
            or (first.label and opener.label and first.label.extends(opener.label))
        ]
        if self._openers:
            sentences[0] = self._under(self._openers[-1][1], first)
        if block.kind is not Kind.HEADING and self._opens_list(sentences[-1]):
            self._openers.append((level, sentences[-1], OpenList(self._document, block)))
        return sentences

    def _list_level(self, first: Statement) -> int:
        """Return the list level of the block that this statement opens, or -1 if it is no item."""
        if first.block.kind is Kind.ITEM:
            return first.block.level
        # Under a lead-in, a paragraph that opens in lower case is an item without a bullet.
        is_unnumbered = first.label is None or first.label.style is Style.TAG
        return 0 if is_unnumbered and self._document.text[first.span.start].islower() else -1

    def _labelled_parts(self, block: Block) -> list[tuple[Label | None, Span]]:
        text, span = self._document.text, block.span
        if block.kind is Kind.NOTE and (mark := _NOTE_MARK.match(text, span.start, span.end)):
            return [(None, Span(mark.end(), span.end))]
        parts = self._records.cut(span, self._document)
        printed = leading_label(self._document[span]) if parts and parts[0][0] is None else None
        if printed is None:
            return parts
        is_title = any(record.label == printed.label for record in self._records.within(span))
        if is_title or printed.label.style is not Style.TAG:
            rest = Span(min(span.start + printed.end, parts[0][1].end), parts[0][1].end)
            parts[0] = printed.label, rest
        return parts

    def _sentences(self, span: Span, block: Block, label: Label | None) -> list[Statement]:
        spans = split_sentences(self._document.text, span)
        if label and len(spans) > 1:
            # Where capitals mark each normative sentence, the ones around it are commentary.
            marked = self._convention.capitals_only and not names_requirement(label)
            texts = (self._document[sentence] for sentence in spans)
            modals = (strongest(find_modals(text, self._language)) for text in texts)
            # A numbered paragraph of a law may both oblige and permit.
            is_mixed = label.style is Style.COUNTER and len({m.modality for m in modals if m}) > 1
            if not (marked or is_mixed) and (
                len(spans) <= LONGEST_CLAUSE or label.style is Style.TAG
            ):
                spans = [span]
        return [Statement(part, block, self._section, label) for part in spans]

    def _opens_list(self, statement: Statement) -> bool:
        text = self._document[statement.span]
        if text.endswith((":", "—")) or re.search(r": \(\w\)$", text):
            return True
        unfinished = not _SENTENCE_CLOSE.search(text) and not text.endswith((";", ","))
        return unfinished and (statement.block.kind is Kind.ITEM or len(text.split()) > 2)

    def _under(self, opener: Statement, item: Statement) -> Statement:
        """Join an item to its lead-in, unless it is a rule in itself and under no condition."""
        text, lead = self._document[item.span], opener.wording(self._document)
        modals = find_modals(text, self._language)
        obliges = any(not modal.weak for modal in find_modals(lead, self._language))
        has_own_rule = any(modal.start > 0 and not modal.weak for modal in modals)
        stands_alone = has_own_rule and (text[0].isupper() or not obliges)
        conditional = self._language.conditions.match(lead) is not None
        is_sentence = text[0].isupper() and not (modals and modals[0].start == 0)
        if is_sentence and not obliges and not conditional:
            is_part = find_modals(lead, self._language) and is_verbless(text, self._language)
            stands_alone = stands_alone or bool(_SENTENCE_CLOSE.search(text) and not is_part)
        if not lead.endswith((":", "—", ")")) and (stands_alone or (is_sentence and not obliges)):
            return item
        label = _label_under(opener.label, item.label)
        lead_ins = () if stands_alone and not conditional else (*opener.lead_ins, opener.span)
        return replace(item, label=label, lead_ins=lead_ins, introduced_by=opener.span)


def _label_under(opener: Label | None, item: Label | None) -> Label | None:
    """Give an item the label of its lead-in, with any counter of its own added: `4.2(a)`."""
    if opener is None or item is None:
        return opener or item
    if item.style is not Style.COUNTER:
        return item
    suffix = item.text if item.text[0] == "(" else f"({item.text})"
    return Label(opener.text + suffix, opener.style)
