"""OpenHands' events: actions and observations before version 1, and those of its SDK since."""

from collections.abc import Iterator

from factmine_extract.transcripts.events import Call, Event, Json, Message, Reply, UnknownKindError
from factmine_extract.transcripts.formats import chat
from factmine_extract.transcripts.formats.loose_json import integer, object_of, text_of

_TOOLS = (
    "read",
    "write",
    "edit",
    "run",
    "run_ipython",
    "browse",
    "browse_interactive",
    "delegate",
    "finish",
)
_SILENT_ACTIONS = (
    "system",
    "start",
    "initialize",
    "think",
    "recall",
    "null",
    "reject",
    "pause",
    "resume",
    "stop",
    "summarize",
    "change_agent_state",
    "condensation",
    "condensation_request",
    "task_tracking",
    "add_task",
    "modify_task",
    "push",
    "send_pr",
    "loop_recovery",
)
_REPLIES = (*_TOOLS, "mcp", "error", "user_rejected")
_SILENT_OBSERVATIONS = (
    "null",
    "think",
    "recall",
    "chat",
    "message",
    "success",
    "agent_state_changed",
    "condense",
    "task_tracking",
    "download",
    "loop_detection",
)
_SILENT_KINDS = (
    "SystemPromptEvent",
    "ConversationStateUpdateEvent",
    "ConversationErrorEvent",
    "Condensation",
    "CondensationRequest",
    "CondensationSummaryEvent",
    "PauseEvent",
    "TokenEvent",
    "LLMCompletionLogEvent",
    "HookExecutionEvent",
)


def is_event(record: Json) -> bool:
    return (
        ("kind" in record and "source" in record)
        or ("action" in record and "args" in record)
        or ("observation" in record and "content" in record)
    )


def events(record: Json) -> Iterator[Event]:
    if "kind" in record:
        return _of_sdk(record)
    return _action(record) if "action" in record else _observation(record)


def _action(record: Json) -> Iterator[Event]:
    kind, given = record["action"], object_of(record.get("args"))
    call_id = str(record.get("id", ""))
    if kind == "message":
        role = record.get("source")
        yield Message("user" if role == "user" else "assistant", text_of(given.get("content")))
    elif kind == "call_tool_mcp":
        yield Call(str(given.get("name")), object_of(given.get("arguments")), call_id)
    elif kind in _TOOLS:
        yield Call("write_stdin" if given.get("is_input") else kind, given, call_id)
    elif kind not in _SILENT_ACTIONS:
        raise UnknownKindError(kind)


def _observation(record: Json) -> Iterator[Event]:
    kind, extras = record["observation"], object_of(record.get("extras"))
    if kind in _REPLIES:
        cause = record.get("cause")
        call_id = "" if cause is None else str(cause)
        yield Reply(text_of(record["content"]), call_id, kind == "error", _exit_code(extras))
    elif kind not in _SILENT_OBSERVATIONS:
        raise UnknownKindError(kind)


def _of_sdk(record: Json) -> Iterator[Event]:
    kind, call_id = record["kind"], str(record.get("tool_call_id") or "")
    if kind == "MessageEvent":
        yield from chat.events(object_of(record.get("llm_message")))
    elif kind == "ActionEvent":
        given = (
            object_of(record.get("action"))
            or chat.call(object_of(record.get("tool_call"))).arguments
        )
        yield Call(
            "write_stdin" if given.get("is_input") else str(record.get("tool_name")), given, call_id
        )
    elif kind == "ObservationEvent":
        seen = object_of(record.get("observation"))
        text = text_of(seen.get("content") or seen.get("output"))
        yield Reply(
            text, call_id, bool(seen.get("is_error") or seen.get("error")), _exit_code(seen)
        )
    elif kind == "AgentErrorEvent":
        yield Reply(text_of(record.get("error")), call_id, is_error=True)
    elif kind == "UserRejectObservation":
        yield Reply("The user rejected the call.", call_id, is_error=True)
    elif kind not in _SILENT_KINDS:
        raise UnknownKindError(kind)


def _exit_code(holder: Json) -> int | None:
    code = integer(holder.get("exit_code", object_of(holder.get("metadata")).get("exit_code")))
    return None if code == -1 else code  # The command is still running.
