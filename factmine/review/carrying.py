"""Match the rows of an earlier review to the lines of a new result."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import TypeVar

from factmine.exports.attribute_columns import distinctly_named
from factmine.exports.lines import NEW, Line, lines_of
from factmine.exports.wide import wide_lines
from factmine.results import ResultRecord
from factmine.review.amending import amended
from factmine.review.anchoring import Pairs, anchored, as_written
from factmine.review.answer_topics import by_topic
from factmine.review.changed_rows import carried_from, with_doubts
from factmine.review.deciding import apply_decisions, with_next_in_rank, with_rejected
from factmine.review.earlier_review import load_earlier
from factmine.review.file_matching import FilePairs, by_source
from factmine.review.offer_review import under_new_offers, with_chosen_evidence
from factmine.review.recutting import Recut, RowsOf
from factmine.review_records import REJECTED, Carried, Earlier, Review, Row, verdict_in
from factmine.runtime.run import PathLike
from factmine.settings import Settings
from factmine_extract.statements.statement_text import Wording, subject_of
from factmine_extract.text.languages import Language, language_of
from factmine_facts.compare.alignment import Alignment
from factmine_facts.compare.change import Change
from factmine_facts.compare.segments import Segment, in_one_set

R = TypeVar("R", bound=ResultRecord)
_ITEM_KEYS: tuple[Callable[[Line | Row], tuple[str, ...]], ...] = (
    lambda entry: (entry.source, entry.label),
    lambda entry: (_file(entry), entry.label, entry.text),
    lambda entry: (_file(entry), entry.label),
    lambda entry: (entry.label, entry.text),
)


def carry_over(result: R, previous: PathLike | Earlier, settings: Settings | None = None) -> R:
    """Give the result the ids and answers of an earlier review, and apply its decisions.

    `previous` is a matrix or saved decisions. `settings` say how the sources are opened, where that
    is needed."""
    earlier = previous if isinstance(previous, Earlier) else load_earlier(Path(previous))
    settings = settings or Settings()
    if result.assessments:
        return with_chosen_evidence(apply_decisions(_matched(result, earlier, settings)), settings)
    result, earlier = amended(with_rejected(result), earlier, settings)
    # The next in a ranking may have been rejected too.
    result = _matched(result, earlier, settings)
    while (ranked := with_next_in_rank(result)) is not result:
        result = _matched(ranked, earlier, settings)
    return _with_table_rows(apply_decisions(result), earlier)


def _matched(result: R, earlier: Earlier, settings: Settings) -> R:
    lines = lines_of(result.model_copy(update={"review": None}))
    language = language_of(" ".join(line.text for line in lines))
    written = as_written([row for row in earlier.rows if row.sheet != "table"], lines)
    written = under_new_offers(written, lines) if result.assessments else written
    carried, taken = _carried_lines(result, written, lines, language, settings)
    # A placeholder that is gone has been answered, and is kept only for what was written on it.
    left = [r for r in written if id(r) not in taken and (r.answers or r.sheet != "placeholders")]
    rejected = {id(r): r for r in left if r.sheet == "facts" and verdict_in(r.answers) == REJECTED}
    review = Review(
        lines={n.id: with_doubts(carried[n.id], n) if n.id in carried else NEW for n in lines},
        vanished=tuple(row for row in left if id(row) not in rejected),
        rejected=tuple(rejected.values()) or None,
        log=earlier.log,
        columns=earlier.columns,
        above=earlier.above,
        sheets=earlier.sheets,
        hidden=earlier.hidden,
        workbook=earlier.workbook,
        left_behind=earlier.left_behind or None,
    )
    return result.model_copy(update={"review": review})


def _carried_lines(
    result: ResultRecord, rows: list[Row], lines: list[Line], language: Language, settings: Settings
) -> tuple[dict[str, Carried], set[int]]:
    """Return what each matched line carries over, and the identities of the rows that matched."""
    # The sheet may have been sorted, so rows go by the order of their ids' lines.
    order = {line.id: position for position, line in enumerate(lines)}
    rows = sorted(rows, key=lambda row: order.get(row.id, len(order)))
    files = FilePairs(rows, lines)
    carried: dict[str, Carried] = {}
    taken: set[int] = set()
    for olds, news in by_topic(rows, lines):
        news = [line for line in news if line.id not in carried]
        if result.assessments:
            rows_of, judged = _of_one_offer(olds, news, language)
        else:
            rows_of, judged = _placed(olds, news, files, language, settings)
        carried |= judged
        taken |= {id(row) for matched in rows_of.values() for row in matched}
    return carried, taken


def _placed(
    rows: list[Row], lines: list[Line], files: FilePairs, language: Language, settings: Settings
) -> tuple[RowsOf, dict[str, Carried]]:
    paired = _paired_files(rows, lines, files)
    anchors = [pair for _, _, certain in paired for pair in certain]
    recut = Recut(paired, language, settings)
    rows_of = recut.placed()
    for sheet in dict.fromkeys(line.sheet for line in lines):
        olds = [row for row in rows if row.sheet == sheet and not recut.is_settled(row)]
        news = [line for line in lines if line.sheet == sheet and line.id not in rows_of]
        pairs = _aligned(olds, news, files, anchors, language)
        rows_of |= {line_id: [row] for line_id, row in pairs.items()}
    recut.add_pieces(rows_of)
    judged = recut.judged(rows_of)
    return rows_of, {
        line.id: judged.get(line.id) or carried_from(rows_of[line.id][0], line, language)
        for line in lines
        if line.id in rows_of
    }


def _of_one_offer(
    rows: list[Row], lines: list[Line], language: Language
) -> tuple[RowsOf, dict[str, Carried]]:
    """Every offer has the same requirements, so no row may go by its words to another offer."""
    pairs: dict[str, Row] = {}
    for source in dict.fromkeys((line.sheet, line.source, line.title) for line in lines):
        olds = [row for row in rows if (row.sheet, row.source, row.title or "") == source]
        news = [line for line in lines if (line.sheet, line.source, line.title) == source]
        pairs |= _aligned(olds, news, FilePairs(olds, news), [], language)
    judged = {n.id: carried_from(pairs[n.id], n, language) for n in lines if n.id in pairs}
    return {line_id: [row] for line_id, row in pairs.items()}, judged


def _with_table_rows(result: R, earlier: Earlier) -> R:
    """Match a fact table's rows. This comes last, since they show no rejected values."""
    rows = [row for row in earlier.rows if row.sheet == "table"]
    if result.review is None or not (rows or result.fields):
        return result
    lines = wide_lines(result.model_copy(update={"review": None}))
    language = language_of(" ".join(line.text for line in lines))
    rows = as_written(rows, lines)
    pairs = _by_item(rows, lines, FilePairs(rows, lines))
    carried = {
        n.id: with_doubts(carried_from(pairs[n.id], n, language), n) if n.id in pairs else NEW
        for n in lines
    }
    taken = set(map(id, pairs.values()))
    more = {
        "lines": result.review.lines | carried,
        "vanished": (*result.review.vanished, *(row for row in rows if id(row) not in taken)),
    }
    return result.model_copy(update={"review": result.review.model_copy(update=more)})


def _paired_files(
    rows: list[Row], lines: list[Line], files: FilePairs
) -> list[tuple[list[Row], list[Line], Pairs]]:
    """Return the rows, the lines and the certain pairs of each file that both sides have."""
    olds = by_source(row for row in rows if row.id)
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
    segments = {id(entry): segment for side in (olds, news) for segment, entry in side.items()}
    old, new = (
        in_one_set([tuple(segments[id(entry)] for entry in entries) for entries in side.values()])
        for side in (old_files, new_files)
    )
    positions = {source: position for position, source in enumerate(new_files)}
    # Rows and lines that name no file are paired with each other.
    counterparts = (files.new_of.get(source, source) for source in old_files)
    paired = {
        at: positions[source] for at, source in enumerate(counterparts) if source in positions
    }
    known = [(segments[id(row)], segments[id(n)]) for row, n in anchors if id(row) in segments]
    pairs = Alignment(old, new, paired, language, one_to_one=True, known=known).forward
    matches = ((olds[before], news[after]) for before, after in pairs.items())
    return {line.id: row for row, line in matches if files.allows(row.source, line.source)}


def _segment(entry: Row | Line) -> Segment:
    cells = tuple(sorted(distinctly_named(entry.attributes or {}).items()))
    subject = subject_of([entry.section or ""])
    wording = Wording(entry.text, column=entry.context or "", cells=cells, subject=subject)
    return Segment(entry.text, wording, entry.label)


def _by_item(rows: list[Row], lines: list[Line], files: FilePairs) -> dict[str, Row]:
    """The rows of a fact table all look alike, so only their names or equal values pair them."""
    row_of: dict[str, Row] = {}
    for key in _ITEM_KEYS:
        taken = {id(row) for row in row_of.values()}
        waiting = defaultdict(list)
        for row in (row for row in rows if id(row) not in taken):
            source = files.namesakes.get(row.source, row.source)
            waiting[key(row.model_copy(update={"source": source}))].append(row)
        for line in (line for line in lines if line.id not in row_of):
            candidates = waiting[key(line)]
            allowed = (
                at for at, row in enumerate(candidates) if files.allows(row.source, line.source)
            )
            if (at := next(allowed, None)) is not None:
                row_of[line.id] = candidates.pop(at)
    return row_of


def _file(entry: Line | Row) -> str:
    return PurePosixPath(entry.source).name
