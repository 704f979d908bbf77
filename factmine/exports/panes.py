"""What the report shows of each place that a line cites: boxes on its pages, or its passage."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from factmine.exports.contrasts import Contrast, contrasts_of
from factmine.exports.lines import Line
from factmine.exports.sources import Views, source_of
from factmine_facts.assessment import Assessment
from factmine_facts.compare.change import Change
from factmine_facts.outcomes import Evidence, Region, Role
from factmine_ingest.document import Span

_MOST_PANES = 12
_OFFER_SIDES = {True: "Offer", False: "Close to it"}
Pages = dict[tuple[str, int], int]
"""The position of each page's picture, by file and page number."""


def panes_of(line: Line, views: Views, pages: Pages) -> list[dict[str, Any]]:
    if isinstance(assessed := line.of, Assessment):
        places = _places(assessed.evidence, opening=("statement", "context"))[:_MOST_PANES]
        return [
            _pane([assessed.required_at], views, pages) | {"side": "Requirement"},
            *(
                _pane(place, views, pages) | {"side": _OFFER_SIDES[place[0].role == "statement"]}
                for place in places
            ),
        ]
    if not isinstance(change := line.of, Change):
        return [_pane(place, views, pages) for place in _places(line.evidence)[:_MOST_PANES]]
    sides = (("Old", "removed", change.old), ("New", "added", change.new))
    return [
        _pane(_places(fact.evidence)[0], views, pages, contrasts_of(change, fact), kind)
        | {"side": side}
        for side, kind, fact in sides
        if fact
    ]


def _places(
    evidence: tuple[Evidence, ...], opening: tuple[Role, ...] = ("statement",)
) -> list[list[Evidence]]:
    """Group each statement with its lead-ins, labels and headers."""
    places: list[list[Evidence]] = []
    for item in evidence:
        places += [[]] if item.role in opening or not places else []
        places[-1].append(item)
    return places


def _pane(
    place: list[Evidence],
    views: Views,
    pages: Pages,
    contrasts: Sequence[Contrast] = (),
    change: str = "",
) -> dict[str, Any]:
    main, source = place[0], source_of(place[0])
    changed = [region for contrast in contrasts for region in views.boxes.get(contrast, ())]
    boxes: list[tuple[Region, str]] = [
        (region, "context" if item is not main else "around" if changed else "quote")
        for item in place
        for region in views.boxes.get(item, item.regions)
    ]
    boxes += [(region, change) for region in changed]
    numbers = sorted({region.page for region in (*main.regions, *changed)})
    drawn = [
        {
            "page": pages[source, number],
            "number": number,
            "boxes": [[*region.box, kind] for region, kind in boxes if region.page == number],
        }
        for number in numbers
        if (source, number) in pages
    ]
    return {
        "source": source,
        "path": main.evidence_path,
        "quote": main.quote,
        "passage": [] if drawn else _passage(place, views, contrasts),
        "pages": drawn,
        "undrawn": len(drawn) < len(numbers),
    }


def _passage(place: list[Evidence], views: Views, contrasts: Sequence[Contrast]) -> list[list[str]]:
    """Return the text before the quote, the quote, and the text after it.

    Each is cut into pieces, of which every second one has changed."""
    main = place[0]
    before, after = views.around.get(main, ("", ""))
    before = before or "".join(f"{item.quote}\n" for item in place[1:])
    text, quote = before + main.quote + after, Span(len(before), len(before) + len(main.quote))
    changed = set()
    for contrast in contrasts:
        evidence = contrast.evidence
        start = quote.start if evidence == main else before.rfind(evidence.quote)
        if start >= 0:
            changed |= set(contrast.spans(text, Span(start, start + len(evidence.quote))))
    parts = []
    for start, end in pairwise((0, quote.start, quote.end, len(text))):
        inside = (span for span in changed if start <= span.start and span.end <= end)
        cuts = [start, *sorted(at for span in inside for at in (span.start, span.end)), end]
        parts.append([text[a:b] for a, b in pairwise(cuts)])
    return parts
