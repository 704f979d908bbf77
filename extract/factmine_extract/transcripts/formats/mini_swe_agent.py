"""mini-swe-agent's `.traj.json`, whose only tool is a shell."""

import re
from collections.abc import Iterator

from factmine_extract.transcripts.events import Call, Event, Json, Reply
from factmine_extract.transcripts.formats import chat
from factmine_extract.transcripts.formats.loose_json import object_of, objects, text_of

_COMMAND = re.compile(r"```(?:bash|mswea_bash_command)\s*\n(.*?)\n```", re.DOTALL)


def is_run(source: bytes) -> bool:
    """Recognise a trajectory, even one of the earliest, which do not name their format."""
    return b'"mini-swe-agent-' in source or b"<returncode>" in source


class Messages:
    """Without tool calls, a command is a fenced block, and its output the user's next message."""

    def __init__(self) -> None:
        self._is_waiting = False

    def events(self, message: Json) -> Iterator[Event]:
        role, content = message.get("role"), message.get("content")
        was_waiting, self._is_waiting = self._is_waiting, False
        if role == "user" and was_waiting:
            yield chat.reply({}, content)
        elif role != "exit":
            chat_events = list(chat.events(message))
            yield from chat_events
            if not any(isinstance(event, Call | Reply) for event in chat_events):
                for command in _commands(message):
                    self._is_waiting = True
                    yield Call("bash", {"command": command})


def _commands(message: Json) -> list[str]:
    extra = object_of(message.get("extra"))
    if "actions" in extra:
        return [text_of(action.get("command")) for action in objects(extra["actions"])]
    blocks = _COMMAND.findall(text_of(message.get("content")))
    # The agent refuses a message with several.
    return blocks if len(blocks) == 1 and message.get("role") == "assistant" else []
