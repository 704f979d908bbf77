"""An agent's JSONL transcript as events, in Anthropic's or OpenAI's shapes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

from factmine_ingest.bulk.lines import LineFile
from factmine_ingest.gaps import Gap

BROKEN_ROW = Gap("is not a whole JSON object", "mend the row, or export the transcript again")


@dataclass(slots=True)
class Event:
    kind: Literal["call", "result", "assistant", "user", "tools"]
    text: str = ""
    """The words of a message or a result, or the name of a tool."""
    call_id: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)
    is_error: bool | None = None


def rows_of(file: LineFile) -> Iterator[tuple[int, str, list[Event]]]:
    """Each row's number, its session and its events. A broken row is noted as a gap."""
    for number, line in file.rows():
        if not line.strip():
            continue
        row = parse_object(line.removeprefix(b"\xef\xbb\xbf"))
        if row is None:
            file.note(BROKEN_ROW, number)
        else:
            session = row.get("sessionId") or row.get("session_id") or ""
            yield number, str(session), list(_events(row))


def parse_object(text: object) -> dict[str, Any] | None:
    try:
        parsed = msgspec.json.decode(text) if isinstance(text, str | bytes) else text
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None
    return parsed if isinstance(parsed, dict) else None


def _objects(value: object) -> list[dict[str, Any]]:
    return [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, dict)]


def _events(row: dict[str, Any]) -> Iterator[Event]:
    if isinstance(tools := row.get("tools"), list):
        names = [
            t if isinstance(t, str) else _function(t).get("name")
            for t in tools
            if isinstance(t, str | dict)
        ]
        yield Event("tools", arguments=dict.fromkeys(map(str, names)))
    choices = [choice.get("message") for choice in _objects(row.get("choices"))]
    inner = row.get("message") or row.get("payload") or row.get("messages") or choices
    for message in _objects(inner) or [row]:
        yield from _of_message(message, message.get("role") or row.get("type"))


def _of_message(message: dict[str, Any], role: object) -> Iterator[Event]:
    content = message.get("content")
    if role in ("tool", "function"):
        yield _result(message, content)
        return
    if role in ("assistant", "user") and (text := _text(content)):
        yield Event("assistant" if role == "assistant" else "user", text)
    for block in (message, *_objects(content), *_objects(message.get("tool_calls"))):
        if block.get("type") in ("tool_use", "function_call") or "function" in block:
            call = _function(block)
            arguments = parse_object(call.get("input") or call.get("arguments")) or {}
            yield Event(
                "call",
                str(call.get("name")),
                str(block.get("call_id") or block.get("id") or ""),
                arguments,
            )
        elif block.get("type") in ("tool_result", "function_call_output"):
            yield _result(block, block.get("content") or block.get("output"))


def _function(block: dict[str, Any]) -> dict[str, Any]:
    return next(iter(_objects(block.get("function"))), block)


def _result(block: dict[str, Any], content: object) -> Event:
    call_id = block.get("tool_use_id") or block.get("tool_call_id") or block.get("call_id") or ""
    text = _text(content) or (
        msgspec.json.encode(content).decode() if isinstance(content, dict) else ""
    )
    flag = block.get("is_error")
    return Event("result", text, str(call_id), is_error=flag if isinstance(flag, bool) else None)


def _text(content: object) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(
        part["text"] for part in _objects(content) if isinstance(part.get("text"), str)
    )
