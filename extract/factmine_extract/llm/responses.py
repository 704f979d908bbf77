"""What a server's response says about the call, in any of the three protocols."""

import json
import re
from typing import Any

_REFUSALS = ("refusal", "content_filter", "content_filtered", "guardrail_intervened")
_INPUT_COUNTS = (
    "prompt_tokens",
    "input_tokens",
    "cache_read_input_tokens",
    "cache_creation_input_tokens",
    "inputTokens",
    "cacheReadInputTokens",
    "cacheWriteInputTokens",
)
_OUTPUT_COUNTS = ("completion_tokens", "output_tokens", "outputTokens")

_SMALLEST_WINDOW = 500
"""A lower count is no sign of a cut: it is a placeholder, or leaves out what was cached."""
_USUAL_WINDOWS = tuple(2**power for power in range(11, 18))
_PIECE = re.compile(r"[^\W\d_]+|\d{1,3}|[^\w\s]+")


class Response:
    def __init__(self, raw: Any) -> None:
        fields = raw.model_dump(warnings=False) if hasattr(raw, "model_dump") else raw
        self._fields = _mapping(fields)
        self._usage = _mapping(self._fields.get("usage"))
        self._choice = _mapping(next(iter(self._fields.get("choices") or ()), None))

    @property
    def text(self) -> str:
        """The arguments of its call of a tool, or else what it wrote. Two calls make no JSON."""
        output = _mapping(self._fields.get("output")).get("message")
        message = _mapping(self._choice.get("message") or output or self._fields)
        content = message.get("content")
        blocks = list(map(_mapping, content)) if isinstance(content, list) else [{"text": content}]
        calls = [
            *(_mapping(call).get("function") for call in message.get("tool_calls") or ()),
            *(block.get("toolUse", block) for block in blocks),
        ]
        given = [call.get("arguments", call.get("input")) for call in map(_mapping, calls)]
        texts = [value if isinstance(value, str) else json.dumps(value) for value in given if value]
        return "".join(texts or (str(block.get("text") or "") for block in blocks))

    @property
    def input_tokens(self) -> int:
        """The number of tokens read, or 0 if the server does not say."""
        # Gateways repeat Anthropic's counts of the cache beside a total that holds them.
        return sum(self._counts("prompt_tokens")) or sum(self._counts(*_INPUT_COUNTS))

    @property
    def output_tokens(self) -> int | None:
        # Some servers count thinking in the total alone.
        rest = [total - self.input_tokens for total in self._counts("total_tokens")]
        written = self._counts(*_OUTPUT_COUNTS)
        return max(written + rest) if written else None

    @property
    def error(self) -> object:
        """A gateway may report its provider's failure under HTTP 200."""
        return self._fields.get("error")

    @property
    def is_refusal(self) -> bool:
        message = _mapping(self._choice.get("message"))
        return self._stop in _REFUSALS or bool(message.get("refusal"))

    @property
    def filled_window(self) -> bool:
        return self._stop in ("model_context_window_exceeded", "model_length")

    def is_short_of(self, text: str) -> bool:
        """Whether the server read fewer tokens than any tokenizer makes of the text."""
        fewest = min(0.9 * len(_PIECE.findall(text)), len(text) / 5)
        return _SMALLEST_WINDOW <= self.input_tokens < fewest

    @property
    def read_one_window(self) -> bool:
        """Whether the count is about a usual window's size, the only sign of a slight cut."""
        return any(-1 <= self.input_tokens - window <= 3 for window in _USUAL_WINDOWS)

    @property
    def _stop(self) -> object:
        fields = self._fields
        return (
            self._choice.get("finish_reason")
            or fields.get("stop_reason")
            or fields.get("stopReason")
        )

    def _counts(self, *names: str) -> list[int]:
        return [count for name in names if isinstance(count := self._usage.get(name), int)]


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
