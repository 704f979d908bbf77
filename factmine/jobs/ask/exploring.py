"""Let a model drive the tools, for a bounded number of steps. Its answer passes the gate."""

from dataclasses import dataclass, replace

from factmine.errors import FactmineError
from factmine.jobs.ask.views import View, admit_across
from factmine.jobs.tool_replies import ToolReply, page
from factmine.jobs.tools import Toolbox
from factmine.runtime.examination import Examination
from factmine.runtime.failures import as_gap
from factmine.runtime.pipeline import adopt, examine_each, examine_lines
from factmine.runtime.run import Run
from factmine_extract.llm.listing import Step, exploring
from factmine_extract.llm.prompts import split_batches
from factmine_extract.llm.replies import Failure, Fault
from factmine_extract.llm.showing import Shown, show
from factmine_extract.statements.chunks import Chunk
from factmine_facts.coverage import units_of
from factmine_facts.evidence import Converted
from factmine_facts.outcomes import Findings
from factmine_ingest.formats import is_bulk
from factmine_ingest.locators import Citation, parse_evidence_path

MOST_STEPS = 12
_REPLY_BYTES = 2000
_READ_CHARACTERS, _MOST_LINES = 8000, 1000
_REMEMBERED = 4


def explore(run: Run, paths: tuple[str, ...], question: str) -> list[Findings]:
    assert run.asker is not None
    tools = Toolbox(
        replace(run.settings, progress=None), paths, frozenset(s.name for s in run.sources)
    )
    views: list[View] = []
    history: list[dict[str, object]] = [
        {"tool": "size", "reply": page(tools.size(), most_bytes=_REPLY_BYTES)}
    ]
    stop = Failure(Fault.MALFORMED, f"it gave no answer in {MOST_STEPS} steps")
    answer = None
    for step in range(MOST_STEPS):
        shown = {"step": step + 1, "of": MOST_STEPS, "used": history[-_REMEMBERED:]}
        (reply,) = run.asker.replies([exploring(question).prompt(shown)])
        if isinstance(reply, Failure):
            stop = reply
            break
        if reply is None or reply.tool == "answer":
            answer = admit_across(run, question, reply.findings if reply else (), views)
            break
        used = _use(tools, reply)
        if reply.tool == "read" and (seen := _view(run, reply.argument, f"d{len(views) + 1}:")):
            view, numbers = seen
            views.append(view)
            tools.note_read(view.source.name, numbers)
            content: object = view.shown.data
        else:
            content = page(used, most_bytes=_REPLY_BYTES)
        history.append({"tool": reply.tool, "argument": reply.argument, "reply": content})
    for source in run.sources:
        account = tools.account(source.name)
        if answer is None:
            state, cause, remedy = as_gap(stop)
            if stop.fault is not Fault.WAITING:
                cause = f"the model stopped exploring: {stop.cause}"
            account = account.with_gap(state, cause, remedy, ())
        adopt(run, account)
    return answer or []


def _use(tools: Toolbox, step: Step) -> ToolReply:
    tool = getattr(tools, step.tool)
    try:
        reply: ToolReply = (
            tool(step.argument)
            if step.tool in ("search", "read")
            else tool(pattern=step.argument)
            if step.tool == "count"
            else tool()
        )
    except FactmineError as error:
        return ToolReply([str(error)])
    return reply


def _view(run: Run, path: str, prefix: str) -> tuple[View, range] | None:
    """Show what stands at an evidence path, with ids, and return the units that fit whole."""
    citation = parse_evidence_path(path)
    source = next((s for s in run.sources if citation and s.name == citation.source), None)
    if citation is None or source is None:
        return None
    job = _ShowCited(citation, prefix)
    lines = list(filter(None, citation.numbers[:_MOST_LINES])) if is_bulk(source.path) else None
    found = (
        examine_each(run, {source: job})
        if lines is None
        else examine_lines(run, source, job, lines)
    )
    views = [
        (View(source, converted, shown, lines), whole if lines is None else whole[:_MOST_LINES])
        for converted, shown, whole in found
        if shown.places
    ]
    return next(iter(views), None)


@dataclass(frozen=True, slots=True)
class _ShowCited:
    citation: Citation
    prefix: str

    def examine(self, file: Examination) -> tuple[Converted, Shown, range]:
        # Only what the model read through its tools counts as examined.
        file.entry.keep_only(set())
        document, covers = file.document, self.citation.covers
        chunks = [
            Chunk(block.span, file.gate.outline.headings_at(block.span))
            for block in document.blocks
            if block.span.end > block.span.start and any(map(covers, document.locate(block.span)))
        ]
        first, *rest = split_batches(chunks, _READ_CHARACTERS) or [[]]
        shown = show(document, file.source, first, self.prefix)
        whole = self.citation.numbers
        if rest:
            cut_off = units_of(document, (chunk.span for batch in rest for chunk in batch))
            whole = range(whole.start, min({whole.stop, *cut_off}))
            left_out = f"all from {file.gate.converted.path_of(rest[0][0].span)} on"
            shown = replace(shown, data=shown.data | {"left_out": left_out})
        return file.gate.converted, shown, whole
