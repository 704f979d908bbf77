"""What a requirement's own words say about it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from factmine_extract.statements.cues import is_imperative, main_modals, normative_modals
from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_extract.statements.statement_text import one_line
from factmine_extract.text.imperatives import find_order
from factmine_extract.text.languages import WORDS, Language, Modality
from factmine_extract.text.modality import Modal, find_modals, find_undertakings, strongest
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import Span

Governing = tuple[str, Modal]
"""A sentence and its modal. An imperative has an empty modal, with no subject before it."""
_TAGS = re.compile(r"\(([MO])\)")


def modality_of(statement: Statement, reading: Reading, governing: Governing | None) -> Modality:
    """Return the modality of a printed status, or else of the verb. The default is mandatory."""
    text = statement.wording(reading.document)
    if marked := _printed_status(statement, reading, text):
        return marked
    if governing:
        return governing[1].modality
    if can := WORDS.regex("requirements.ability", re.NOFLAG).search(text):
        if WORDS.regex("requirements.inability").fullmatch(can[0]):
            return Modality.PROHIBITED
        if WORDS.regex("requirements.permission").fullmatch(can[0]) and statement.record is None:
            return Modality.OPTIONAL
    return Modality.MANDATORY


def governing_modal(statement: Statement, reading: Reading, language: Language) -> Governing | None:
    item_text = one_line(statement.text(reading.document))
    # A list item's own modal outranks that of its lead-in, but its bare verb may complete that.
    for text, may_order in (
        (item_text, not statement.lead_ins),
        (statement.wording(reading.document), True),
    ):
        sentences = dict(_governing(text, reading, language, may_order=may_order))
        if best := strongest(list(sentences)):
            return sentences[best], best
    return None


def wording_flags(text: str, language: Language) -> tuple[Literal["vague", "compound"], ...]:
    flags: list[Literal["vague", "compound"]] = []
    if language.vague.search(text):
        flags.append("vague")
    firm = [modal for modal in find_modals(text, language) if not modal.weak]
    orders = sum(is_imperative(sentence, language) for sentence in sentences_of(text))
    if len(firm) + orders > 1:
        flags.append("compound")
    return tuple(flags)


@lru_cache(maxsize=16)
def sentences_of(text: str) -> tuple[str, ...]:
    return tuple(text[s.start : s.end] for s in split_sentences(text, Span(0, len(text))))


def _governing(
    text: str, reading: Reading, language: Language, *, may_order: bool
) -> Iterator[tuple[Modal, str]]:
    """Yield the governing modal of each sentence that has one, with the sentence."""
    for sentence in sentences_of(text):
        modals = normative_modals(sentence, language, reading.convention)
        order = find_order(sentence, language) if may_order else None
        is_marked = any(modal.capitals for modal in modals)
        if order and not is_marked and (order.is_sure or not modals):
            modality = Modality.PROHIBITED if order.forbids else Modality.MANDATORY
            yield Modal(modality, 0, 0, weak=False, capitals=False), sentence
            continue
        if not is_marked:
            modals = main_modals(sentence, modals, language)
        if reading.usage.binds_parties or not modals:
            modals = _with_undertakings(sentence, modals, language)
        if modal := strongest(modals):
            yield modal, sentence


def _with_undertakings(sentence: str, modals: list[Modal], language: Language) -> list[Modal]:
    """Add the undertakings that come before any modal: "The buyer will pay what it may owe"."""
    first = min((modal.start for modal in modals), default=len(sentence))
    earlier = [verb for verb in find_undertakings(sentence, language) if verb.end <= first]
    return main_modals(sentence, [*earlier, *modals], language) if earlier else modals


def _printed_status(statement: Statement, reading: Reading, text: str) -> Modality | None:
    if set(_TAGS.findall(text)) == {"O"}:
        return Modality.OPTIONAL
    # A kind of id, as in "Recommendation 3", says as much as a column does.
    kind = statement.label.text.split()[-2:-1] if statement.label else []
    is_status = WORDS.regex("requirements.status_column").fullmatch
    fields = (reading.document[cell] for name, cell in statement.row if is_status(name))
    for status in (*kind, *fields):
        if WORDS.regex("requirements.optional_status").fullmatch(status):
            return Modality.OPTIONAL
        if WORDS.regex("requirements.recommended_status").fullmatch(status):
            return Modality.RECOMMENDED
    return None
