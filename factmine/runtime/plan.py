"""The size gate: choose how a job goes through its input, and say so."""

from dataclasses import dataclass
from enum import StrEnum

from factmine.runtime.run import Run
from factmine.wording import counted
from factmine_ingest.locators import Unit
from factmine_ingest.measuring import text_extent

_BYTES_ON_A_PAGE = 2500


class Way(StrEnum):
    DIRECT = "read directly"
    SEARCH_FIRST = "search first"
    ONE_CALL = "one call"
    FAN_OUT = "fan out"


@dataclass(frozen=True, slots=True)
class Plan:
    way: Way
    why: str

    @property
    def text(self) -> str:
        return f"{self.way}: {self.why}"


def choose_plan(run: Run, *, dense: bool, pages: int | None = None) -> Plan:
    """Dense work lists everything or sets things side by side, and so must read it all.

    `pages` is for a run that has measured its files, and read none."""
    if pages is None:
        pages = sum(file.total for file in run.coverage.files if file.unit is Unit.PAGE)
    settings, files = run.settings, counted(len(run.sources), "file")
    is_small = _is_small(run, pages)
    if dense and run.asker:
        return Plan(Way.FAN_OUT, "batches, even of small input, since models miss items of a list")
    if is_small and run.asker and 1 < len(run.sources) <= settings.one_call_files:
        return Plan(Way.ONE_CALL, f"{files} go to the model together")
    if is_small:
        limit = f"{settings.direct_bytes // 1024:,} KB and {settings.direct_lines:,} lines"
        return Plan(Way.DIRECT, f"{files} within {limit}")
    if dense:
        return Plan(Way.FAN_OUT, f"{files}, part by part, with no search first")
    return Plan(Way.SEARCH_FIRST, f"only what matches in {files} is read")


def _is_small(run: Run, pages: int) -> bool:
    settings = run.settings
    size, lines, text = 0, 0, pages * _BYTES_ON_A_PAGE
    for source in (source for source in run.sources if not source.gap):
        try:
            size += settings.direct_bytes + 1 if source.remote else source.path.stat().st_size
            if size <= settings.direct_bytes:
                extent = text_extent(source.path, settings.direct_bytes)
                lines, text = lines + extent.lines, text + extent.size
        except (OSError, ValueError):
            continue  # Reading it will report the gap.
        if max(size, text) > settings.direct_bytes or lines > settings.direct_lines:
            return False
    return True
