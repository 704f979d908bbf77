"""The shapes of a slide, with what they inherit from its layout and its master."""

from collections.abc import Iterator
from dataclasses import dataclass

from factmine_ingest import limits
from factmine_ingest.gaps import too_large
from factmine_ingest.locators import Box
from factmine_ingest.readers.office.markup import (
    A,
    Element,
    attribute,
    chosen_branch,
    is_on,
    local_name,
)
from factmine_ingest.readers.office.package_parts import Part
from factmine_ingest.readers.office.text_bodies import BodyParagraph, body_paragraphs

P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
TITLE, BODY = "title", "body"
FURNITURE = ("dt", "ftr", "hdr", "sldNum")
_PLACEHOLDER = f"*/{P}nvPr/{P}ph"
_SHAPES = ("sp", "pic", "graphicFrame", "contentPart")


@dataclass(frozen=True, slots=True)
class SlideShape:
    element: Element
    role: str | None
    """For a placeholder, the type of the master's placeholder that it follows."""
    box: Box | None
    paragraphs: list[BodyParagraph]
    is_hidden: bool


def templates_of(slide: Part) -> list[Part]:
    """Return a slide's layout, and that layout's master."""
    layouts = slide.related("slideLayout")[:1]
    return [*layouts, *(master for part in layouts for master in part.related("slideMaster")[:1])]


def shapes_of(slide: Part) -> list[SlideShape]:
    """Return the shapes, with groups opened and their members placed on the slide."""
    tree = slide.root.find(f"{P}cSld/{P}spTree")
    return [] if tree is None else list(_members(tree, templates_of(slide), ()))


def _members(
    parent: Element, templates: list[Part], groups: tuple[Element, ...]
) -> Iterator[SlideShape]:
    if len(groups) > limits.NESTING:
        raise too_large(f"{limits.NESTING} nested groups")
    for child in parent:
        name = local_name(child)
        if name == "AlternateContent":
            yield from _members(chosen_branch(child), templates, groups)
        elif name == "grpSp":
            yield from _members(child, templates, (child, *groups))
        elif name in _SHAPES:
            yield _shape(child, templates, groups)


def _shape(element: Element, templates: list[Part], groups: tuple[Element, ...]) -> SlideShape:
    chain = [element]
    for template in templates:
        chain += _counterpart(chain[-1], template)
    role = _role(element)
    if role and attribute(element, _PLACEHOLDER, "type") is None:
        role = _role(chain[-1])
    styles = [style for shape in chain[1:] for style in shape.iterfind(f"{P}txBody/{A}lstStyle")]
    if role == BODY and templates:
        styles += templates[-1].root.iterfind(f"{P}txStyles/{P}bodyStyle")
    frames = (shape.find(path) for shape in chain for path in (f"{P}spPr/{A}xfrm", P + "xfrm"))
    box = next(filter(None, (_box(frame, "off", "ext") for frame in frames)), None)
    for group in groups:
        box = box and _out_of_group(box, group.find(f"{P}grpSpPr/{A}xfrm"))
    body = element.find(P + "txBody")
    is_hidden = any(is_on(attribute(e, f"*/{P}cNvPr", "hidden")) for e in (element, *groups))
    paragraphs = [] if body is None else list(body_paragraphs(body, styles))
    return SlideShape(element, role, box, paragraphs, is_hidden)


def _role(shape: Element) -> str | None:
    if (placeholder := shape.find(_PLACEHOLDER)) is None:
        return None
    kind = placeholder.get("type")
    return TITLE if kind in (TITLE, "ctrTitle") else kind if kind in FURNITURE else BODY


def _counterpart(shape: Element, template: Part) -> list[Element]:
    """A layout's placeholder is found by its index, and a master's by its type."""
    if (role := _role(shape)) is None:
        return []
    offered = [other for other in template.root.iter(P + "sp") if _role(other)]
    if local_name(template.root) == "sldLayout":
        index = attribute(shape, _PLACEHOLDER, "idx") or "0"
        for other in offered:
            if (attribute(other, _PLACEHOLDER, "idx") or "0") == index:
                return [other]
    return [other for other in offered if _role(other) == role][:1]


def _box(frame: Element | None, offset: str, extent: str) -> Box | None:
    if frame is None or frame.find(A + offset) is None:
        return None
    x, y = (float(attribute(frame, A + offset, name) or 0) for name in ("x", "y"))
    width, height = (float(attribute(frame, A + extent, name) or 0) for name in ("cx", "cy"))
    return x, y, x + width, y + height


def _out_of_group(box: Box, frame: Element | None) -> Box:
    outer, inner = _box(frame, "off", "ext"), _box(frame, "chOff", "chExt")
    if outer is None or inner is None:
        return box

    def moved(index: int) -> float:
        axis = index % 2
        size = inner[axis + 2] - inner[axis]
        scale = (outer[axis + 2] - outer[axis]) / size if size else 1
        return outer[axis] + (box[index] - inner[axis]) * scale

    return moved(0), moved(1), moved(2), moved(3)
