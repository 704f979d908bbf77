"""The messages of Anthropic's and OpenAI's APIs, on which most agents' formats are built."""

import re
from collections.abc import Iterator

import msgspec

from factmine_extract.transcripts.events import (
    Call,
    Event,
    Json,
    Message,
    Reply,
    Tools,
    UnknownKindError,
)
from factmine_extract.transcripts.formats.loose_json import (
    integer,
    object_of,
    objects,
    parse_object,
    text_of,
)

_CALLS = ("tool_use", "function_call", "custom_tool_call")
_REPLIES = (
    "tool_result",
    "function_call_output",
    "custom_tool_call_output",
    "local_shell_call_output",
)
_SILENT = frozenset(
    {
        "text",
        "input_text",
        "output_text",
        "refusal",
        "image",
        "input_image",
        "image_url",
        "document",
        "input_file",
        "file",
        "input_audio",
        "thinking",
        "redacted_thinking",
        "reasoning",
        "server_tool_use",
        "web_search_tool_result",
        "web_fetch_tool_result",
        "web_search_call",
        "image_generation_call",
        "tool_search_call",
        "tool_search_output",
        "tool_search_tool_result",
        "tool_reference",
        "additional_tools",
        "ghost_snapshot",
        "compaction",
        "compaction_summary",
        "compaction_trigger",
        "context_compaction",
        "agent_message",
    }
)
"""Blocks and items that neither touch a file nor run anything."""
_EXIT_CODE = re.compile(
    r"^(?:Exit code:? |Process exited with code |<returncode>)(-?\d{1,9})\b", re.MULTILINE
)


def events(record: Json) -> Iterator[Event]:
    if has_tools := isinstance(record.get("tools"), list):
        yield tools(record["tools"])
    if "choices" in record:
        for choice in objects(record["choices"]):
            yield from _message(object_of(choice.get("message")), "assistant")
    elif record.get("object") == "response":
        for item in objects(record.get("output")):
            yield from _message(item, None)
    elif not has_tools or "role" in record or "message" in record:
        yield from _message(object_of(record.get("message")) or record, record.get("type"))


def tools(listed: list[object]) -> Tools:
    names = (t if isinstance(t, str) else _function(object_of(t)).get("name") for t in listed)
    return Tools(frozenset(str(name) for name in names if name))


def _message(message: Json, default_role: object) -> Iterator[Event]:
    role, content = message.get("role") or default_role, message.get("content")
    if role in ("tool", "function"):
        yield reply(message, content)
    elif role in ("system", "developer"):
        yield Message("context", text_of(content))
    elif role in ("assistant", "user"):
        if text := text_of(content):
            yield Message("assistant" if role == "assistant" else "user", text)
        for block in objects(content):
            if block.get("type", "text") != "text":
                yield from _block(block)
        if message.get("tool_calls"):
            yield from map(call, objects(message["tool_calls"]))
        if message.get("function_call"):
            yield call(object_of(message["function_call"]))
    else:
        yield from _block(message)


def _block(block: Json) -> Iterator[Event]:
    kind = block.get("type")
    if kind in _CALLS or "function" in block:
        yield call(block)
    elif kind in _REPLIES:
        yield reply(block, block.get("content") or block.get("output"))
    elif kind == "local_shell_call":
        yield Call("shell", object_of(block.get("action")), _id(block))
    elif str(kind) not in _SILENT:
        raise UnknownKindError(kind or block.get("role"))


def call(block: Json) -> Call:
    function = _function(block)
    given = function.get("input") or function.get("arguments") or {}
    # A custom tool takes free text.
    return Call(str(function.get("name")), parse_object(given) or {"input": given}, _id(block))


def reply(block: Json, content: object) -> Reply:
    text = text_of(content)
    if not text and isinstance(content, dict):
        text = msgspec.json.encode(content).decode()
    ids = block.get("tool_call_ids")
    call_id = ids[0] if ids and isinstance(ids, list) else ""
    call_id = (
        block.get("tool_use_id") or block.get("tool_call_id") or block.get("call_id") or call_id
    )
    wrapped = object_of(parse_object(text)) if text.startswith("{") else {}
    code = integer(object_of(wrapped.get("metadata")).get("exit_code", wrapped.get("returncode")))
    if code is not None:
        text = text_of(wrapped.get("output")) or text
    elif stated := _EXIT_CODE.search(text, 0, 120):
        code = int(stated[1])
    return Reply(text, str(call_id), block.get("is_error") is True, code)


def _function(block: Json) -> Json:
    return object_of(block.get("function") or block.get("custom")) or block


def _id(block: Json) -> str:
    return str(block.get("call_id") or block.get("id") or "")
