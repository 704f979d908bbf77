"""Count tokens, and refuse a call that could take them past the limit."""

from threading import Condition


class Budget:
    """A call reserves the most it could cost, and then settles for what it did cost."""

    def __init__(self, limit: int | None) -> None:
        self.calls = self.input_tokens = self.output_tokens = 0
        self._limit = limit
        self._reserved = 0
        self._changed = Condition()

    def reserve(self, tokens: int) -> bool:
        """Waits while calls in flight may yet leave enough over."""
        with self._changed:
            self._changed.wait_for(lambda: self._fits(tokens) or not self._reserved)
            if not self._fits(tokens):
                return False
            self._reserved += tokens
            self.calls += 1
            return True

    def settle(self, reserved: int, input_tokens: int, output_tokens: int) -> None:
        with self._changed:
            self._reserved -= reserved
            self.input_tokens += input_tokens
            self.output_tokens += output_tokens
            self._changed.notify_all()

    def _fits(self, tokens: int) -> bool:
        spent = self.input_tokens + self.output_tokens + self._reserved
        return self._limit is None or spent + tokens <= self._limit
