"""The names and conventions of Office Open XML that all three programs use."""

from lxml import etree

Element = etree._Element

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


def attribute(parent: Element | None, path: str, name: str) -> str | None:
    element = None if parent is None else parent.find(path)
    return None if element is None else element.get(name)


def chosen_branch(alternatives: Element) -> Element:
    """Choose the version for new readers, since a text box or an equation is stored twice."""
    choice = alternatives.find(_COMPATIBILITY + "Choice")
    return alternatives if choice is None else choice


def fraction(percentage: str) -> float:
    """Strict files write "30%", and others thousandths of a percent."""
    return float(percentage[:-1]) / 100 if percentage.endswith("%") else float(percentage) / 100_000
