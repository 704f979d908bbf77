"""Coverage and usage in words, for every format that people read."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from factmine.exports.verdict_matrix import verdict_matrix
from factmine.results import ResultRecord, TaskBatch, Usage
from factmine.runtime.failures import waits_for_reply
from factmine.settings import AGENT
from factmine.wording import counted
from factmine_facts.coverage import Coverage, State
from factmine_facts.outcomes import Reconciliation
from factmine_facts.settling import spelled
from factmine_ingest.locators import Unit

_FEW_IDS, _FEW_FILES = 20, 10


def coverage_summary(coverage: Coverage) -> str:
    """Sum up the coverage in one line, without the gaps."""
    counts: Counter[tuple[State, Unit]] = Counter()
    left_out: Counter[str] = Counter()
    for file in coverage.files:
        for state, count in file.states.items():
            counts[state, file.unit] += count
        for what, count in file.left_out.items():
            left_out[what] += count
    parts = [counted(len(coverage.files), "file")]
    names = _state_names(coverage)
    for state in State:
        amounts = [counted(counts[state, unit], unit) for unit in Unit if counts[state, unit]]
        if (amounts and counts[state, Unit.FILE] < len(coverage.files)) or (
            state is State.UNREADABLE and amounts
        ):
            name = names.get(state, state)
            parts.append(f"{name.replace('_', ' ')}: {', '.join(amounts)}")
    if scanned := sum(file.read_by_ocr for file in coverage.files):
        parts.append(f"read by OCR: {counted(scanned, 'page')}")
    if left_out:
        parts.append(
            "left out: " + ", ".join(f"{what} ({n:,})" for what, n in sorted(left_out.items()))
        )
    verdict = "complete" if coverage.is_all_read else "partial, with no gaps"
    if coverage.gaps:
        verdict = f"INCOMPLETE, {counted(len(coverage.gaps), 'gap')}"
    return f"Coverage {verdict}. {'; '.join(parts)}."


def _state_names(coverage: Coverage) -> dict[State, str]:
    """Return more exact names for those states whose units all have the same cause."""
    searched = all(
        file.searched_for for file in coverage.files if State.FILTERED_OUT in file.states
    )
    failures = [gap for gap in coverage.gaps if gap.state is State.FAILED]
    names = {State.FILTERED_OUT: "only searched"} if searched else {}
    if failures and all(map(waits_for_reply, failures)):
        names[State.FAILED] = "waiting for a reply"
    return names


def usage_summary(usage: Usage) -> str:
    calls = f"{counted(usage.calls, 'call')} ({usage.cached_calls:,} more from the cache)"
    tokens = f"{usage.input_tokens:,} input and {usage.output_tokens:,} output tokens"
    if usage.dry_run:
        return f"Dry run: {usage.model} would take {calls}, and at most {tokens}."
    if usage.model == AGENT:
        return f"The agent's part so far is {counted(usage.calls, 'call')}, and about {tokens}."
    return f"{usage.model} took {calls}, and {tokens}."


def waiting_summary(batches: Sequence[TaskBatch]) -> str:
    first, last = Path(batches[0].path), Path(batches[-1].path)
    tasks = counted(sum(len(batch.tasks) for batch in batches), "task")
    if first == last:
        where = f"in one batch: {first}. Do what it says, or hand it to a sub-agent"
    else:
        where = (
            f"in {len(batches):,} disjoint batches: {first} to {last.name}."
            " Hand each to a sub-agent"
        )
    return f"Waiting for replies to {tasks}, {where}. Then run the same command again."


def closing_lines(result: ResultRecord, *, with_doubts: bool = True) -> list[str]:
    """Return the lines that every output ends with."""
    lines = [f"Plan: {result.plan}."] if result.plan else []
    lines += [usage_summary(result.usage)] if result.usage else []
    lines += [*(result.notices or ()), *id_lines(result.reconciliation or ())]
    doubts = doubt_lines(result.reconciliation or ()) if with_doubts else []
    return [
        *doubts,
        *answer_lines(result),
        *pairing_lines(result),
        *lines,
        *coverage_lines(result.coverage),
    ]


def answer_lines(result: ResultRecord) -> list[str]:
    """Return each answer that code worked out, followed by the values that it rests on."""
    matrix = verdict_matrix(result)
    lines = matrix.total_lines if matrix else []
    for answer in result.answers or ():
        lines.append(f"Answer: {answer.text}. It is {answer.confidence}: {answer.why}.")
        for fact in answer.table:
            condition = f" ({fact.condition})" if fact.condition else ""
            lines.append(f"Compared: {spelled(fact)}{condition}, {fact.evidence_path}")
    return lines


def change_counts(result: ResultRecord) -> str:
    kinds = Counter(change.kind for change in result.changes or ())
    parts = (
        f"{n:,} {'moved or renumbered' if kind == 'moved' else kind}" for kind, n in kinds.items()
    )
    return ", ".join(parts) or "No changes"


def id_summary(counts: Sequence[Reconciliation]) -> str:
    printed, listed = sum(c.printed for c in counts), sum(c.listed for c in counts)
    withdrawn = sum(len(count.withdrawn) for count in counts)
    rejected = sum(len(count.rejected or ()) for count in counts)
    return (
        f"{counted(printed, 'id')} printed: {listed:,} listed, {withdrawn:,} withdrawn,"
        f" {sum(len(count.not_found) for count in counts):,} not found"
    ) + (f", {rejected:,} rejected" if rejected else "")


def doubt_lines(counts: Sequence[Reconciliation]) -> list[str]:
    """Return the warnings that every output opens with."""
    doubted = [count for count in counts if count.doubts]
    lines = [
        f"{count.source} may be misread: {'; '.join(count.doubts or ())}. Those rows are not"
        " verified. Show one requirement with --example 'ID=first words ... last words'."
        for count in doubted[:_FEW_FILES]
    ]
    more = len(doubted) - _FEW_FILES
    return lines + ([f"So may {counted(more, 'more file')}."] if more > 0 else [])


def id_lines(counts: Sequence[Reconciliation], *, briefly: bool = False) -> list[str]:
    """Return the total of ids, and then what each file lacks.

    Unless `briefly`, each file's count and patterns are given too."""
    unlisted = sum(len(count.unlisted or ()) for count in counts)
    counts = [count for count in counts if count.printed]
    lines = [f"{id_summary(counts)}."] if counts else []
    if unlisted:
        lines.append(
            f"Unlisted: {counted(unlisted, 'passage')} with a number or a modal gave no fact."
            " A report (-o FILE.html) and JSON say why."
        )
    if briefly:
        lacking = sorted(
            (count for count in counts if count.listed < count.printed or count.skipped),
            key=lambda count: not count.not_found,
        )
        lines += [line for count in lacking[:_FEW_FILES] for line in _lacking(count, _FEW_IDS)]
        more = len(lacking) - _FEW_FILES
        return lines + ([f"And so in {counted(more, 'more file')}."] if more > 0 else [])
    for count in counts:
        lines += [f"{count.source}: {id_summary([count])}."] if len(counts) > 1 else []
        lines += _lacking(count, count.printed + len(count.skipped or ()))
        lines += [f"Id pattern in {count.source}: {pattern}" for pattern in count.patterns]
    return lines


def _lacking(count: Reconciliation, most: int) -> list[str]:
    return [
        f"{state} in {count.source}: {', '.join(ids[:most])}"
        + (f" and {len(ids) - most:,} more" if ids[most:] else "")
        for state, ids in (
            ("Not found", count.not_found),
            ("Withdrawn", count.withdrawn),
            ("Rejected", count.rejected),
            ("Never printed", count.skipped),
        )
        if ids
    ]


def coverage_lines(coverage: Coverage, most_gaps: int | None = None) -> list[str]:
    return [coverage_summary(coverage), *(f"Gap: {gap}" for gap in coverage.gaps[:most_gaps])]


def pairing_lines(result: ResultRecord) -> list[str]:
    templates = {
        "renamed": "Renamed: {old} is now {new}.",
        "unrelated": "Unrelated: {old} and {new} have next to nothing in common.",
        "added": "Only in the new set: {new}.",
        "removed": "Only in the old set: {old}.",
    }
    pairs = (pair for pair in result.documents or () if pair.status in templates)
    return [templates[pair.status].format(old=pair.old, new=pair.new) for pair in pairs]
