"""Count tokens, and refuse a call that could take them past the limit."""

from math import inf
from threading import Condition


class Budget:
    """A call reserves the most it could cost, and then settles for what it did cost."""

    def __init__(self, limit: int | None) -> None:
        self.calls = self.input_tokens = self.output_tokens = 0
        self._limit = limit
        self._reserved = 0
        self._changed = Condition()

    def reserve(self, needed: int, spare: int = 0) -> int | None:
        """Reserve tokens. Return how much of `spare` fits too, or None if `needed` does not.

        This waits while calls in flight may yet leave enough over."""
        with self._changed:
            self._changed.wait_for(lambda: self._left() >= needed + spare or not self._reserved)
            if self._left() < needed:
                return None
            granted = int(min(spare, self._left() - needed))
            self._reserved += needed + granted
            self.calls += 1
            return granted

    def settle(self, reserved: int, input_tokens: int, output_tokens: int) -> None:
        with self._changed:
            self._reserved -= reserved
            self.input_tokens += input_tokens
            self.output_tokens += output_tokens
            self._changed.notify_all()

    def _left(self) -> float:
        spent = self.input_tokens + self.output_tokens + self._reserved
        return inf if self._limit is None else self._limit - spent
