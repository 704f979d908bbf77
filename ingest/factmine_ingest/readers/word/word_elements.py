"""WordprocessingML's element names and attribute conventions."""

from factmine_ingest.readers.office.markup import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VAL = W + "val"


def find(element: Element | None, *path: str) -> Element | None:
    for name in path:
        element = None if element is None else element.find(W + name)
    return element


def value(element: Element | None, *path: str) -> str | None:
    child = find(element, *path)
    return None if child is None else child.get(VAL)
