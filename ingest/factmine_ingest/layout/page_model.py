"""What layout reads and writes. Lengths are in points, and y grows downwards."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import Enum

from msgspec import Struct

from factmine_ingest.builder import Merged
from factmine_ingest.document import Graphic, Kind
from factmine_ingest.gaps import Gap
from factmine_ingest.locators import Box, PageBox

Matrix = tuple[float, float, float, float, float, float]
IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)

BOLD, ITALIC, MONO = 1, 2, 4
PREPRINTED = 8
"""The style of text that is on a fillable form, and in none of its fields."""

# From the baseline, in type sizes. The same for every font.
_ASCENT = 0.8
_DESCENT = 0.22
MIDLINE = 0.3

_USUAL_SIZE = 10.0
"""The type size assumed for a page with no text, in points."""


class TextRun(Struct, array_like=True, gc=False):
    """Text on one baseline with no wide gap in it."""

    x0: float
    x1: float
    base: float
    size: float
    text: str
    style: int = 0
    color: int = 0
    leader: bool = False
    """A row of dots follows."""
    by_ocr: bool = False
    """Some of it was read from the image, though its layer is digital."""
    has_drawn_sign: bool = False
    """A sign in it was told by its shape."""
    place: PageBox | None = None
    """Its box on the page, which is set once the page is laid out."""
    phrases: "list[TextRun] | None" = None
    """The parts of a line that was joined across wide gaps."""

    @property
    def top(self) -> float:
        return self.base - _ASCENT * self.size

    @property
    def bottom(self) -> float:
        return self.base + _DESCENT * self.size

    @property
    def middle(self) -> float:
        return self.base - MIDLINE * self.size

    @property
    def centre(self) -> float:
        return (self.x0 + self.x1) / 2


Row = list[TextRun]
"""Runs side by side, from left to right."""


class Rule(Struct, order=True, gc=False):
    """A drawn line, at `at` on one axis and from `start` to `end` along the other."""

    at: float
    start: float
    end: float


class Role(Enum):
    TEXT = "text"
    TABLE = "table"
    PICTURE = "picture"


class SeenRegion(Struct):
    """What the layout model sees."""

    role: Role
    box: Box
    walls: list[float]
    """The x positions between the columns of a table."""


class Layer(Struct):
    """A page's text that shares one direction and one source, turned upright."""

    runs: list[TextRun]
    across: list[Rule]
    down: list[Rule]
    height: float | None
    """The page's height, or None for an inset, such as a picture, which has no running header."""
    to_page: Matrix = IDENTITY
    ocr_angle: float | None = None
    aside: bool = False
    """It is a stamp or a label, which must not part the sentences around it."""
    suits_model: bool = False
    """It is digital and upright, as the layout model would see it."""
    ask_model: Callable[[Box], list[SeenRegion]] | None = None
    locate: Callable[[Box], tuple[Box, float]] | None = None
    """Gives a line's box and angle on the page, for a photo that was squared up."""
    doubt: str = ""
    """Why all of its text is in doubt, if it is."""
    diagrams: list[Box] = []


class Page(Struct):
    number: int
    layers: list[Layer] = []
    gap: Gap | None = None
    left_out: dict[str, int] = {}
    comments: list[tuple[str, PageBox]] = []
    graphics: list[Graphic] = []


class LaidPassage(Struct, tag=True):
    """The lines of one paragraph, list item or note."""

    kind: Kind
    lines: list[TextRun]
    full: bool = False
    """Its last line reaches the margin, so it may go on in the next column."""
    level: int = 0
    doubt: str = ""
    """Why it may be laid out wrongly."""
    in_picture: bool = False


class LaidRow(Struct):
    cells: list[list[TextRun]]
    """The lines of each cell."""
    merged: dict[int, Merged] = {}
    """The places that another cell covers, by column."""
    is_header: bool = False


class LaidTable(Struct, tag=True):
    rows: list[LaidRow]
    box: Box
    walls: list[float] = []
    """Where its columns are drawn, if they are."""
    doubt: str = ""


class LaidFigure(Struct, tag=True):
    """The loose words of a chart or a drawing."""

    lines: list[TextRun]
    box: Box


Boxed = LaidTable | LaidFigure
Part = LaidPassage | LaidTable | LaidFigure


class LaidPage(Struct):
    number: int
    parts: list[Part]
    gap: Gap | None = None
    left_out: dict[str, int] = {}
    comments: list[tuple[str, PageBox]] = []
    graphics: list[Graphic] = []


def transform(box: Box, matrix: Matrix) -> Box:
    x0, y0, x1, y1 = box
    a, b, c, d, e, f = matrix
    if b == 0 == c and a > 0 < d:
        return (a * x0 + e, d * y0 + f, a * x1 + e, d * y1 + f)
    if a == 0 == d:  # A quarter turn.
        x0, y0, x1, y1 = c * y0 + e, b * x0 + f, c * y1 + e, b * x1 + f
        return (min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
    xs = [a * x + c * y + e for x in (x0, x1) for y in (y0, y1)]
    ys = [b * x + d * y + f for x in (x0, x1) for y in (y0, y1)]
    return (min(xs), min(ys), max(xs), max(ys))


def bounds(runs: list[TextRun]) -> Box:
    return (
        min(run.x0 for run in runs),
        min(run.top for run in runs),
        max(run.x1 for run in runs),
        max(run.bottom for run in runs),
    )


def without(runs: list[TextRun], taken: list[TextRun]) -> list[TextRun]:
    """Return the runs that are not taken, comparing by identity."""
    ids = set(map(id, taken))
    return [run for run in runs if id(run) not in ids]


def lines_of(parts: Iterable[Part]) -> Iterator[TextRun]:
    for part in parts:
        if isinstance(part, LaidTable):
            yield from (line for row in part.rows for cell in row.cells for line in cell)
        else:
            yield from part.lines


def body_size(runs: Iterable[TextRun]) -> float:
    """Return the type size in which most characters are set."""
    exact: defaultdict[float, int] = defaultdict(int)
    for run in runs:
        exact[run.size] += len(run.text)
    sizes: Counter[float] = Counter()
    for size, count in exact.items():
        sizes[round(size * 2) / 2] += count
    return sizes.most_common(1)[0][0] if sizes else _USUAL_SIZE


def text_of(runs: Iterable[TextRun]) -> str:
    return " ".join([run.text for run in runs])
