"""Tell labels from values, so that a blank field does not take the label next to it."""

import re
from collections.abc import Iterable

from factmine_extract.text.languages import WORDS
from factmine_extract.values.fragments import Fragment, Fragments
from factmine_extract.values.label_words import NOUNS, Name, name_of
from factmine_ingest.document import Block, Kind, Span

_AFTER_HEAD = re.compile(rf" {WORDS.pattern('fields.after_noun')}", re.IGNORECASE)


class Roles:
    def __init__(self, fragments: Fragments, wanted: Iterable[Name]) -> None:
        self._fragments, self._document = fragments, fragments.document
        self._wanted = {frozenset(name.senses) for name in wanted}
        self._across: dict[Span, bool] = {}
        self._keys: dict[Span, int] = {}

    def is_worded_as_label(self, text: str) -> bool:
        if text.endswith((":", "?")):
            return True
        name = name_of(text.partition("(")[0][:80])
        if not 0 < len(name.words) < 7 or any(map(str.isdigit, "".join(name.words[1:]))):
            return False
        # "Date of birth" and "Date signed" have their noun first.
        head = name_of(_AFTER_HEAD.sub("", text.partition("(")[0][:80])).words[-1:]
        return (
            bool(NOUNS.intersection((name.words[-1], *head)))
            or frozenset(name.senses) in self._wanted
        )

    def is_label(self, fragment: Fragment, label: Fragment) -> bool:
        """Whether what stands beside `label` is another one. "Fixed Rate" is told by its column."""
        text = fragment.text
        if text[0] in "☐☒☑":
            return False
        if fragment.is_preprinted or fragment.block.kind is Kind.HEADING or text.endswith(":"):
            return True
        if ": " in text and self.is_worded_as_label(text.partition(": ")[0]):
            return True
        if (label.is_bold and not fragment.is_bold) or text[0].isdigit():
            return False
        return self._is_label_by_column(fragment, label)

    def _is_label_by_column(self, fragment: Fragment, label: Fragment) -> bool:
        """Decide by its wording, and by how many cells of its column are worded as labels."""
        text = fragment.text
        column = self._column(fragment)
        share = self._share(column)
        if self.is_worded_as_label(text):
            is_pair = fragment.block.cells == (label.cell, fragment.span)
            if not is_pair and NOUNS.issuperset(name_of(_AFTER_HEAD.sub("", text)).words):
                return True
            has_values = any(text[:1].isdigit() or text[:1] in "$€£☐☒" for text in column if text)
            return (share >= 0.6 and (len(column) > 1 or not is_pair)) or not (
                is_pair or has_values
            )
        return share >= 0.7 and len(column) > 3

    def has_labels_across(self, table: list[Block]) -> bool:
        """Whether a table has a row for each item, rather than a row for each label."""
        if table[0].span not in self._across:
            top = [self._document[cell] for cell in table[0].cells]
            left = [self._document[row.cells[0]] for row in table[1:50]]
            self._across[table[0].span] = (
                any(left)
                and all(top[1:])
                and not all(
                    text.isupper() and text.replace(" ", "").isalpha() for text in top + left
                )
                and not any(text[:1].isdigit() or text.endswith(":") for text in top)
                and self._share(left) < 0.4
                and (self._share(top[1:]) >= 0.5 or (len(top) > 2 and not self._share(left)))
            )
        return self._across[table[0].span]

    def item_cell(self, row: Block, table: list[Block]) -> Span:
        """Return the row's cell in the first column that tells rows apart, by words if any does."""
        if table[0].span not in self._keys:
            width = min(len(other.cells) for other in table)
            columns = [
                [self._document[other.cells[c]] for other in table[1:]] for c in range(width)
            ]
            # A row of units or of totals may leave its name empty.
            unique = [c for c, texts in enumerate(columns) if len(set(texts)) == len(texts)]
            worded = (c for c in unique if columns[c][-1][:1].isalpha())
            self._keys[table[0].span] = next(worded, next(iter(unique), 0))
        return row.cells[self._keys[table[0].span]]

    def _column(self, fragment: Fragment) -> list[str]:
        if fragment.box or not fragment.table:
            return [other.text for other in self._fragments.aligned(fragment)]
        column = fragment.block.cells.index(fragment.cell)
        cells = (row.cells[column] for row in fragment.table[:50] if column < len(row.cells))
        return [self._document[cell] for cell in cells]

    def _share(self, texts: list[str]) -> float:
        filled = [text for text in texts if text]
        return sum(map(self.is_worded_as_label, filled)) / max(len(filled), 1)
