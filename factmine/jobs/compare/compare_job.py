"""What changed between two files or folders."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from factmine.errors import FactmineError, UsageError
from factmine.jobs.compare.set_passes import open_sides, outcomes_of
from factmine.jobs.result import Result, conclude
from factmine.results import Pairing
from factmine.runtime.run import PathLike, Run
from factmine.settings import ModelSettings, Settings
from factmine_facts.compare.alignment import Alignment, similarity
from factmine_facts.compare.brief import brief_of
from factmine_facts.compare.change import BriefEntry, Change
from factmine_facts.compare.change_finder import Changed, ChangeFinder
from factmine_facts.compare.pairing import pair_files
from factmine_facts.compare.picture_changes import replaced_pictures
from factmine_facts.compare.reporting import report
from factmine_facts.compare.segments import Segment
from factmine_facts.compare.sides import Side
from factmine_facts.outcomes import Findings, Placeholder
from factmine_ingest.discovery import Source

if TYPE_CHECKING:
    from factmine.jobs.table.schema_columns import SchemaColumn
    from factmine.jobs.table.schemas import Schema
    from factmine_extract.values.field import Field

_RELATED = 0.1
"""The least share of the shorter file's statements that has a counterpart."""


def compare(
    *sets: PathLike,
    only: Literal["requirements"] | None = None,
    fields: "Sequence[str | Field]" = (),
    schema: "Schema | None" = None,
    settings: Settings | None = None,
    model: ModelSettings | None = None,
) -> Result:
    """Return the changes from an old set to a new one, and a brief, which a `model` may word.

    With `fields` or a `schema`, return their values in two or more sets, side by side.
    """
    columns = _columns(fields, schema) if fields or schema is not None else ()
    if len(sets) < 2 or (len(sets) > 2 and not columns):
        raise UsageError("compare takes OLD and NEW, or with --field or --schema two or more sets")
    if only not in (None, "requirements"):
        raise UsageError(f"--only takes requirements, not {only!r}")
    with Run(sets, settings, model, apart=True) as run:
        if columns:
            from factmine.jobs.compare.side_by_side import side_by_side

            return side_by_side(run, [str(path) for path in sets], columns)
        return _compare_texts(run, sets, only_requirements=bool(only))


def _compare_texts(run: Run, sets: Sequence[PathLike], *, only_requirements: bool) -> Result:
    run.converter.pass_over_shared(*run.sets)
    old, new = sides = open_sides(run)
    for path, sources, side in zip(sets, run.sets, sides, strict=True):
        _require_text(run, path, sources, side)
    files = pair_files(_named_segments(run.sets[0], old), _named_segments(run.sets[1], new))
    alignment = Alignment(old.segments, new.segments, files, new.language)
    changed = ChangeFinder(alignment, old, new, files).changes()
    if only_requirements:
        changed = [c for c in changed if any(s and s.is_requirement for s in (c.old, c.new))]
    reported = _reported(run, sides, changed)
    placed = [
        (r, c.position) for r, c in zip(reported, changed, strict=True) if isinstance(r, Change)
    ]
    placed.sort(key=lambda pair: pair[0].weight)
    changes, documents = (
        [change for change, _ in placed],
        _pairings(run, old, new, files, alignment),
    )
    brief = _brief(run, changes, [place for _, place in placed], documents)
    for before, after in files.items():
        reported += replaced_pictures(old.files[before], new.files[after])
    distinct = {(r.question, r.source): r for r in reversed(reported) if isinstance(r, Placeholder)}
    return conclude(
        run,
        "compare",
        [Findings(placeholders=tuple(reversed(distinct.values())))],
        changes=tuple(changes),
        brief=brief,
        documents=documents,
    )


def _named_segments(sources: Sequence[Source], side: Side) -> list[tuple[str, Sequence[Segment]]]:
    return [(s.relative, file.segments) for s, file in zip(sources, side.files, strict=True)]


def _reported(run: Run, sides: list[Side], changed: list[Changed]) -> list[Change | Placeholder]:
    """Admit both sides of each change as facts, and set the change out."""
    wanted = [c.old for c in changed if c.old], [c.new for c in changed if c.new]
    facts = outcomes_of(run, sides, wanted, lambda segment: segment.is_garbled)
    return [report(change, facts) for change in changed]


def _brief(
    run: Run, changes: list[Change], places: list[int], documents: Sequence[Pairing]
) -> tuple[BriefEntry, ...]:
    lone = (pair.old or pair.new or "" for pair in documents if not (pair.old and pair.new))
    brief = brief_of(changes, places, lone)
    if run.asker and brief:
        from factmine.jobs.compare.brief_by_model import briefed_by_model

        return briefed_by_model(run, brief, changes)
    return brief


def _columns(
    fields: "Sequence[str | Field]", schema: "Schema | None"
) -> "tuple[SchemaColumn, ...]":
    from factmine.jobs.table.schemas import load_schema

    columns = load_schema(fields, schema).columns
    if listed := [column.name for column in columns if column.list_path is not None]:
        raise UsageError(f"{listed[0]}: compare takes no list of objects; drop it, or use table")
    return columns


def _require_text(run: Run, path: PathLike, sources: Sequence[Source], side: Side) -> None:
    if not side.segments:
        names = {source.name for source in sources}
        for gap in (gap for gap in run.coverage.gaps if gap.source in names):
            raise FactmineError(f"{gap.source}: {gap.cause}; {gap.remedy}")
        raise FactmineError(f"{path}: holds no text to compare; check the path")


def _pairings(
    run: Run, old: Side, new: Side, files: dict[int, int], alignment: Alignment
) -> tuple[Pairing, ...]:
    matched = Counter(
        (a.file, b.file) for a, b in alignment.forward.items() if similarity(a, b) > 0.7
    )
    matched.update((olds[0].file, news[0].file) for olds, news in alignment.regrouped)
    pairings = []
    for position, file in enumerate(old.files):
        other = files.get(position)
        if other is None:
            pairings.append(Pairing(status="removed", old=file.source, new=None))
            continue
        name, new_name = run.sets[0][position].relative, run.sets[1][other].relative
        shorter = min(len(file.segments), len(new.files[other].segments))
        is_unrelated = matched[position, other] < _RELATED * shorter
        is_renamed = name != new_name and len(old.files) + len(new.files) > 2
        status: Literal["unrelated", "renamed", "paired"] = (
            "unrelated" if is_unrelated else "renamed" if is_renamed else "paired"
        )
        pairings.append(Pairing(status=status, old=file.source, new=new.files[other].source))
    paired = set(files.values())
    added = (file for position, file in enumerate(new.files) if position not in paired)
    return *pairings, *(Pairing(status="added", old=None, new=file.source) for file in added)
