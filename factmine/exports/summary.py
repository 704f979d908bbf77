"""Coverage and usage in words, for every format that people read."""

from collections import Counter

from factmine.results import Usage
from factmine_facts.coverage import Coverage, State
from factmine_ingest.locators import Unit


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def coverage_summary(coverage: Coverage) -> str:
    """One line; the gaps follow it, a line each."""
    counts: Counter[tuple[State, Unit]] = Counter()
    left_out: Counter[str] = Counter()
    for file in coverage.files:
        counts.update({(state, file.unit): count for state, count in file.states.items()})
        left_out.update(file.left_out)
    parts = [counted(len(coverage.files), "file")]
    for state in State:
        amounts = [counted(counts[state, unit], unit) for unit in Unit if counts[state, unit]]
        if (amounts and counts[state, Unit.FILE] < len(coverage.files)) or (
            state is State.UNREADABLE and amounts
        ):
            parts.append(f"{state.replace('_', ' ')}: {', '.join(amounts)}")
    if scanned := sum(file.read_by_ocr for file in coverage.files):
        parts.append(f"read by OCR: {counted(scanned, 'page')}")
    if left_out:
        parts.append(
            "left out: " + ", ".join(f"{what} ({n:,})" for what, n in sorted(left_out.items()))
        )
    verdict = (
        "complete" if coverage.complete else f"INCOMPLETE, {counted(len(coverage.gaps), 'gap')}"
    )
    return f"Coverage {verdict}. {'; '.join(parts)}."


def usage_summary(usage: Usage) -> str:
    calls = f"{counted(usage.calls, 'call')} ({usage.cached_calls:,} more from the cache)"
    tokens = f"{usage.input_tokens:,} input and {usage.output_tokens:,} output tokens"
    if usage.dry_run:
        return f"Dry run: {usage.model} would take {calls}, and at most {tokens}."
    return f"{usage.model} took {calls}, and {tokens}."
