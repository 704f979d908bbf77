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
from factmine_facts.compare.change import Change
from factmine_facts.compare.change_finder import ChangeFinder
from factmine_facts.compare.pairing import pair_files
from factmine_facts.compare.picture_changes import replaced_pictures
from factmine_facts.compare.reporting import report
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
    """The changes from an old set to a new one, and a brief of them, which a `model` may word.

    With `fields` or a `schema`, their values in two or more sets, side by side.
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
        run.converter.pass_over_shared(*run.sets)
        old, new = sides = open_sides(run)
        for path, sources, side in zip(sets, run.sets, sides, strict=True):
            _require_text(run, path, sources, side)
        named = [
            [
                (source.relative, file.segments)
                for source, file in zip(sources, side.files, strict=True)
            ]
            for sources, side in zip(run.sets, sides, strict=True)
        ]
        files = pair_files(named[0], named[1])
        alignment = Alignment(old.segments, new.segments, files, new.language)
        found = ChangeFinder(alignment, old, new, files).changes()
        if only:
            found = [c for c in found if any(s and s.is_requirement for s in (c.old, c.new))]
        wanted = [c.old for c in found if c.old], [c.new for c in found if c.new]
        facts = outcomes_of(run, sides, wanted, lambda segment: segment.is_garbled)
        reported = [report(changed, facts) for changed in found]
        placed = [
            (r, own.position)
            for r, own in zip(reported, found, strict=True)
            if isinstance(r, Change)
        ]
        placed.sort(key=lambda pair: pair[0].weight)
        changes, documents = [own for own, _ in placed], _pairings(run, old, new, files, alignment)
        lone = (own.old or own.new or "" for own in documents if not (own.old and own.new))
        brief = brief_of(changes, [place for _, place in placed], lone)
        if run.asker and brief:
            from factmine.jobs.compare.brief_by_model import briefed_by_model

            brief = briefed_by_model(run, brief, changes)
        for before, after in files.items():
            reported += replaced_pictures(old.files[before], new.files[after])
        open_ = {
            (r.question, r.source): r for r in reversed(reported) if isinstance(r, Placeholder)
        }
        return conclude(
            run,
            "compare",
            [Findings(placeholders=tuple(reversed(open_.values())))],
            changes=tuple(changes),
            brief=brief,
            documents=documents,
        )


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
