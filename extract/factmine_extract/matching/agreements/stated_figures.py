"""The dates and figures that a contract states outright."""

import re
from collections.abc import Iterator

from factmine_extract.matching.agreements.agreement_parts import AgreementParts
from factmine_extract.matching.agreements.defined_terms import (
    DefinedTerm,
    Words,
    listed_words,
    words_in,
)
from factmine_extract.proposal import Basis, ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.text.languages import WORDS
from factmine_extract.values.field import Type
from factmine_extract.values.typed_reading import ValueReader, fits_measure
from factmine_ingest.document import Span

_BEFORE_VALUE = re.compile(rf"{WORDS.pattern('agreements.before_value')}$", re.IGNORECASE)
_DATED = re.compile(rf"\b{WORDS.pattern('agreements.dated')}\s+$", re.IGNORECASE)
_RATIO = re.compile(rf"(\d+(?:\.\d+)?){WORDS.pattern('agreements.to_one')}", re.IGNORECASE)
_LIMITS = {
    listed_words("agreements.upper_limit"): WORDS.phrases("agreements.above"),
    listed_words("agreements.lower_limit"): WORDS.phrases("agreements.below"),
}
_LONGEST_LINK = 80
_LONGEST_RECITALS = 3000


class StatedFigures:
    def __init__(self, parts: AgreementParts, values: ValueReader) -> None:
        self._parts, self._values, self._text = parts, values, parts.text

    def defined(self, query: Query, definition: DefinedTerm) -> list[ValueProposal]:
        if definition.is_bracketed:
            return self._named_after(query, definition)
        first = next(self._parts.sentences(definition.meaning))
        spans = list(self._stated(query, first))
        cases = self._text[definition.meaning.start : definition.meaning.end]
        if len(spans) == 1 and _has_cases(cases):
            return []  # The other cases have no figure, so this one would pass for all.
        holder = Span(definition.term.start, first.end)
        return [ValueProposal(span, holder, Basis.DEFINITION) for span in spans]

    def under_heading(self, query: Query, clause: Span) -> list[ValueProposal]:
        """Propose the only value of a clause, if its first sentence states it."""
        first = next(self._parts.sentences(clause))
        is_only = len({v.value for v in self._values.read(query.field, clause, in_prose=True)}) == 1
        stated = (
            self._stated(query, first) if is_only and query.field.type is not Type.NUMBER else []
        )
        return [ValueProposal(span, first, Basis.CLAUSE) for span in stated]

    def own_date(self, query: Query) -> list[ValueProposal]:
        """Propose the first date that the opening gives the contract, and any of restatements."""
        dates: list[ValueProposal] = []
        for date in self._read(query, self._parts.opening):
            sentence = self._parts.sentence_at(date.start)
            link = _DATED.search(self._text, max(date.start - _LONGEST_LINK, 0), date.start)
            start = min(sentence.start, link.start()) if link else sentence.start
            proposal = ValueProposal(date, Span(start, max(sentence.end, date.end)), Basis.CLAUSE)
            lead = self._text[start : link.start()] if link else ""
            is_verb = bool(WORDS.regex("agreements.is_dated").search(lead))
            if not dates:
                if link and (is_verb or not WORDS.phrases("agreements.reference").search(lead)):
                    dates = [proposal]
            elif WORDS.regex("agreements.redated").fullmatch(
                self._text[dates[-1].value.end : date.start].strip()
            ):
                dates.append(proposal)
            elif is_verb and dates[0].holder.overlaps(date):
                dates = [proposal]  # "This Amendment to Lease dated ... is made on ..."
        return dates

    def on_cover(self, query: Query) -> list[ValueProposal]:
        """Propose the amounts that open a line of the cover, or stand in its title."""
        found = []
        for span in self._read(query, self._parts.cover):
            block = self._parts.blocks[self._parts.block_index(span.start)]
            line = block.span
            lead = self._text[line.start : span.start].rpartition("\n")[2]
            is_title = WORDS.phrases("agreements.kinds").search(self._text, span.end, line.end)
            if (len(lead) < 7 or is_title) and not self._parts.is_paragraph(block):
                found.append(ValueProposal(span, line, Basis.PLACE))
        return found

    def in_recitals(self, query: Query) -> list[ValueProposal]:
        """Propose the recitals' amount, if they name no other and no earlier contract."""
        start = self._parts.opening.end
        end = min(start + _LONGEST_RECITALS, self._parts.body.end)
        amounts = list(self._read(query, Span(start, end))) if start < end else []
        if len(amounts) != 1:
            return []
        sentence = self._parts.sentence_at(amounts[0].start)
        lead = self._text[sentence.start : amounts[0].start]
        is_asked = WORDS.regex("agreements.recited_amount").search(lead)
        if not is_asked or WORDS.phrases("agreements.reference").search(lead):
            return []
        return [ValueProposal(amounts[0], sentence, Basis.CLAUSE)]

    def ratio_limit(self, query: Query, name: Words) -> list[ValueProposal] | None:
        """Read "not permit the Leverage Ratio to exceed 3.50 to 1". Other fields give None."""
        limit = next((limit for limit in _LIMITS if limit <= name), None)
        if not limit or query.field.type is not Type.NUMBER:
            return None
        if not listed_words("agreements.ratio") <= name:
            return None
        wanted, proposals = name - limit - listed_words("agreements.ratio_kinds"), []
        covenants = WORDS.phrases("agreements.covenant").finditer(
            self._text, 0, self._parts.body.end
        )
        for verb in covenants:
            end = self._parts.paragraph_end(verb.end())
            subject = WORDS.phrases("agreements.ratio").search(self._text, verb.end(), end)
            if not subject or subject.start() - verb.end() > 2 * _LONGEST_LINK:
                continue
            link = _LIMITS[limit].search(self._text, subject.end(), end)
            if link and name - limit <= words_in(self._text[verb.end() : subject.end()]) | (
                name - wanted
            ):
                start = self._parts.sentence_at(verb.start()).start
                # The holder ends with the figure, as "3.50 to 1.00" reads as a range.
                proposals += [
                    ValueProposal(Span(*ratio.span(1)), Span(start, ratio.end(1)), Basis.CLAUSE)
                    for ratio in _RATIO.finditer(self._text, link.end(), end)
                ]
        return proposals

    def _read(self, query: Query, span: Span) -> Iterator[Span]:
        values = self._values.read(query.field, span, in_prose=True)
        return (value.span for value in values if fits_measure(query.field, value))

    def _stated(self, query: Query, sentence: Span) -> list[Span]:
        """Return a sentence's figures up to a proviso, whose figures are exceptions."""
        proviso = WORDS.phrases("agreements.proviso").search(
            self._text, sentence.start + 1, sentence.end
        )
        found: list[Span] = []
        for span in self._read(query, sentence):
            before = self._text[sentence.start : span.start]
            if found and proviso and proviso.start() < span.start:
                break
            is_open = query.field.type is not Type.NUMBER or not before.strip()
            is_operand = WORDS.regex("agreements.after_operand").match(self._text, span.end)
            is_excepted = proviso and proviso.start() < span.start and query.field.type is Type.DATE
            if is_open and _BEFORE_VALUE.search(before) and not (is_operand or is_excepted):
                found.append(span)
        return found

    def _named_after(self, query: Query, definition: DefinedTerm) -> list[ValueProposal]:
        bracket = definition.meaning
        start = self._parts.sentence_at(bracket.start).start
        between = WORDS.regex("agreements.before_naming")
        return [
            ValueProposal(span, Span(start, bracket.end), Basis.DEFINITION)
            for span in self._read(query, Span(start, bracket.start))
            if between.fullmatch(self._text, span.end, bracket.start)
            and not WORDS.regex("agreements.counted_from").search(self._text, start, span.start)
        ]


def _has_cases(meaning: str) -> bool:
    second = WORDS.regex("agreements.second_case").search(meaning)
    before = meaning[: second.start()] if second else ""
    is_settled = any(WORDS.phrases(f"agreements.{k}").search(before) for k in ("picks", "proviso"))
    return second is not None and not is_settled
