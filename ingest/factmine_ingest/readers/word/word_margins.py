"""The headers and footers that some page of a Word document shows."""

from collections.abc import Iterator, Mapping

from factmine_ingest.locators import Paragraph
from factmine_ingest.readers.office.markup import Element, R, is_on
from factmine_ingest.readers.office.package_parts import Part
from factmine_ingest.readers.word.word_elements import W
from factmine_ingest.readers.word.word_styles import direct_format


def margins_in_use(main: Part, numbers: Mapping[Element, int]) -> Iterator[tuple[Part, Paragraph]]:
    """Yield each margin once, with the first paragraph of the first section that shows it."""
    has_even = is_on(direct_format(main.related_root("settings")).get("evenAndOddHeaders"))
    current: dict[tuple[object, str], Part | None] = {}
    seen = set()
    start = 1
    for section in main.root.iter(W + "sectPr"):
        if next(section.iterancestors(W + "sectPrChange"), None) is not None:
            continue
        # A section that names none keeps those of the section before.
        for link in section.iterchildren(W + "headerReference", W + "footerReference"):
            current[link.tag, link.get(W + "type", "default")] = main.target(link.get(R + "id"))
        is_shown = {"even": has_even, "first": is_on(direct_format(section).get("titlePg"))}
        for (_, pages), part in current.items():
            if part and part not in seen and is_shown.get(pages, True):
                seen.add(part)
                yield part, Paragraph(max(min(start, len(numbers)), 1))
        for last in section.iterancestors(W + "p"):
            start = numbers.get(last, start) + 1
