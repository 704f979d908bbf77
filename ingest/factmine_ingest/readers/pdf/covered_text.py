"""Drop the letters that an opaque box was painted over."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from factmine_ingest.layout.page_model import TextRun
from factmine_ingest.readers.pdf.glyphs import Glyph
from factmine_ingest.readers.pdf.marks import UPRIGHT, WHITE, Cover, Marks
from factmine_ingest.readers.pdf.visibility import Rendering, lightness, page_box

BAR = "███"
"""The stand-in for words that are blacked out, so that their sentence is not taken for whole."""

_SLACK = 2
"""How far a run may reach beyond the box that covers it, in points."""
_DARK = 100
"""The lightness, out of 255, under which a cover shows as a bar."""


def drop_covered(marks: Marks) -> int:
    """Return how many stretches were dropped. A box may be clipped or blended: pixels decide."""
    runs = marks.runs.get(UPRIGHT, [])
    suspects = list(_suspects(marks, runs)) if marks.covers else []
    if not suspects:
        return 0
    rendering = Rendering(
        marks.page, [page_box(part, marks, UPRIGHT) for _, _, part, _ in suspects]
    )
    hiding: defaultdict[int, list[tuple[Cover, bool]]] = defaultdict(list)
    for index, cover, part, is_retyped in suspects:
        if is_retyped or rendering.is_flat(page_box(part, marks, UPRIGHT)):
            hiding[index].append((cover, lightness(cover.color) < _DARK and not is_retyped))
    runs[:] = [
        part
        for index, run in enumerate(runs)
        for part in (_shown(run, hiding[index], marks) if index in hiding else [run])
    ]
    return len(hiding)


def _suspects(marks: Marks, runs: list[TextRun]) -> Iterator[tuple[int, Cover, TextRun, bool]]:
    """Yield a run's index, a later box, the part under it, and whether other text is on that."""
    order = sorted(range(len(runs)), key=lambda index: runs[index].base)
    bases = [runs[index].base for index in order]
    for cover in marks.covers:
        x0, y0, x1, y1 = cover.box
        level = order[bisect_left(bases, y0 + 3) : bisect_right(bases, y1 + 1)]
        near = [n for n in level if min(runs[n].x1, x1) - max(runs[n].x0, x0) > 0.3 * runs[n].size]
        later = [runs[n] for n in near if n >= cover.drawn]
        for index in near:
            if index < cover.drawn and (part := _under(runs[index], cover, marks)):
                yield index, cover, part, any(_lies_on(other, part) for other in later)


def _under(run: TextRun, cover: Cover, marks: Marks) -> TextRun | None:
    x0, _, x1, _ = cover.box
    if x0 - _SLACK < run.x0 and run.x1 < x1 + _SLACK:
        return run
    glyphs = marks.glyphs(UPRIGHT).of(run)
    under = [glyph for glyph in glyphs if x0 < glyph.centre < x1 and glyph.text.strip()]
    # Keep clear of the box's own edge.
    return (
        replace(run, x0=max(under[0].x0, x0 + 1), x1=min(under[-1].x1, x1 - 1)) if under else None
    )


def _lies_on(upper: TextRun, lower: TextRun) -> bool:
    shared = min(upper.x1, lower.x1) - max(upper.x0, lower.x0)
    narrower = min(upper.x1 - upper.x0, lower.x1 - lower.x0)
    return shared > narrower / 2 and abs(upper.middle - lower.middle) < lower.size / 2


def _shown(run: TextRun, covers: list[tuple[Cover, bool]], marks: Marks) -> Iterator[TextRun]:
    """Yield what is left to see of a run. Each cover comes with whether it shows as a bar."""

    def in_place_of(glyph: Glyph) -> str | None:
        over = (is_bar for cover, is_bar in covers if cover.box[0] < glyph.centre < cover.box[2])
        return (
            next((BAR if is_bar else "" for is_bar in over), None) if glyph.text.strip() else None
        )

    parts = []
    for mark, group in groupby(marks.glyphs(UPRIGHT).of(run), in_place_of):
        glyphs = list(group)
        text = "".join(glyph.text for glyph in glyphs) if mark is None else mark
        if text.strip():
            color = WHITE if mark else run.color  # Or it would be dropped as black on black.
            parts.append(replace(run, x0=glyphs[0].x0, x1=glyphs[-1].x1, text=text, color=color))
    if any(part.text != BAR for part in parts):
        yield from parts
