"""The one feature that a PRD, a proposal or a specification is about."""

import re
from dataclasses import dataclass

from factmine_extract.features.feature_attributes import ATTRIBUTE_LINE, MANY, attributes_in
from factmine_extract.statements.sections import Section
from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Block, Document, Kind, Span

_BEFORE = WORDS.regex("features.before_subject")
_AFTER = WORDS.regex("features.after_subject")
_NAMED = WORDS.regex("features.named_subject")
_FRONT = WORDS.regex("features.front_titles")
_LABEL = re.compile(r"\W*\w[\w /-]{0,30}:\s")


@dataclass(frozen=True, slots=True)
class FeatureSubject:
    name: Span
    title: Span
    attributes: dict[str, Span]
    blocks: frozenset[Span]
    """The blocks that name the feature and give its attributes, and so list no other feature."""


def subject_of(document: Document, sections: list[Section]) -> FeatureSubject | None:
    """Find the subject, if the title names such a document or has attributes right under it."""
    blocks = [block for section in sections[:2] for block in section.blocks]
    titles = [b for b in blocks if b.kind is Kind.HEADING and not _is_fields(document, b)]
    if not titles:
        return None
    title = titles[0]
    name, naming = _without_kind(document, title.span), title
    is_typed = name != title.span
    if name is None and (subtitle := _subtitle(document, blocks, title)):
        name, naming = _without_kind(document, subtitle.span), subtitle
    front = [block for section in _front(sections, naming) for block in section.blocks]
    fields, attributes = _front_fields(document, front, title)
    if name is None:
        name = _stated_name(document, front)
    if name is None or MANY.search(document[name]) or not (is_typed or attributes):
        return None
    used = frozenset(block.span for block in (title, naming, *fields))
    stating = title.span if title.span.contains(name) else name
    return FeatureSubject(name, stating, attributes_in(document, title.span) | attributes, used)


def _front_fields(
    document: Document, front: list[Block], title: Block
) -> tuple[list[Block], dict[str, Span]]:
    """Return the opening blocks that hold labelled fields, and the attributes that they give."""
    fields = [block for block in front if block is not title and _is_fields(document, block)]
    stated = [attributes_in(document, block.span) for block in fields]
    attributes = {key: span for found in stated for key, span in found.items()}
    # Several statuses belong to several features.
    return ([], {}) if len(attributes) < sum(map(len, stated)) else (fields, attributes)


def _stated_name(document: Document, front: list[Block]) -> Span | None:
    named = (_NAMED.search(document.text, b.span.start, b.span.end) for b in front)
    return next((Span(*match.span(1)) for match in named if match), None)


def _subtitle(document: Document, blocks: list[Block], title: Block) -> Block | None:
    """Return the heading right under the title, unless it opens the first section."""
    below = next(iter(blocks[blocks.index(title) + 1 :]), None)
    if below is None or below.kind is not Kind.HEADING:
        return None
    text = document[below.span]
    return below if text[:1].isalpha() and not _is_front(text) else None


def _front(sections: list[Section], title: Block) -> list[Section]:
    """Return the sections up to the title's, and the opening ones that describe the whole."""
    return [
        section
        for section in sections[:4]
        if section.blocks[0].span.start <= title.span.start or _is_front(section.title or "")
    ]


def _is_front(title: str) -> bool:
    return _FRONT.fullmatch(title.lstrip("0123456789. ")) is not None


def _is_fields(document: Document, block: Block) -> bool:
    text = document[block.span]
    if block.kind is Kind.HEADING:
        # YAML front matter, which Markdown renders as a heading.
        return block is document.blocks[0] and text[:1].islower() and text.count(": ") > 1
    if block.kind is Kind.PARAGRAPH:
        return _LABEL.match(text) is not None
    return len(block.cells) in (0, 2) and ATTRIBUTE_LINE.match(text) is not None


def _without_kind(document: Document, title: Span) -> Span | None:
    """Cut `PRD: Vouchers` or `Vouchers (PRD)` down to `Vouchers`.

    Return None if nothing is left.
    """
    start, end = title.start, title.end
    while (before := _BEFORE.match(document.text, start, end)) and before.end() > start:
        start = before.end()
    if after := _AFTER.search(document.text, start, end):
        end = after.start()
    return Span(start, end) if start < end else None
