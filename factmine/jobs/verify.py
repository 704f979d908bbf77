"""Whether saved facts still stand."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from heapq import nsmallest
from pathlib import Path

from factmine.errors import UsageError
from factmine.jobs.mine.source_code import ENGINES
from factmine.jobs.result import Result, conclude
from factmine.jobs.saved import load_result
from factmine.jobs.search.line_search import is_log_or_code
from factmine.runtime.examination import Examination
from factmine.runtime.paths import is_present, lies_in, outermost
from factmine.runtime.pipeline import examine_each, pass_over, scan_all
from factmine.runtime.run import PathLike, Run
from factmine.runtime.scanning import Scan
from factmine.settings import Settings
from factmine_extract.code.source import SourceFile
from factmine_extract.excerpt import Excerpt, Place
from factmine_extract.proposal import Basis
from factmine_extract.transcripts.diagnosis import Diagnosis
from factmine_extract.transcripts.modes import built_in_modes
from factmine_facts.gate.fingerprint import fingerprint
from factmine_facts.judge.readmission import Readmission, earlier_doubts
from factmine_facts.merge import as_successor
from factmine_facts.outcomes import Fact, Findings, Placeholder, Reason
from factmine_ingest.bulk.matching import Pattern
from factmine_ingest.discovery import Source
from factmine_ingest.formats import reader_name
from factmine_ingest.locators import INSIDE, parse_evidence_path

_MOST_TRIED = 20


def verify(result: PathLike | Result, *paths: PathLike, settings: Settings | None = None) -> Result:
    """Return each saved fact with the `status` current or moved, or as a stale placeholder.

    A fact that has left its file is looked for in `paths` or, by default, in the result's other
    files and beside any that is gone.
    """
    saved = result if isinstance(result, Result) else load_result(Path(result))
    facts = [
        *saved.facts,
        *(change.new for change in saved.changes or () if change.new and not saved.fields),
    ]
    names = dict.fromkeys(
        file.source
        for file in saved.coverage.files
        if "filtered_out" not in file.states or file.unit != "file"
    )
    default_paths = _default_paths(names)
    if not (paths or default_paths):
        raise UsageError(
            f"{next(iter(names), result)}: is not here; run where the result was made, or name"
            " its folder"
        )
    excluding = None if isinstance(result, Result) else Path(result)
    with Run(paths or default_paths, settings, excluding=excluding) as run:
        run.converter.expect_second_pass()
        found = _find_anywhere(run, facts, names)
        unread = _unread(run, {fact.source for fact in facts})
        outcomes = [
            _standing(fact, found.get(n), fact.source in unread) for n, fact in enumerate(facts)
        ]
        return conclude(run, "verify", [Findings.of(outcomes)])


def _default_paths(names: Collection[str]) -> list[str]:
    """Return the saved files that are present, and the folders of those that are gone."""
    present = dict.fromkeys(outermost(name) for name in names if is_present(name))
    folders = (Path(name.partition(INSIDE)[0]).parent for name in names if not is_present(name))
    return [*present, *dict.fromkeys(str(folder) for folder in folders if folder.is_dir())]


def _find_anywhere(run: Run, facts: list[Fact], saved_names: Collection[str]) -> dict[int, Fact]:
    """Look for each fact in its file, and then in the others. Return them by position."""
    by_source: defaultdict[str, dict[int, Fact]] = defaultdict(dict)
    for position, fact in enumerate(facts):
        by_source[fact.source][position] = fact
    sources = [s for s in run.sources if s.name in by_source or reader_name(s.path)]
    pass_over(run, set(run.sources) - set(sources), "files of other types")
    found = _find(run, {source: by_source[source.name] for source in sources})
    lost = {position: fact for position, fact in enumerate(facts) if position not in found}
    # Another file of the result has its own values, and a fact that it shares stood there too.
    held = {(fact.source, fact.quote) for fact in facts}
    elsewhere = {
        s: {
            n: f
            for n, f in lost.items()
            if (s.name, f.quote) not in held and (not f.field or s.name not in saved_names)
        }
        for s in sources
    }
    return found | _find(run, {source: wanted for source, wanted in elsewhere.items() if wanted})


def _unread(run: Run, cited: set[str]) -> set[str]:
    """Return the files with a gap, and the `cited` ones inside a container that has a gap."""
    unread = {gap.source for gap in run.coverage.gaps}
    gone = cited - {source.name for source in run.sources}
    return unread | {name for name in gone if any(lies_in(name, other) for other in unread)}


def _find(run: Run, wanted: dict[Source, dict[int, Fact]]) -> dict[int, Fact]:
    jobs = {source: _Again(tuple(facts.items())) for source, facts in wanted.items()}
    lined = [s for s in jobs if is_log_or_code(s)]
    found = list(examine_each(run, {s: job for s, job in jobs.items() if s not in lined}))
    found += [part for source in lined for part in scan_all(run, jobs[source], [source])]
    return {position: fact for part in reversed(found) for position, fact in part}


Placed = tuple[tuple[int, Fact], ...]
"""Facts, each with its position in the saved result."""


@dataclass(frozen=True, slots=True)
class _Again:
    facts: Placed

    def examine(self, file: Examination) -> Placed:
        readmission = Readmission(file.gate, file.models)
        again = ((position, readmission.of(fact)) for position, fact in self.facts)
        return tuple((position, fact) for position, fact in again if fact)

    def scan(self, file: Scan) -> Placed:
        derived = cache(lambda: _derived(file, is_counted=any(fact.mode for _, fact in self.facts)))
        found = []
        for position, saved in self.facts:
            is_copied = fingerprint(saved.claim) == fingerprint(saved.quote)
            again = [] if is_copied else derived().get((saved.claim, saved.quote), [])
            again = again or _same_lines(
                file, saved, Basis.VERBATIM if is_copied else Basis.UNREPEATED
            )
            nearest = sorted(again, key=lambda fact: abs(_line_of(fact) - _line_of(saved)))
            found += [(position, fact) for fact in nearest[:1]]
        return tuple(found)


def _derived(file: Scan, *, is_counted: bool) -> dict[tuple[str, str], list[Fact]]:
    """Return what the engines make of the file now, by claim and quote."""
    # A transcript saved as .json has the name of source code.
    if reader_name(Path(file.source)) == "code" and not is_counted:
        code = SourceFile(file.relative, file.text)
        excerpts = [excerpt for engine in ENGINES.values() for excerpt in engine(code)]
    else:
        excerpts = list(Diagnosis(built_in_modes()).excerpts(file.lines))
    found = defaultdict(list)
    for fact in Findings.of(file.admit(excerpts)).facts:
        found[fact.claim, fact.quote].append(fact)
    return found


def _same_lines(file: Scan, saved: Fact, basis: Basis) -> list[Fact]:
    lines = saved.quote.split("\n")
    offset, longest = max(enumerate(lines), key=lambda pair: len(pair[1]))
    hits = Pattern(longest, "literal").lines(file.lines)
    starts = [number - offset for number, _, _ in hits if number > offset]
    nearest = nsmallest(_MOST_TRIED, starts, key=lambda start: abs(start - _line_of(saved)))
    places = (Place(range(start, start + len(lines)), longest[:80]) for start in nearest)
    excerpts = (Excerpt((place,), saved.claim, section=saved.section) for place in places)
    admitted = Findings.of(file.admit(excerpts, basis, earlier_doubts(saved)))
    return [fact for fact in admitted.facts if fact.quote == saved.quote or saved.mode]


def _line_of(fact: Fact) -> int:
    citation = parse_evidence_path(fact.evidence_path)
    return citation.numbers.start if citation else 0


def _standing(saved: Fact, found: Fact | None, has_gap: bool) -> Fact | Placeholder:
    if found is None:
        return Placeholder(
            question=f"Does this still hold: “{saved.claim}”?",
            reason=Reason.UNREADABLE if has_gap else Reason.UNSUPPORTED,
            source=saved.source,
            status=None if has_gap else "stale",
            why="its file could not all be read" if has_gap else "the source no longer says it",
            evidence=saved.evidence,
        )
    return as_successor(found, saved)
