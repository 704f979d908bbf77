"""Match the rows of an earlier review to the lines of a new result."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import TypeVar

from factmine.exports.attributes import distinctly_named
from factmine.exports.lines import Line, lines_of
from factmine.exports.wide import wide_lines
from factmine.results import ResultRecord
from factmine.review.amending import amended
from factmine.review.anchoring import Pairs, anchored, as_written
from factmine.review.changes import carried_from
from factmine.review.files import FilePairs, by_source
from factmine.review.reading import load_earlier
from factmine.review.recutting import Recut
from factmine.review_records import Carried, Earlier, Review, Row
from factmine.runtime.run import PathLike
from factmine.settings import Settings
from factmine_extract.statements.wording import Wording, subject_of
from factmine_extract.text.languages import Language, language_of
from factmine_facts.compare.alignment import Alignment
from factmine_facts.compare.model import Change
from factmine_facts.compare.segments import Segment, in_one_set

R = TypeVar("R", bound=ResultRecord)
_ITEM_KEYS: tuple[Callable[[Line | Row], tuple[str, ...]], ...] = (
    lambda entry: (entry.source, entry.label),
    lambda entry: (_file(entry), entry.label, entry.text),
    lambda entry: (_file(entry), entry.label),
    lambda entry: (entry.label, entry.text),
)


def carry_over(result: R, previous: PathLike | Earlier, settings: Settings | None = None) -> R:
    """The result with the ids and answers of an earlier matrix, or of saved decisions.

    With `settings` its sources are opened, if the review does not say whether they have changed.
    """
    earlier = previous if isinstance(previous, Earlier) else load_earlier(Path(previous))
    if earlier.amendments:
        result, earlier = amended(result, earlier, settings or Settings())
    bare = result.model_copy(update={"review": None})
    lines = [*wide_lines(bare), *lines_of(bare)]
    language = language_of(" ".join(line.text for line in lines))
    # The sheet may have been sorted, so rows go by the order of their ids' lines.
    order = {line.id: position for position, line in enumerate(lines)}
    written = as_written(earlier.rows, lines)
    rows = sorted(written, key=lambda row: order.get(row.id, len(order)))
    files = FilePairs(rows, lines)
    paired = _paired_files(rows, lines, files)
    anchors = [pair for _, _, own in paired for pair in own]
    recut = Recut(paired, language, settings or Settings())
    rows_of = recut.placed()
    for sheet in dict.fromkeys(line.sheet for line in lines):
        olds = [row for row in rows if row.sheet == sheet and not recut.is_settled(row)]
        news = [line for line in lines if line.sheet == sheet and line.id not in rows_of]
        if sheet == "table":
            pairs = _by_item(olds, news, files)
        else:
            pairs = _aligned(olds, news, files, anchors, language)
        rows_of |= {own: [row] for own, row in pairs.items()}
    recut.add_pieces(rows_of)
    judged = recut.judged(rows_of)
    carried = {
        line.id: judged.get(line.id) or carried_from(rows_of[line.id][0], line, language)
        if line.id in rows_of
        else Carried(change="new")
        for line in lines
    }
    taken = {id(row) for own in rows_of.values() for row in own}
    left = (row for row in written if id(row) not in taken)
    # A placeholder that is gone has been answered, and is kept only for what was written on it.
    vanished = tuple(row for row in left if row.answers or row.sheet != "placeholders")
    answered = (name for own in carried.values() for name in own.answers)
    review = Review(
        lines=carried,
        vanished=vanished,
        log=earlier.log,
        columns=tuple(dict.fromkeys((*earlier.columns, *answered))),
        above=earlier.above,
        sheets=earlier.sheets,
        hidden=earlier.hidden,
        workbook=earlier.workbook,
    )
    return result.model_copy(update={"review": review})


def _paired_files(
    rows: list[Row], lines: list[Line], files: FilePairs
) -> list[tuple[list[Row], list[Line], Pairs]]:
    """The rows and the lines of each file that both have, and the pairs that are certain."""
    olds = by_source(row for row in rows if row.id and row.sheet != "table")
    news = by_source(line for line in lines if line.evidence and not isinstance(line.of, Change))
    return [
        (olds[old], news[new], anchored(olds[old], news[new]))
        for old, new in files.new_of.items()
        if old in olds and new in news
    ]


def _aligned(
    rows: list[Row], lines: list[Line], files: FilePairs, anchors: Pairs, language: Language
) -> dict[str, Row]:
    old_files, new_files = by_source(rows), by_source(lines)
    olds = {_segment(row): row for row in rows}
    news = {_segment(line): line for line in lines}
    segments = {id(entry): own for side in (olds, news) for own, entry in side.items()}
    old, new = (
        in_one_set([tuple(segments[id(entry)] for entry in own) for own in side.values()])
        for side in (old_files, new_files)
    )
    positions = {source: position for position, source in enumerate(new_files)}
    # Rows and lines that name no file are paired with each other.
    counterparts = (files.new_of.get(source, source) for source in old_files)
    paired = {at: positions[own] for at, own in enumerate(counterparts) if own in positions}
    known = [(segments[id(row)], segments[id(n)]) for row, n in anchors if id(row) in segments]
    pairs = Alignment(old, new, paired, language, one_to_one=True, known=known).forward
    found = ((olds[ours], news[theirs]) for ours, theirs in pairs.items())
    return {line.id: row for row, line in found if files.allows(row.source, line.source)}


def _segment(entry: Row | Line) -> Segment:
    cells = tuple(sorted(distinctly_named(entry.attributes or {}).items()))
    subject = subject_of([entry.section or ""])
    wording = Wording(entry.text, column=entry.context or "", cells=cells, subject=subject)
    return Segment(entry.text, wording, entry.label)


def _by_item(rows: list[Row], lines: list[Line], files: FilePairs) -> dict[str, Row]:
    """The rows of a fact table all look alike, so only their names or equal values pair them."""
    found: dict[str, Row] = {}
    for key in _ITEM_KEYS:
        taken = {id(row) for row in found.values()}
        waiting = defaultdict(list)
        for row in (row for row in rows if id(row) not in taken):
            source = files.namesakes.get(row.source, row.source)
            waiting[key(row.model_copy(update={"source": source}))].append(row)
        for line in (line for line in lines if line.id not in found):
            own = waiting[key(line)]
            allowed = (at for at, row in enumerate(own) if files.allows(row.source, line.source))
            if (at := next(allowed, None)) is not None:
                found[line.id] = own.pop(at)
    return found


def _file(entry: Line | Row) -> str:
    return PurePosixPath(entry.source).name
