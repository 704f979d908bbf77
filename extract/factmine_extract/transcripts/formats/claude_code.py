"""Claude Code's session files, and its `--output-format stream-json`."""

from collections.abc import Iterator

from factmine_extract.transcripts.events import Attachment, Event, Json, Message, Resumption
from factmine_extract.transcripts.formats import chat
from factmine_extract.transcripts.formats.loose_json import object_of, text_of

_BOOKKEEPING = frozenset(
    {
        "summary",
        "result",
        "progress",
        "stream_event",
        "rate_limit_event",
        "tool_progress",
        "tool_use_summary",
        "file-history-snapshot",
        "file-history-delta",
        "queue-operation",
        "custom-title",
        "ai-title",
        "last-prompt",
        "agent-name",
        "agent-color",
        "agent-setting",
        "tag",
        "mode",
        "permission-mode",
        "pr-link",
        "worktree-state",
        "bridge-session",
        "cost-state",
        "attribution-snapshot",
    }
)
_KINDS = _BOOKKEEPING | {"user", "assistant", "system", "attachment"}


def is_row(row: Json) -> bool:
    return str(row.get("type")) in _KINDS


class Sessions:
    """A resumed session gets a new id, and may repeat the rows of the old one."""

    def __init__(self) -> None:
        self._session_of: dict[str, str] = {}
        self._seen: set[int] = set()

    def session(self, row: Json) -> str:
        session_id = str(row.get("sessionId") or row.get("session_id") or "")
        if "uuid" in row:
            parent = row.get("parentUuid") or row.get("logicalParentUuid")
            session_id = self._session_of[str(row["uuid"])] = self._session_of.get(
                str(parent), session_id
            )
        return session_id

    def events(self, row: Json) -> Iterator[Event]:
        if "uuid" in row:
            mark = hash(repr((row["uuid"], row.get("message"))))
            if mark in self._seen:
                return
            if not self._seen and (
                row.get("parentUuid") or row.get("logicalParentUuid") or row.get("isCompactSummary")
            ):
                yield Resumption()
            self._seen.add(mark)
        yield from _events(row)


def subagent(row: Json) -> str:
    if row.get("isSidechain"):
        return str(row.get("agentId") or "sidechain")
    return str(row.get("parent_tool_use_id") or "")


def _events(row: Json) -> Iterator[Event]:
    if row["type"] == "attachment":
        attachment = object_of(row.get("attachment"))
        if path := attachment.get("filename") or attachment.get("path"):
            yield Attachment(str(path))
    elif row.get("isMeta") or row.get("isCompactSummary"):
        yield Message("context", text_of(object_of(row.get("message")).get("content")))
    elif row["type"] not in _BOOKKEEPING:
        yield from chat.events(row)
