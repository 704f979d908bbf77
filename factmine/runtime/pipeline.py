"""The one path from files to findings: convert, examine, enter in the ledger."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from functools import cache
from pathlib import Path

from factmine.errors import FactmineError
from factmine.runtime.cache import Cache, code_version
from factmine.runtime.conversion import Identity
from factmine.runtime.examination import Examination, Job, T, engine_crash, examine_in_worker
from factmine.runtime.extents import extents_of
from factmine.runtime.failures import as_gap
from factmine.runtime.fetching import has_changed, stamp_of
from factmine.runtime.hinting import hints_for
from factmine.runtime.reports import Report, ReportCodec, codec_of, wanted_by
from factmine.runtime.run import Run
from factmine.runtime.scanning import ScanJob, lines_entry, scan_in_worker
from factmine.runtime.workers import Lost
from factmine_extract.llm.replies import Failure
from factmine_extract.local.model_store import LocalModels
from factmine_facts.coverage import Account, Entry, passed_over
from factmine_facts.evidence import Converted
from factmine_facts.gate.admit import Gate
from factmine_ingest import limits
from factmine_ingest.bulk.line_file import LineFile
from factmine_ingest.debug_log import is_logging, log, logging_about
from factmine_ingest.discovery import Source
from factmine_ingest.document import Document, unread
from factmine_ingest.formats import explained, read_line_again
from factmine_ingest.gaps import CHANGED, Gap, UnreadableError, inaccessible
from factmine_ingest.locators import PageBox, Unit
from factmine_ingest.measuring import Extent
from factmine_ingest.read_options import Reach
from factmine_ingest.readers.log import lines_document

_PACKAGES = ("factmine", "factmine_facts", "factmine_extract")


def examine_all(run: Run, job: Job[T]) -> Iterator[T]:
    return examine_each(run, dict.fromkeys(run.sources, job))


def examine_each(run: Run, jobs: Mapping[Source, Job[T]], *, cached: bool = True) -> Iterator[T]:
    """Yield a payload for each source, in order. No document outlives its examination.

    A job that stores its payloads itself asks that they not be `cached` as well."""
    threads = 2 * run.workers.size + (run.asker.settings.concurrency if run.asker else 0)
    store = run.cache if cached else Cache(None)
    reports = run.each(
        "Reading",
        lambda source: _examine(run, source, jobs[source], store),
        list(jobs),
        threads,
        lambda source: _recall(run, source, jobs[source], store),
    )
    for report in reports:
        _enter(run, report.account)
        for notice, is_met in report.hints_met.items():
            run.hints_met[notice] = is_met or run.hints_met.get(notice, False)
        yield report.payload


def scan_all(run: Run, job: ScanJob[T], sources: Sequence[Source]) -> Iterator[T]:
    """Yield the payloads in order. A file that cannot be read yields nothing, and is a gap."""
    reports = run.each("Reading", lambda source: _scan(run, source, job), sources)
    for source, report in zip(sources, reports, strict=True):
        if isinstance(report, Gap):
            _enter(run, Entry(source.name, unread(report)).close())
        else:
            _enter(run, report.account)
            yield report.payload


def examine_windows(run: Run, source: Source, job: Job[T]) -> Iterator[T]:
    """Examine a log as one document after another, for a model. Only one is in memory at a time."""
    if opened := _open_log(run, source):
        lines, digest = opened
        for window in lines.windows():
            rows = dict(enumerate(window.lines(), window.first))
            converted = Converted(source.name, digest, lines_document(rows.items(), lines.count()))
            report = _examine_here(run, source, converted, job, set(rows))
            _enter(run, report.account)
            yield report.payload


def examine_lines(run: Run, source: Source, job: Job[T], numbers: Iterable[int]) -> Iterator[T]:
    """Examine some lines of a log as a document. They count as read only if the job says so."""
    if opened := _open_log(run, source):
        lines, digest = opened
        document = lines_document(lines.read(numbers).items(), lines.count())
        report = _examine_here(run, source, Converted(source.name, digest, document), job, set())
        _enter(run, report.account)
        yield report.payload


def look_through(
    run: Run,
    source: Source,
    look: Callable[[LineFile], tuple[T, set[int]]],
    searched_for: tuple[str, ...] | None = None,
) -> T | Gap:
    """Run `look` on a file's lines. It returns what it found, and the lines that it read.

    This is for work that makes no fact, and takes less time than hashing the file would."""

    def on_window(first: int) -> None:
        run.watcher.step(f"Reading {source.name}: line {first:,}")

    run.watcher.check()
    try:
        with logging_about(source.name), explained(source.path):
            lines = LineFile(run.converter.fetcher.local(source), on_window)
            found, read = look(lines)
            entry = lines_entry(source.name, lines)
    except UnreadableError as error:
        _enter(run, Entry(source.name, unread(error.gap)).close())
        return error.gap
    entry.keep_only(read, searched_for)
    _enter(run, entry.close())
    return found


def convert_each(run: Run, sources: Sequence[Source]) -> Iterator[Converted]:
    """Convert the files in order, for a caller that shows the text and makes no fact of it."""
    for converted in run.each("Reading", run.converter.convert, sources):
        _enter(run, Entry(converted.source, converted.document).close())
        yield converted


def measure_each(run: Run) -> Iterator[tuple[Source, Extent]]:
    """Yield every file's size, converting nothing."""
    for source, extent in zip(run.sources, extents_of(run), strict=True):
        document = unread(extent.gap) if extent.gap else Document("", (), (), Unit.FILE, 1)
        _enter(run, Entry(source.name, document).close())
        yield source, extent


def pass_over(run: Run, sources: Iterable[Source], what: str) -> None:
    """Record files that are of no concern to the job. `what` names their kind."""
    for source in sources:
        _enter(run, passed_over(source.name, what))


def adopt(run: Run, account: Account) -> None:
    """Record what another run read of one of this run's files, which has not changed since."""
    _enter(run, account)


def report_failure(run: Run, source: str, failure: Failure, numbers: Iterable[int]) -> None:
    """Record that a call which the coordinator made about these units of a file has failed."""
    _enter(run, run.ledger.account(source).with_gap(*as_gap(failure), numbers))


def read_aside(run: Run, path: Path) -> Document:
    """Read a file that is no part of the input, such as a draft. All of it must be readable."""
    document = run.converter.convert(Source.of(path)).document
    for gap in document.gaps:
        raise FactmineError(f"{path}: {gap.cause}; {gap.remedy}")
    return document


def _open_here(run: Run, source: Source, converted: Converted) -> Examination:
    """Open a file in this process, for a job that asks a model."""

    @cache
    def read_again(line: PageBox) -> str | None:
        second = run.workers.run(
            read_line_again, run.converter.fetcher.local(source), run.settings.read_options(), line
        )
        return "" if isinstance(second, Lost) else second

    models = LocalModels(run.settings.local_models)
    gate = Gate(converted, read_again, hints_for(source.name, run.settings))
    return Examination(gate, models, run.asker)


def _enter(run: Run, account: Account) -> None:
    run.ledger.enter(account)
    if is_logging():
        with logging_about(account.source):
            states = ", ".join(f"{n:,} {state}" for state, n in account.file.states.items())
            log(f"{account.unit}s: {states}")
            for gap in account.gaps:
                log(f"gap: {gap}")


def _open_log(run: Run, source: Source) -> tuple[LineFile, str] | None:
    """Return a log and its digest. None of it counts as examined yet, but its gaps are entered."""
    identity = run.converter.identify(source)
    if isinstance(identity, Gap):
        _enter(run, Entry(source.name, unread(identity)).close())
        return None
    lines = look_through(run, source, lambda lines: (lines, set()))
    return None if isinstance(lines, Gap) else (lines, identity.sha256)


def _recall(run: Run, source: Source, job: Job[T], store: Cache) -> Report[T] | None:
    """Return the cached report of a file that is so small that its digest takes no time."""
    try:
        if run.asker or not store.folder or stamp_of(source).size > limits.MEGABYTE:
            return None
    except OSError:
        return None
    identity = run.converter.identify(source)
    if isinstance(identity, Gap):
        return None
    return _known(store, _key(run, source, identity, job), codec_of(type(job).examine))


def _key(run: Run, source: Source, identity: Identity, job: Job[T]) -> tuple[str, ...]:
    hints = hints_for(source.name, run.settings)
    reading = *identity.key, run.converter.reach_key, repr(hints), run.settings.local_models
    return _versioned(*reading, source.name, repr(job))


def _versioned(*key: str) -> tuple[str, ...]:
    """Add a digest of the gate's code, so that no verdict outlives the rules that gave it."""
    return "findings", *key, *map(code_version, _PACKAGES)


def _known(store: Cache, key: tuple[str, ...], codec: ReportCodec[T]) -> Report[T] | None:
    encoded = store.get(key)
    return codec.decode(encoded) if encoded else None


def _examine(run: Run, source: Source, job: Job[T], store: Cache) -> Report[T]:
    identity = run.converter.identify(source)
    if run.asker or isinstance(identity, Gap):
        return _examine_here(run, source, run.converter.convert(source, identity), job)
    models = LocalModels(run.settings.local_models)

    def work(reach: Reach | None = None) -> bytes | Lost | Gap:
        converted = run.converter.convert(source, identity, reach)
        scan = run.converter.fetcher.local(source) if converted.document.has_ocr else None
        options, hints = run.settings.read_options(), hints_for(source.name, run.settings)
        with logging_about(source.name):
            done = run.workers.run(examine_in_worker, job, converted, scan, options, models, hints)
        wanted = Reach(wanted_by(done)) if isinstance(done, bytes) else Reach.NONE
        return work(wanted) if wanted > (reach or Reach.NONE) else done

    report = _cached(store, _key(run, source, identity, job), codec_of(type(job).examine), work)
    return _examine_unread(run, source, report, job) if isinstance(report, Gap) else report


def _examine_here(
    run: Run, source: Source, converted: Converted, job: Job[T], part: set[int] | None = None
) -> Report[T]:
    """Examine a file in this process, where the model's client is.

    `part` has the units of a document that is not the whole file."""
    file = _open_here(run, source, converted)
    if part is not None:
        file.entry.keep_only(part)
    with logging_about(source.name):
        try:
            return file.report(job)
        except (FactmineError, CancelledError):
            raise
        # As in a worker, an engine that trips over one odd file must not cost the others.
        except Exception as error:
            return _examine_unread(run, source, engine_crash(error), job)


def _examine_unread(run: Run, source: Source, gap: Gap, job: Job[T]) -> Report[T]:
    return _open_here(run, source, Converted(source.name, "", unread(gap))).report(job)


def _scan(run: Run, source: Source, job: ScanJob[T]) -> Report[T] | Gap:
    fetcher, relative = run.converter.fetcher, source.relative

    def work() -> bytes | Lost | Gap:
        path = fetcher.local(source)
        with logging_about(source.name):
            outcome = run.workers.run(scan_in_worker, job, path, source.name, relative, digest)
        # A log that is still being written has only grown, and what was read of it stands.
        is_spoiled = has_changed(source, stamp) and stamp_of(source).size <= stamp.size
        return Lost(CHANGED, 0) if is_spoiled else outcome

    if source.gap:
        return source.gap
    try:
        digest = fetcher.digest(source, stamp := stamp_of(source))
    except OSError as error:
        return inaccessible(error)
    key = _versioned(digest, code_version("factmine_ingest"), source.name, relative, repr(job))
    return _cached(run.cache, key, codec_of(type(job).scan), work)


def _cached(
    store: Cache,
    key: tuple[str, ...],
    codec: ReportCodec[T],
    work: Callable[[], bytes | Lost | Gap],
) -> Report[T] | Gap:
    if known := _known(store, key, codec):
        return known
    try:
        encoded = work()
    except OSError as error:
        return inaccessible(error)
    if not isinstance(encoded, bytes):
        return encoded.gap if isinstance(encoded, Lost) else encoded
    report = codec.decode(encoded)
    if not report.account.gaps and not report.is_provisional:
        store.put(key, encoded)
    return report
