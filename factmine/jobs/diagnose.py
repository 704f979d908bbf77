"""The failure modes in an agent's transcript."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from factmine.data_files import describe, read_data
from factmine.errors import UsageError
from factmine.jobs.result import Result, conclude
from factmine.jobs.search.line_search import check_regex
from factmine.runtime.pipeline import scan_all
from factmine.runtime.run import PathLike, Run
from factmine.runtime.scanning import Scan
from factmine.settings import ModelSettings, Settings
from factmine_extract.text.languages import WORDS
from factmine_extract.text.sentences import split_sentences
from factmine_extract.transcripts.diagnosis import Diagnosis
from factmine_extract.transcripts.modes import Mode, built_in_modes
from factmine_facts.outcomes import Fact, Findings
from factmine_ingest.document import Span
from factmine_ingest.gaps import Gap

_NO_CALLS = Gap(
    "holds no tool call",
    "name a transcript of Claude Code, Codex, SWE-agent, mini-swe-agent or OpenHands",
)


def diagnose(
    *transcripts: PathLike,
    modes: PathLike | None = None,
    settings: Settings | None = None,
    model: ModelSettings | None = None,
) -> Result:
    """Return a fact for each mode found, with its count. `modes` is a file of further ones.

    A `model` adds an explanation to each, and changes no name and no count.
    """
    vocabulary = {mode.name: mode for mode in (*built_in_modes(), *_user_modes(modes))}
    with Run(transcripts, settings, model) as run:
        found = list(scan_all(run, _Diagnose(tuple(vocabulary.values())), run.sources))
        if run.asker:
            found = [
                part.model_copy(update={"facts": _explained(run, part.facts)}) for part in found
            ]
        return conclude(run, "diagnose", found)


@dataclass(frozen=True, slots=True)
class _Diagnose:
    modes: tuple[Mode, ...]

    def scan(self, file: Scan) -> Findings:
        diagnosis = Diagnosis(self.modes)
        excerpts = list(diagnosis.excerpts(file.lines))
        if not diagnosis.calls:
            file.lines.note(_NO_CALLS)
        return Findings.of(file.admit(excerpts))


def _user_modes(path: PathLike | None) -> list[Mode]:
    if path is None:
        return []
    data = read_data(Path(path))
    try:
        modes = TypeAdapter(list[Mode]).validate_python(
            data.get("modes") if isinstance(data, dict) else data
        )
    except ValidationError as error:
        raise UsageError(f"{path}: modes: {describe(error)}") from error
    known = {mode.name for mode in built_in_modes()}
    for mode in modes:
        if mode.pattern is None and mode.name not in known:
            raise UsageError(f"{path}: mode {mode.name!r} needs a pattern")
        check_regex(mode.pattern or "")
    return modes


def _explained(run: Run, facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
    from factmine_extract.llm.replies import Failure
    from factmine_extract.llm.small_questions import explaining

    assert run.asker is not None
    prompts = [explaining(f.mode or "").prompt([e.quote for e in f.evidence[:3]]) for f in facts]
    explained = []
    for fact, reply in zip(facts, run.asker.replies(prompts), strict=True):
        if isinstance(reply, Failure):
            words = f"none, because {reply.cause}"
        else:
            words = _without_counts(reply.explanation) if reply else ""
        details = (fact.details or {}) | ({"model_explanation": words} if words else {})
        explained.append(fact.model_copy(update={"details": details}))
    return tuple(explained)


def _without_counts(text: str) -> str:
    """Drop each sentence in which the model counts, since counting is for code."""
    spans = split_sentences(text, Span(0, len(text))) if text else []
    sentences = (text[span.start : span.end] for span in spans)
    counts = WORDS.phrases("transcripts.counts")
    return " ".join(s for s in sentences if not (any(map(str.isdigit, s)) or counts.search(s)))
