"""SWE-agent's `.traj`: the steps of its `trajectory`, or else the messages of its `history`."""

import shlex
from collections.abc import Iterator

from factmine_extract.transcripts.events import Call, Event, Json, Message, Reply, UnknownKindError
from factmine_extract.transcripts.formats import chat
from factmine_extract.transcripts.formats.loose_json import text_of

_WITH_PATH = ("open", "create", "filemap")
_ON_OPEN_FILE = ("edit", "insert", "append")
_OTHER_TOOLS = (
    "goto",
    "scroll_up",
    "scroll_down",
    "set_cursors",
    "search_dir",
    "search_file",
    "find_file",
    "submit",
    "exit_cost",
    "exit_context",
    "exit_error",
    "exit_format",
    "exit_api",
    "exit_forfeit",
)


def step_events(step: Json) -> Iterator[Event]:
    if "action" not in step:
        raise UnknownKindError(None)
    yield Message("assistant", text_of(step.get("thought")))
    if action := text_of(step["action"]).strip():
        yield _call(action)
        yield Reply(text_of(step.get("observation")))


class History:
    """Without function calling, a command's output is the user's next message."""

    def __init__(self) -> None:
        self._is_waiting = False

    def events(self, message: Json) -> Iterator[Event]:
        if message.get("is_demo"):
            return
        action = text_of(message.get("action")).strip()
        if action:
            yield Message("assistant", text_of(message.get("thought")))
            yield _call(action)
        elif self._is_waiting:
            yield Reply(text_of(message.get("content")))
        else:
            yield from chat.events(message)
        self._is_waiting = bool(action)


def _call(action: str) -> Call:
    """Parse an action. SWE-agent's own tools are written as shell commands."""
    tool, *given = _first_words(action)
    if tool == "str_replace_editor":
        return Call(tool, dict(zip(("command", "path"), given, strict=False)) | {"input": action})
    if tool in _WITH_PATH and given:
        return Call(tool, {"path": given[0]})
    if tool in _ON_OPEN_FILE or tool in _OTHER_TOOLS:
        return Call(tool, {"input": action})
    return Call("bash", {"command": action})


def _first_words(action: str) -> list[str]:
    lexer = shlex.shlex(action, posix=True)
    lexer.whitespace_split = True
    try:
        return [lexer.get_token() or "" for _ in range(3)]
    except ValueError:
        return action.split()[:3]
