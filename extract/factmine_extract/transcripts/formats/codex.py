"""Codex's rollouts, with and without envelopes, and the output of `codex exec --json`."""

import re
from collections.abc import Iterator

from factmine_extract.transcripts.events import Call, Event, Json, Message, Reply, UnknownKindError
from factmine_extract.transcripts.formats import chat
from factmine_extract.transcripts.formats.loose_json import (
    integer,
    object_of,
    objects,
    parse_object,
    text_of,
)

# An `event_msg` repeats a `response_item` for the screen, and an item is whole only when completed.
_BOOKKEEPING = frozenset(
    {
        "session_meta",
        "turn_context",
        "event_msg",
        "compacted",
        "world_state",
        "thread.started",
        "session.created",
        "turn.completed",
        "turn.failed",
        "item.started",
        "item.updated",
        "item.plan.delta",
        "error",
    }
)
_KINDS = _BOOKKEEPING | {"response_item", "item.completed", "turn.started"}
_HEADER = frozenset({"id", "timestamp", "instructions", "git", "cwd", "model", "model_provider"})
_SILENT_ITEMS = ("reasoning", "plan", "todo_list", "web_search", "error")
_SCRIPTED_COMMAND = re.compile(r'\b(?:cmd|command)"?: *("(?:[^"\\]|\\.)*")')


def is_row(row: Json) -> bool:
    if "type" in row:
        return str(row["type"]) in _KINDS
    is_header = "timestamp" in row and "id" in row and row.keys() <= _HEADER
    return is_header or row.get("record_type") == "state"


def events(row: Json) -> Iterator[Event]:
    match row.get("type"):
        case "response_item":
            for event in chat.events(object_of(row.get("payload"))):
                yield _scripted(event) if isinstance(event, Call) else event
        case "item.completed":
            yield from _item(object_of(row.get("item")))
        case "turn.started":
            yield Message("user", "")


def _scripted(call: Call) -> Call:
    """Unwrap a call in code mode, where the model calls its tools from JavaScript."""
    script = call.arguments.get("input")
    if call.tool != "exec" or not isinstance(script, str):
        return call
    literals = (parse_object(f'{{"text": {text}}}') for text in _SCRIPTED_COMMAND.findall(script))
    command = "\n".join(map(text_of, literals))
    if "apply_patch" in script:
        return Call("apply_patch", {"input": script.replace("\\n", "\n"), "then": command}, call.id)
    return Call(call.tool, {"command": command} if command else {"code": script}, call.id)


def _item(item: Json) -> Iterator[Event]:
    kind, failed = item.get("type") or item.get("item_type"), item.get("status") == "failed"
    if kind in ("agent_message", "assistant_message"):
        yield Message("assistant", text_of(item.get("text")))
    elif kind == "command_execution":
        yield Call("shell", {"command": item.get("command")})
        yield Reply(
            text_of(item.get("aggregated_output")), "", failed, integer(item.get("exit_code"))
        )
    elif kind == "file_change":
        changes = objects(item.get("changes"))
        headers = (f"*** {str(c.get('kind')).title()} File: {c.get('path')}" for c in changes)
        yield Call("apply_patch", {"input": "\n".join(headers)})
        yield Reply("", is_error=failed)
    elif kind in ("mcp_tool_call", "collab_tool_call"):
        yield Call(str(item.get("tool")), object_of(item.get("arguments")))
        text = object_of(item.get("error")).get("message") or object_of(item.get("result")).get(
            "content"
        )
        yield Reply(text_of(text), is_error=failed)
    elif kind not in _SILENT_ITEMS:
        raise UnknownKindError(kind)
