"""What happens in an agent's run, whichever program recorded it."""

from dataclasses import dataclass
from typing import Any, Literal

Json = dict[str, Any]


@dataclass(slots=True)
class Message:
    role: Literal["assistant", "user", "context"]
    """`context` is what the agent's program adds, which ends no turn."""
    text: str


@dataclass(slots=True)
class Call:
    tool: str
    arguments: Json
    id: str = ""


@dataclass(slots=True)
class Reply:
    text: str
    call_id: str = ""
    is_error: bool = False
    exit_code: int | None = None


@dataclass(slots=True)
class Attachment:
    path: str


@dataclass(slots=True)
class Tools:
    names: frozenset[str]


@dataclass(slots=True)
class Start:
    """The start of a run. No earlier event belongs to it."""


@dataclass(slots=True)
class Resumption:
    """The run began before the transcript does."""


Event = Message | Call | Reply | Attachment | Tools | Start | Resumption


@dataclass(slots=True)
class AgentStep:
    """A row of JSON Lines, or an element of a trajectory."""

    line: int
    source: bytes
    events: list[Event]
    ordinal: int = 0
    """Its place in a trajectory, all of which may be on one line."""
    session: str = ""
    subagent: str = ""


class UnknownKindError(Exception):
    def __init__(self, kind: object) -> None:
        super().__init__(kind)
        self.kind = kind[:40] if isinstance(kind, str) else ""
