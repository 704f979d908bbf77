"""Answer by fanning out: disjoint batches, each call isolated, every citation read again.

The input stays on disk, and code does the merging and the counting. No model's text is run.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from factmine.jobs.ask.views import View, admit_across
from factmine.jobs.picking import Picker
from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_all, examine_each, examine_windows, report_failure
from factmine.runtime.run import Run
from factmine_extract.llm.listing import gathering
from factmine_extract.llm.prompts import BATCH_CHARACTERS, WHOLE_CHARACTERS, split_batches
from factmine_extract.llm.replies import Failure, Fault
from factmine_extract.llm.showing import Shown, show
from factmine_extract.statements.chunks import Chunk, split_chunks
from factmine_extract.statements.planted import planted_blocks
from factmine_facts.coverage import PLANTED, State, units_of
from factmine_facts.evidence import Converted
from factmine_facts.gate.confidence import Rating
from factmine_facts.merge import merge_repeats
from factmine_facts.outcomes import Fact, Findings, Placeholder
from factmine_ingest.formats import is_bulk

_ANGLES = (
    "Look for what is implied rather than said outright.",
    "Look for exceptions, limits and negative statements.",
    "Look in tables, lists and notes.",
    "Look for the same thing under other words.",
    "Look for numbers, dates and names.",
    "Look for whatever a first reading would pass over.",
)
_QUIET_ROUNDS, _MOST_NARROWER = 2, 2
_MENDED_BY_BATCHES = (Fault.TOO_LONG, Fault.MALFORMED, Fault.REFUSED)


def gather(
    run: Run,
    question: str,
    *,
    audit: bool = False,
    is_list: bool = False,
    doubts: tuple[Rating, ...] = (),
) -> Findings:
    """Put the question to the model, batch by batch.

    With `audit`, each batch is asked again from other angles until they find nothing new. Unless a
    list is wanted, a short document goes whole, since an answer may take two hops.
    """
    job = _Dig(question, audit, BATCH_CHARACTERS if is_list else WHOLE_CHARACTERS, doubts)
    logs = [source for source in run.sources if is_bulk(source.path)]
    documents = dict.fromkeys((source for source in run.sources if not is_bulk(source.path)), job)
    parts = {s: [found] for s, found in zip(documents, examine_each(run, documents), strict=True)}
    parts |= {source: list(examine_windows(run, source, job)) for source in logs}
    facts: list[Fact] = []
    refused: list[Placeholder] = []
    for source in run.sources:
        facts += merge_repeats([fact for found in parts[source] for fact in found.facts])
        refused += (placeholder for found in parts[source] for placeholder in found.placeholders)
    return Findings(facts=tuple(facts), placeholders=tuple(dict.fromkeys(refused)))


def in_one_call(run: Run, question: str) -> Findings | None:
    """Ask about all files at once.

    Return None if batches may do better, as when the files do not fit the model's window.
    """
    assert run.asker is not None
    jobs = {source: _Show(f"d{n}:") for n, source in enumerate(run.sources, 1)}
    views = [View(s, *seen) for s, seen in zip(jobs, examine_each(run, jobs), strict=True)]
    (reply,) = run.asker.replies([gathering(question).prompt([v.shown.data for v in views])])
    if isinstance(reply, Failure):
        if reply.fault in _MENDED_BY_BATCHES:
            return None
        for view in views:
            numbers = units_of(view.converted.document, view.shown.seen)
            report_failure(run, view.source.name, reply, numbers)
        return Findings()
    if reply and reply.delegate and not reply.findings:
        return None
    list(examine_all(run, _MarkRead()))
    found = admit_across(run, question, reply.findings if reply else (), views)
    return Findings(
        facts=tuple(fact for part in found for fact in part.facts),
        placeholders=tuple(placeholder for part in found for placeholder in part.placeholders),
    )


@dataclass(frozen=True, slots=True)
class _Show:
    prefix: str

    def examine(self, file: Examination) -> tuple[Converted, Shown]:
        file.entry.keep_only(set())  # Nothing is examined until the model has answered.
        return file.gate.converted, show(file.document, file.source, _chunks(file), self.prefix)


@dataclass(frozen=True, slots=True)
class _MarkRead:
    def examine(self, file: Examination) -> None:
        file.entry.leave_out(PLANTED, len(planted_blocks(file.document)))


@dataclass(frozen=True, slots=True)
class _Dig:
    question: str
    audit: bool
    batch_characters: int
    doubts: tuple[Rating, ...]

    def examine(self, file: Examination) -> Findings:
        batches = split_batches(_chunks(file), self.batch_characters)
        picker, quiet = Picker(file, self.question), 0
        _ask(file, picker, self.question, batches, 1)
        for angle in _ANGLES if self.audit else ():
            before = len(picker.picked)
            _ask(file, picker, f"{self.question} {angle}", batches, 1)
            quiet = quiet + 1 if len(picker.picked) == before else 0
            if quiet == _QUIET_ROUNDS:
                break
        return picker.findings(self.doubts)


def _chunks(file: Examination) -> list[Chunk]:
    planted = planted_blocks(file.document)
    file.entry.leave_out(PLANTED, len(planted))
    return split_chunks(file.document, without=planted)


def _ask(
    file: Examination, picker: Picker, question: str, batches: Sequence[list[Chunk]], depth: int
) -> None:
    assert file.asker is not None
    cap, task = file.asker.settings.depth, gathering(question)
    replies = file.asker.read(task, file.document, batches, file.entry, picker.lead_ins)
    for reply, shown in list(replies):
        for finding in reply.findings:
            picker.add(finding, shown)
        if depth < cap:
            batch = [chunk for chunks in batches for chunk in chunks if chunk.span in shown.seen]
            for narrower in reply.delegate[:_MOST_NARROWER]:
                _ask(file, picker, narrower, [batch], depth + 1)
        elif reply.delegate and not reply.findings:
            cause = f"the model only delegated, which is refused at depth {cap}"
            remedy = "raise --depth, or use another model"
            file.entry.record(State.FAILED, cause, remedy, units_of(file.document, shown.seen))
