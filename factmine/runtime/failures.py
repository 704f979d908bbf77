"""How a failed call of a model goes into the ledger."""

from factmine_extract.llm.replies import Failure, Fault
from factmine_facts.coverage import Account, CoverageGap, State


def as_gap(failure: Failure) -> tuple[State, str, str]:
    """Return the state, cause and remedy for what a model's call did not read."""
    state = State.OVER_BUDGET if failure.fault is Fault.OVER_BUDGET else State.FAILED
    return state, f"the model did not read it: {failure.cause}", failure.fault.value


def is_waiting(account: Account) -> bool:
    """Whether a task about this file has no reply yet, so that a further call may be needless."""
    return any(map(waits_for_reply, account.gaps))


def waits_for_reply(gap: CoverageGap) -> bool:
    return gap.remedy == Fault.WAITING.value
