"""Make one typed call to a model: from the cache, or with retries and within the budget."""

from collections.abc import Sequence
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, Protocol

from pydantic import ValidationError
from tenacity import RetryCallState, Retrying, retry_if_result, stop_after_attempt

from factmine_extract.llm.budget import Budget
from factmine_extract.llm.model import Model
from factmine_extract.llm.prompts import F, Prompt
from factmine_extract.llm.replies import Failure, Fault

if TYPE_CHECKING:
    from factmine_extract.llm.client import Client

ATTEMPTS = 3
FIRST_WAIT = 1.0
_GIVE_UP_AFTER = 3
"""Batches in a row that found the server down. The rest then fail at once."""


class Store(Protocol):
    def get(self, key: Sequence[str]) -> bytes | None: ...

    def put(self, key: Sequence[str], content: bytes) -> bool: ...


class LlmEngine:
    """Safe to call from several threads."""

    def __init__(self, model: Model, store: Store, *, budget: int | None, timeout: float) -> None:
        self.model = model
        self.budget = Budget(budget)
        self.cached_calls = 0
        self._store = store
        self._timeout = timeout
        self._lock = Lock()
        self._outages: list[Failure] = []

    def reply(self, prompt: Prompt[F]) -> F | Failure:
        return self._cached(prompt) or self._fresh(prompt)

    def estimate(self, prompt: Prompt[F]) -> F | None:
        """Count the most that a call could cost, and send nothing."""
        if (known := self._cached(prompt)) is None:
            self.budget.reserve(0)
            self.budget.settle(0, prompt.input_estimate, prompt.most_output)
        return known

    def stop(self) -> None:
        """Make every call that has not yet been sent fail at once."""
        self._outages = [Failure(Fault.REJECTED, "the run was stopped")] * _GIVE_UP_AFTER

    @cached_property
    def _client(self) -> "Client":
        from factmine_extract.llm.client import Client

        return Client(self.model, self._timeout)

    def _has_given_up(self) -> bool:
        return len(self._outages) >= _GIVE_UP_AFTER

    def _key(self, prompt: Prompt[F]) -> tuple[str, ...]:
        schema = str(prompt.form.model_json_schema())
        return "reply", str(self.model), self.model.url, schema, prompt.system, prompt.user

    def _cached(self, prompt: Prompt[F]) -> F | None:
        try:
            known = prompt.form.model_validate_json(self._store.get(self._key(prompt)) or b"!")
        except ValidationError:
            return None
        with self._lock:
            self.cached_calls += 1
        return known

    def _fresh(self, prompt: Prompt[F]) -> F | Failure:
        retrying = Retrying(
            stop=stop_after_attempt(ATTEMPTS),
            wait=_back_off,
            retry=retry_if_result(
                lambda outcome: (
                    isinstance(outcome, Failure) and outcome.may_pass and not self._has_given_up()
                )
            ),
            retry_error_callback=_last_outcome,
        )
        outcome: F | Failure = retrying(self._attempt, prompt)
        with self._lock:
            if not isinstance(outcome, Failure):
                self._store.put(self._key(prompt), outcome.model_dump_json().encode())
                if not self._has_given_up():
                    self._outages = []
            elif outcome.fault in (Fault.UNAVAILABLE, Fault.REJECTED):
                self._outages.append(outcome)
        return outcome

    def _attempt(self, prompt: Prompt[F]) -> F | Failure:
        with self._lock:
            if self._has_given_up():
                return self._outages[-1]
            client = self._client
        reserved = prompt.input_estimate + prompt.most_output
        if not self.budget.reserve(reserved):
            return Failure(Fault.OVER_BUDGET, "the token budget ran out")
        spent = (0, 0)
        try:
            attempt = client.attempt(prompt)
            spent = attempt.input_tokens, attempt.output_tokens
        finally:
            self.budget.settle(reserved, *spent)
        return attempt.outcome


def _last_outcome(state: RetryCallState) -> Failure:
    assert state.outcome is not None
    failure: Failure = state.outcome.result()
    return failure


def _back_off(state: RetryCallState) -> float:
    return max(FIRST_WAIT * 2.0 ** (state.attempt_number - 1), _last_outcome(state).retry_after)
