"""Features in product documents, with the priority, status and quarter that each is given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factmine_extract.features.feature_attributes import (
    ATTRIBUTE_LINE,
    CUES,
    LISTS_FEATURES,
    MANY,
    attributes_in,
)
from factmine_extract.features.item_tree import Item, item_trees
from factmine_extract.features.subject import FeatureSubject, subject_of
from factmine_extract.statements.sections import Section, sections
from factmine_extract.text.languages import WORDS
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import Block, Document, Kind, Span

_COLUMNS = {key: WORDS.regex(f"features.{key}_column") for key in ("name", *CUES)}
_FEATURE = WORDS.regex("features.feature")
_NAME = re.compile(
    rf"(?:\[[ xX]\] |[\d.]+ )?{WORDS.pattern('features.before_name')}?([^\W\d].{{1,70}}?)"
    rf"(?= ?[(\[]|[:,;]| [-–—|] | {WORDS.pattern('features.after_name')}\b|\.?$)"
)
_ITEM_NAME = re.compile(r"[^\w(\[]*(.+?)(?= [(\[]|[:;.] | [-–—|] |[.:]?$)")
_ROADMAP = WORDS.phrases("features.roadmap")
_NOT_FEATURES = WORDS.phrases("features.not_features")
_LONGEST_NAME = 8
"""The most words in an item that only its place marks as a feature."""


@dataclass(frozen=True, slots=True)
class Feature:
    name: Span
    statement: Span
    section: str | None
    attributes: dict[str, Span]
    is_ticked: bool | None = None
    """None if it has no check box."""


def features(document: Document) -> Iterator[Feature]:
    parts = list(sections(document))
    subject = subject_of(document, parts)
    listed = [feature for part in parts for feature in _in_section(document, part, subject)]
    # With no attributes of its own, a title over features that have them names their product.
    if subject and (subject.attributes or sum(bool(f.attributes) for f in listed) < 2):
        yield Feature(subject.name, subject.title, document[subject.title], subject.attributes)
    yield from listed


def _in_section(
    document: Document, section: Section, subject: FeatureSubject | None
) -> Iterator[Feature]:
    blocks = tuple(b for b in section.blocks if not subject or b.span not in subject.blocks)
    if not blocks:
        return
    head = blocks[0] if blocks[0].kind is Kind.HEADING else None
    lines = [
        b
        for b in blocks
        if b is not head and not b.level and ATTRIBUTE_LINE.match(document[b.span])
    ]
    inherited = attributes_in(document, head.span) if head else {}
    stated = {k: v for b in lines for k, v in attributes_in(document, b.span).items()}
    if head and stated and not MANY.search(document[head.span]):
        name = _name(document, head.span) or head.span
        statement = Span(head.span.start, lines[-1].span.end)
        yield Feature(name, statement, section.title, inherited | stated)
        return
    rest = Section(section.headings, tuple(b for b in blocks if b.cells or b not in lines))
    yield from _in_body(document, rest, inherited, has_subject=subject is not None)


def _in_body(
    document: Document, section: Section, inherited: dict[str, Span], *, has_subject: bool
) -> Iterator[Feature]:
    """Yield the features in a section's tables, sentences and lists, in reading order."""
    titles = section.headings[1:] if has_subject else section.headings
    is_roadmap = any(map(_ROADMAP.search, titles))
    is_list = any(map(LISTS_FEATURES.search, titles[-1:])) or (
        is_roadmap and not any(map(_NOT_FEATURES.search, titles))
    )
    lists = _Lists(document, section.title, is_roadmap)
    found = [
        *_in_rows(document, section, inherited),
        *_in_text(document, section, inherited),
        *lists.features(
            item_trees(document, section.blocks), inherited, is_list or bool(inherited)
        ),
    ]
    for feature in sorted(found, key=lambda feature: feature.statement.start):
        # In a document about one feature, what has only a status is a task or a remark.
        if not has_subject or is_list or feature.attributes.keys() != {"status"}:
            yield feature


def _in_rows(document: Document, section: Section, inherited: dict[str, Span]) -> Iterator[Feature]:
    columns: dict[str, int] = {}
    for row in (block for block in section.blocks if block.cells):
        if row.kind is Kind.FIRST_ROW:
            cells = list(enumerate(document[cell] for cell in row.cells))
            columns = {
                k: i
                for i, text in cells[::-1]
                for k, cue in _COLUMNS.items()
                if cue.fullmatch(text)
            }
            columns = columns if len(columns) > 1 or _FEATURE.search(document[row.span]) else {}
            continue
        filled = {
            k: row.cells[i]
            for k, i in columns.items()
            if i < len(row.cells) and document[row.cells[i]].strip("-–— ")
        }
        if name := filled.pop("name", None):
            yield Feature(name, row.span, section.title, inherited | filled)


def _in_text(document: Document, section: Section, inherited: dict[str, Span]) -> Iterator[Feature]:
    for block in section.blocks:
        for span in _statements(document, block):
            attributes, name = attributes_in(document, span), _name(document, span)
            if (
                name
                and len(attributes) > 1
                and not any(name.overlaps(cue) for cue in attributes.values())
            ):
                yield Feature(name, span, section.title, inherited | attributes)


@dataclass(frozen=True, slots=True)
class _Lists:
    document: Document
    section: str | None
    is_roadmap: bool

    def features(
        self, items: list[Item], inherited: dict[str, Span], is_list: bool
    ) -> Iterator[Feature]:
        """Read a list. An item's children are its attributes, details, or a group's features."""
        for item in items:
            name, attributes = self._named(item)
            on_lines, below = self._split_children(item)
            attributes |= on_lines
            is_label = item.is_ticked is None and (name is None or self._is_bare(item, name))
            has_marked = any(map(self._is_marked, below))
            has_names = is_label and bool(below) and all(map(self._is_short, below))
            is_group = is_label and (has_marked or (has_names and self.is_roadmap))
            if name and (attributes or (is_list and not is_group)):
                yield Feature(name, item.span, self.section, inherited | attributes, item.is_ticked)
            # A group may be named for its quarter or status, which then holds for all in it.
            shared = inherited | (attributes if name is None else {})
            holds_features = has_names or any(c.is_ticked is not None for c in below)
            is_open = is_list or (name is None and bool(attributes))
            yield from self.features(below, shared, is_open and (holds_features or is_group))

    def _split_children(self, item: Item) -> tuple[dict[str, Span], list[Item]]:
        """Return the attributes on lines such as "Status: done", and the other children."""
        lines = [c for c in item.children if ATTRIBUTE_LINE.match(self.document[c.span])]
        attributes: dict[str, Span] = {}
        for line in lines:
            attributes |= attributes_in(self.document, line.span)
        return attributes, [child for child in item.children if child not in lines]

    def _is_marked(self, item: Item) -> bool:
        return item.is_ticked is not None or bool(self._named(item)[1])

    def _named(self, item: Item) -> tuple[Span | None, dict[str, Span]]:
        attributes = attributes_in(self.document, item.span)
        name = _name(self.document, item.span) if item.is_ticked is None else None
        if name is None and (item.is_ticked is not None or self.is_roadmap):
            match = _ITEM_NAME.match(self.document.text, item.words_start, item.span.end)
            name = Span(*match.span(1)) if match else None
        if name is None or not any(name.overlaps(cue) for cue in attributes.values()):
            return name, attributes
        if item.is_ticked is None:
            return None, attributes
        return name, {key: cue for key, cue in attributes.items() if not name.overlaps(cue)}

    def _is_bare(self, item: Item, name: Span) -> bool:
        return not self.document.text[name.end : item.span.end].strip(": ")

    def _is_short(self, item: Item) -> bool:
        text = self.document[item.span]
        return len(text.split()) <= _LONGEST_NAME and not text.endswith(".")


def _statements(document: Document, block: Block) -> list[Span]:
    if block.kind is Kind.PARAGRAPH:
        return split_sentences(document.text, block.span)
    return [block.span] if block.kind is Kind.HEADING else []


def _name(document: Document, span: Span) -> Span | None:
    match = _NAME.match(document.text, span.start, span.end)
    if match is None or match[1].lower() in WORDS.words("features.pronouns"):
        return None
    return Span(*match.span(1))
