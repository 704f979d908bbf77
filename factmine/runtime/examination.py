"""What a job has before it for one file. Workers import this, so it imports no coordinator code."""

from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from factmine.runtime.hinting import hints_met
from factmine.runtime.reports import Report, codec_of
from factmine_extract.local.model_store import LocalModels
from factmine_extract.statements.records.hints import NO_HINTS, Hints
from factmine_extract.statements.segmenting import Reading
from factmine_facts.coverage import Entry
from factmine_facts.evidence import Converted
from factmine_facts.gate.admit import Gate
from factmine_ingest import limits, watchdog
from factmine_ingest.debug_log import log
from factmine_ingest.document import Document
from factmine_ingest.formats import read_line_again
from factmine_ingest.gaps import PUT_OFF, Gap
from factmine_ingest.read_options import Reach, ReadOptions

if TYPE_CHECKING:
    from factmine.runtime.model_calls import Asker
    from factmine_facts.judge.figure_claims import FigureJudge


T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@dataclass
class Examination:
    gate: Gate
    models: LocalModels
    asker: "Asker | None" = None
    is_provisional: bool = False
    """A local model was lacking, so the findings must not be cached."""
    wanted: Reach = Reach.NONE

    def want_pictures(self, *, is_absent: bool) -> None:
        """Ask for the pictures of text that were put off, because something is still open.

        If it `is_absent` from all else, charts and drawings are read too, unless more is unread
        anyway."""
        unread = self.entry.close().coverage.unread_parts.keys()
        is_last = is_absent and not self.document.gaps and unread <= set(PUT_OFF.values())
        reach = Reach.ALL if is_last else Reach.TEXT
        needed = (level for level, what in PUT_OFF.items() if what in unread and level <= reach)
        self.wanted = max(self.wanted, *needed, Reach.NONE)

    @property
    def source(self) -> str:
        return self.gate.converted.source

    @property
    def document(self) -> Document:
        return self.gate.converted.document

    @property
    def reading(self) -> Reading:
        return self.gate.reading

    @cached_property
    def figure_judge(self) -> "FigureJudge":
        from factmine_facts.judge.figure_claims import FigureJudge

        return FigureJudge(self.gate.outline, self.gate.values, self.source)

    @cached_property
    def entry(self) -> Entry:
        return Entry(self.source, self.document)

    def report(self, job: "Job[T]") -> Report[T]:
        payload = job.examine(self)
        hints = self.gate.hints
        met = hints_met(hints, self.reading) if hints != NO_HINTS and self.document.text else {}
        return Report(payload, self.entry.close(), self.is_provisional, met, self.wanted)


class Job(Protocol[T_co]):
    """A frozen dataclass: it is sent to workers, and its `repr` keys the cache.

    `examine` returns records, frozen dataclasses, spans or tuples of them, as its annotation says.
    It is also called on the empty document of a file that could not be read."""

    def examine(self, file: Examination) -> T_co: ...


def examine_in_worker(
    job: Job[T],
    converted: Converted,
    scan: Path | None,
    options: ReadOptions,
    models: LocalModels,
    hints: Hints,
) -> bytes | Gap:
    """Return a `Report` as JSON. `scan` is the file itself, if any of it was read by OCR."""
    watchdog.allow(limits.FILE_SECONDS)
    codec, gate = codec_of(type(job).examine), Gate(converted, hints=hints)
    if scan is not None:
        gate = Gate(converted, cache(partial(read_line_again, scan, options)), hints)
    try:
        return codec.encode(Examination(gate, models).report(job))
    # An engine that trips over one odd file must not cost the others.
    except Exception as error:
        return engine_crash(error)


def engine_crash(error: Exception) -> Gap:
    log("the engine crashed", trace=error)
    cause = f"crashed the engine ({type(error).__name__}: {str(error)[:100]})"
    return Gap(cause, "report it, with the log of --verbose and the file if you can")
