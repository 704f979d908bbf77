"""Decide which statements are requirements by their wording and their company."""

import re
from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property, lru_cache

from factmine_extract.proposal import Basis
from factmine_extract.requirements.exclusions import says_nothing, why_excluded
from factmine_extract.requirements.requirement_attributes import sentences_of
from factmine_extract.statements.cues import (
    is_imperative,
    is_named_value,
    normative_modals,
    specifies_value,
    states_rule,
    undertakes,
)
from factmine_extract.statements.labels import Style, names_requirement
from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_extract.statements.statement_text import one_line
from factmine_extract.statements.table_statements import REQUIREMENT_COLUMN
from factmine_extract.text.imperatives import Order, find_order, is_verbless
from factmine_extract.text.languages import WORDS
from factmine_extract.text.modality import strongest
from factmine_ingest.document import ROWS, Kind
from factmine_ingest.markers import OBLIGATION

_ABOUT_REQUIREMENTS = WORDS.phrases("requirements.about_requirements")
_ABOUT_SOMETHING_ELSE = WORDS.phrases("requirements.explaining_titles")
_ANALYSIS = WORDS.phrases("requirements.analysis_titles")
_GLOSSARY = WORDS.phrases("requirements.glossary_titles")
_BINDS_IN_GLOSSARY = WORDS.regex("requirements.binds_in_glossary", re.NOFLAG)
_COMMENTARY = WORDS.regex("requirements.commentary_opening")
_SPECIFICATION = WORDS.phrases("requirements.this_specification")
_LEAST_WORDS = 3
_LEAST_ORDERS, _SHARE_OF_ORDERS = 2, 0.2
"""The least number and share of numbered orders in a document written in the imperative."""
_SHARE_OF_ALL = 0.3
"""The least share of orders among all sentences, in a document that also says "shall"."""
_ORDERS_TO_A_DUTY = 0.2


class ProseJudge:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._document = document = reading.document
        self._marked = reading.convention.uses_capitals
        self.candidates = [
            statement
            for statement in reading.statements
            if len(statement.wording(document).split()) >= _LEAST_WORDS
            and statement.block.kind is not Kind.COMMENT
            and not says_nothing(statement, document)
        ]
        self._orders = {s: order for s in self.candidates if (order := self._order_in(s))}
        self._commands = self._is_written_in_orders()
        self._mixes_orders = self._has_orders_beside_modals()
        self._ordering_blocks = {
            s.block for s, order in self._orders.items() if order.is_sure and not s.label
        }
        self._by_wording = {s: self._basis_by_wording(s) for s in self.candidates}
        self._requirement_series = self._mostly_binding_series()
        self._lead_ins = {
            s.span for s in self.candidates if document[s.span].endswith(":") and self._binds(s)
        }
        self._is_prose_specification = self._specifies_in_prose()

    def basis(self, statement: Statement) -> Basis | None:
        if basis := self._by_wording[statement]:
            return basis
        if self._is_excluded(statement) or statement.block.kind in (Kind.HEADING, Kind.MARGIN):
            return None
        if self._is_listed_requirement(statement):
            return Basis.ITEM
        if self._marked or self._is_commentary(statement):
            return None
        text = statement.wording(self._document)
        is_rule = (
            self._binds(statement)
            or self._is_specification_line(statement, text)
            or (self._is_prose_specification and states_rule(text))
        )
        return Basis.WORDING if is_rule else None

    def _is_written_in_orders(self) -> bool:
        numbered = [s for s in self.candidates if s.label and s.block.kind is not Kind.HEADING]
        orders = sum(s in self._orders and self._orders[s].is_sure for s in numbered)
        return orders >= max(_LEAST_ORDERS, _SHARE_OF_ORDERS * len(numbered))

    def _has_orders_beside_modals(self) -> bool:
        orders = sum(order.is_sure for order in self._orders.values())
        least = max(_LEAST_ORDERS, _SHARE_OF_ALL * len(self.candidates))
        return bool(OBLIGATION.search(self._document.text)) and orders >= least

    def _mostly_binding_series(self) -> set[Hashable]:
        members: defaultdict[Hashable, list[bool]] = defaultdict(list)
        for statement, basis in self._by_wording.items():
            if statement.label:
                members[self._series(statement)].append(basis in (Basis.MODAL, Basis.ITEM))
        return {series for series, flags in members.items() if sum(flags) >= 0.5 * len(flags)}

    def _specifies_in_prose(self) -> bool:
        labelled = sum(bool(s.label and basis) for s, basis in self._by_wording.items())
        # Where requirements carry ids or keywords, the prose around them only explains.
        return (
            not (self._marked or self._commands or self._reading.usage.binds_parties)
            and 2 * labelled < sum(map(bool, self._by_wording.values()))
            and _SPECIFICATION.search(self._document.text) is not None
        )

    def _binds(self, statement: Statement) -> bool:
        """Whether its words bind, through a modal, an imperative or the future tense."""
        if self._by_wording[statement]:
            return True
        reading = self._reading
        usage, will_binds = reading.usage, reading.convention.will_binds
        if order := self._orders.get(statement):
            is_verb = order.is_sure or order.verb in usage.verbs
            is_item = statement.label is not None
            if (self._commands and is_item) or (
                is_verb and (usage.binds_parties or self._mixes_orders)
            ):
                return True
        expected = bool(will_binds) or self._is_among_requirements(statement)
        return will_binds is not False and any(
            undertakes(sentence, reading.language, usage, is_expected=expected)
            for sentence in sentences_of(statement.wording(self._document))
        )

    def _is_specification_line(self, statement: Statement, text: str) -> bool:
        """Whether it specifies with no verb, as "Tile: ASTM C648" does, or with a rare verb."""
        if self._mixes_orders and statement.block in self._ordering_blocks:
            return text.endswith(".") and is_verbless(text, self._reading.language)
        if not (self._commands or self._reading.usage.binds_parties):
            return False
        if statement.introduced_by in self._lead_ins:
            return True
        if self._commands and self._reads_like_order(statement, text):
            return True
        if is_named_value(text) and (
            specifies_value(text) or statement.block.kind is not Kind.ITEM
        ):
            return specifies_value(text)
        is_listed = statement.block.kind is Kind.ITEM
        if is_listed and specifies_value(text) and self._is_among_requirements(statement):
            return True
        is_bare = statement.label is None and not statement.introduced_by
        return is_listed and is_bare and self._part_of(statement) in self._demanding_parts

    def _reads_like_order(self, statement: Statement, wording: str) -> bool:
        """Whether a numbered line is an order with a rare verb, or names what is to be supplied."""
        if statement.label is None or statement.block.kind in ROWS:
            return False
        text = self._document[statement.span]
        is_line = text.endswith(".") and not statement.lead_ins and not wording.istitle()
        return is_named_value(text) or (is_line and is_verbless(text, self._reading.language))

    def _part_of(self, statement: Statement) -> tuple[str, ...]:
        return statement.section.headings[: 1 + self._reading.has_title]

    @cached_property
    def _demanding_parts(self) -> set[tuple[str, ...]]:
        """Chapters in which most sentences bind. A bare list there says what is wanted too."""
        votes = defaultdict(list)
        for statement in self.candidates:
            if statement.block.kind is Kind.PARAGRAPH:
                votes[self._part_of(statement)].append(self._binds(statement))
        return {part for part, binding in votes.items() if sum(binding) >= max(len(binding) / 2, 2)}

    def _order_in(self, statement: Statement) -> Order | None:
        """Return the surest imperative in its sentences and those of its lead-ins."""
        texts = [one_line(self._document[span]) for span in (*statement.lead_ins, statement.span)]
        if statement.lead_ins and texts[-1][:1].islower():
            # It may complete a condition, as in "Before painting: sand the wall".
            is_condition = self._reading.language.conditions.match(texts[-2])
            texts = texts if is_condition else texts[:-1]
        sentences = (sentence for text in texts for sentence in sentences_of(text))
        orders = (find_order(sentence, self._reading.language) for sentence in sentences)
        return max(filter(None, orders), key=lambda order: order.is_sure, default=None)

    def _basis_by_wording(self, statement: Statement) -> Basis | None:
        reading = self._reading
        text = statement.wording(self._document)
        modal = strongest(normative_modals(text, reading.language, reading.convention))
        if modal and modal.capitals and self._marked:
            return None if statement.block.kind is Kind.CODE else Basis.MODAL
        if self._is_excluded(statement):
            return None
        if statement.block.kind is Kind.HEADING:
            return self._heading_basis(statement, text, binds=bool(modal and modal.binds))
        if _GLOSSARY.search(statement.section.title or "") and not _BINDS_IN_GLOSSARY.search(text):
            return None
        if (
            modal
            and not modal.weak
            and (modal.binds or not self._is_commentary(statement, loosely=True))
        ):
            return Basis.MODAL
        return self._weak_basis(statement, text, has_modal=modal is not None)

    def _weak_basis(self, statement: Statement, text: str, *, has_modal: bool) -> Basis | None:
        """Judge a statement that has only an imperative or a weak modal."""
        if self._marked or self._is_commentary(statement):
            return None
        order = self._orders.get(statement)
        # In lower case, it completes a sentence that began elsewhere.
        if order and order.is_sure and not text[0].islower() and self._may_command(statement):
            return Basis.ITEM
        if has_modal and statement.label and statement.label.style is Style.TAG:
            return Basis.ITEM
        return Basis.WORDING if has_modal else None

    def _heading_basis(self, statement: Statement, text: str, *, binds: bool) -> Basis | None:
        if statement.label is None or text.istitle() or len(text.split()) < 5:
            return None
        if binds:
            return Basis.MODAL
        is_order = is_imperative(text, self._reading.language)
        return Basis.ITEM if is_order and self._has_orders_as_headings else None

    @cached_property
    def _has_orders_as_headings(self) -> bool:
        """Among many duties, a few headings such as "Add a user" only name a task."""
        orders = sum(statement.block.kind is Kind.HEADING for statement in self._orders)
        return orders >= _ORDERS_TO_A_DUTY * len(OBLIGATION.findall(self._document.text))

    def _is_excluded(self, statement: Statement) -> bool:
        return why_excluded(statement, self._document, self._reading.preamble) is not None

    def _is_commentary(self, statement: Statement, *, loosely: bool = False) -> bool:
        """Whether it is a note or, unless `loosely`, under a title that says it explains."""
        start = statement.block.span.start
        if _COMMENTARY.match(self._document.text, start):
            return True
        title = statement.section.title or ""
        return not loosely and _explains(title, self._reading.usage.binds_parties)

    def _is_among_requirements(self, statement: Statement) -> bool:
        lead_in = self._document[statement.introduced_by] if statement.introduced_by else ""
        return bool(
            REQUIREMENT_COLUMN.fullmatch(statement.column)
            or _ABOUT_REQUIREMENTS.search(lead_in)
            or any(map(_ABOUT_REQUIREMENTS.search, statement.section.nearest_headings))
        )

    def _may_command(self, statement: Statement) -> bool:
        listed = statement.block.kind is Kind.ITEM or statement.block.kind in ROWS
        return statement.label is not None or (listed and self._is_among_requirements(statement))

    def _is_listed_requirement(self, statement: Statement) -> bool:
        """Whether its id, column, series or section makes it a requirement, with no modal."""
        label, text = statement.label, statement.wording(self._document)
        if label and names_requirement(label):
            return len(text.split()) > 3 and not text.istitle()
        if self._marked or _COMMENTARY.match(text):
            return False
        if REQUIREMENT_COLUMN.fullmatch(statement.column):
            return len(statement.row) > 1 or not (text.istitle() or text.isupper())
        is_sentence = len(text.split()) > 4 and not text.istitle() and text[0].isupper()
        if label is None or not is_sentence or statement.lead_ins:
            return False
        if self._series(statement) in self._requirement_series:
            return (
                label.style is not Style.COUNTER
                or statement.block.kind in ROWS
                or self._is_among_requirements(statement)
            )
        return self._is_among_requirements(statement) and not self._is_commentary(statement)

    def _series(self, statement: Statement) -> Hashable:
        assert statement.label is not None
        if statement.label.style is Style.COUNTER:
            return statement.section.blocks[0].span, statement.block.kind in ROWS
        return statement.label.series


@lru_cache(maxsize=1024)
def _explains(title: str, binds_parties: bool) -> bool:
    explains = _ABOUT_SOMETHING_ELSE.search(title) or (
        not binds_parties and _ANALYSIS.search(title)
    )
    return bool(explains) and not _ABOUT_REQUIREMENTS.search(title)
