"""Make one typed call to a model: from the cache, or with retries and within the budget."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from threading import Event, Lock
from typing import TYPE_CHECKING, Protocol

from pydantic import ValidationError

from factmine_extract.llm.budget import Budget
from factmine_extract.llm.chosen_model import Model, ModelSettingError
from factmine_extract.llm.forms import F
from factmine_extract.llm.prompts import Prompt
from factmine_extract.llm.replies import CUT_OFF, Attempt, Failure, Fault

if TYPE_CHECKING:
    from factmine_extract.llm.client import Client

FIRST_ROOM = 2048
MOST_ROOM = 16_384
"""Tokens beyond those for the reply itself, as thinking counts against the cap on output."""
FIRST_WAIT = 1.0
_ATTEMPTS = {Fault.UNAVAILABLE: 3, Fault.MALFORMED: 3, Fault.BUSY: 7}
"""Rate limits count by the minute, and six waits that double outlast one."""
_LONGEST_WAIT = 120
"""The longest wait in seconds. A server that asks for more is out of its hour's or day's quota."""
_GIVE_UP_AFTER = 3
"""After so many batches in a row find the server down, the rest fail at once."""


class Store(Protocol):
    def get(self, key: Sequence[str]) -> bytes | None: ...

    def put(self, key: Sequence[str], content: bytes) -> bool: ...


class LlmEngine:
    """A caller of one model, which several threads may share."""

    def __init__(self, model: Model, store: Store, *, budget: int | None, timeout: float) -> None:
        self.model = model
        self.budget = Budget(budget)
        self.cached_calls = 0
        self._store = store
        self._timeout = timeout
        self._room = FIRST_ROOM
        self._lock = Lock()
        self._stopped = Event()
        self._outages: list[Failure] = []

    def reply(self, prompt: Prompt[F]) -> F | Failure:
        return self._cached(prompt) or self._fresh(prompt)

    def estimate(self, prompt: Prompt[F]) -> F | None:
        """Count the most that a first attempt could cost, and send nothing."""
        if (known := self._cached(prompt)) is None:
            self.budget.reserve(0)
            self.budget.settle(0, prompt.input_estimate, prompt.most_output + FIRST_ROOM)
        return known

    def stop(self) -> None:
        """Make every call that has not yet been sent fail at once."""
        self._outages = [Failure(Fault.REJECTED, "the run was stopped")] * _GIVE_UP_AFTER
        self._stopped.set()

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
        outcome = self._with_room(prompt)
        with self._lock:
            if not isinstance(outcome, Failure):
                self._store.put(self._key(prompt), outcome.model_dump_json().encode())
                if not self._has_given_up():
                    self._outages = []
            elif outcome.fault in (Fault.UNAVAILABLE, Fault.BUSY, Fault.REJECTED):
                self._outages.append(outcome)
        return outcome

    def _with_room(self, prompt: Prompt[F]) -> F | Failure:
        """Call the model, seeking enough room for its thinking within what the server allows."""
        usual = self._room
        attempt, room = self._with_retries(prompt, usual)
        while attempt.was_too_large and room:
            attempt, room = self._with_retries(prompt, room // 2 if room >= FIRST_ROOM else 0)
        if attempt.outcome is not CUT_OFF or room < usual:
            return attempt.outcome
        more = MOST_ROOM
        while more > room:
            attempt, granted = self._with_retries(prompt, more)
            if not isinstance(attempt.outcome, Failure):
                self._room = max(self._room, granted)
            if not attempt.was_too_large:
                return attempt.outcome
            more = granted // 2
        return CUT_OFF

    def _with_retries(self, prompt: Prompt[F], room: int) -> tuple[Attempt[F], int]:
        """Return the last attempt, and the room that the budget left it."""
        failures: Counter[Fault] = Counter()
        while True:
            attempt, granted = self._attempt(prompt, room)
            failure = attempt.outcome
            if not isinstance(failure, Failure):
                return attempt, granted
            failures[failure.fault] += 1
            is_last = failures[failure.fault] >= _ATTEMPTS.get(failure.fault, 1)
            if is_last or failure.retry_after > _LONGEST_WAIT or self._has_given_up():
                return attempt, granted
            back_off = FIRST_WAIT * 2 ** (failures[failure.fault] - 1)
            self._stopped.wait(max(back_off, failure.retry_after))

    def _attempt(self, prompt: Prompt[F], room: int) -> tuple[Attempt[F], int]:
        with self._lock:
            if self._has_given_up():
                return Attempt(self._outages[-1]), 0
            try:
                client = self._client
            except ModelSettingError as error:
                return Attempt(Failure(Fault.REJECTED, str(error))), 0
        needed = prompt.input_estimate + prompt.most_output
        if (granted := self.budget.reserve(needed, room)) is None:
            return Attempt(Failure(Fault.OVER_BUDGET, "the token budget ran out")), 0
        spent = (0, 0)
        try:
            attempt = client.attempt(prompt, prompt.most_output + granted)
            spent = attempt.input_tokens, attempt.output_tokens
        finally:
            self.budget.settle(needed + granted, *spent)
        return attempt, granted
