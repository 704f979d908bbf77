"""SmartArt, as the nested list from which it is drawn."""

from collections import defaultdict

from factmine_ingest.builder import Builder
from factmine_ingest.document import Kind
from factmine_ingest.locators import Locator
from factmine_ingest.readers.office.markup import Element
from factmine_ingest.readers.office.text_bodies import body_text

_DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}"


def add_smart_art(builder: Builder, model: Element, place: Locator) -> None:
    texts = {
        point.get("modelId"): body_text(point.find(_DIAGRAM + "t"))
        for point in model.iter(_DIAGRAM + "pt")
        if point.get("type") != "pres"
    }
    children: defaultdict[str | None, list[str | None]] = defaultdict(list)
    links = (link for link in model.iter(_DIAGRAM + "cxn") if link.get("type", "parOf") == "parOf")
    for link in sorted(links, key=lambda link: int(link.get("srcOrd", 0))):
        # The arrows before and after a shape may have words on them.
        children[link.get("srcId")] += map(link.get, ("parTransId", "destId", "sibTransId"))
    inner = {child for siblings in children.values() for child in siblings}
    waiting = [(point, 0) for point in sorted(texts, key=inner.__contains__)][::-1]
    while waiting:
        point, level = waiting.pop()
        if (text := texts.pop(point, None)) is not None:
            builder.add(Kind.ITEM, [(text, place)], level)
            waiting += ((child, level + bool(text)) for child in reversed(children[point]))
