"""What a call does, whatever the agent's program names its tools."""

import json
import re
import shlex
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import lru_cache

from factmine_extract.text.languages import WORDS
from factmine_extract.transcripts.events import Call, Json
from factmine_extract.transcripts.shell import QUOTED_PATH, Effects, effects_of

_PATH_KEYS = (
    "file_path",
    "path",
    "filePath",
    "file",
    "filename",
    "target_file",
    "notebook_path",
    "absolute_path",
    "relative_path",
)
_OLD_KEYS = ("old_string", "old_str", "oldString")
_PATCHED = re.compile(r"^(?:\*\*\* Update File: |--- a/)([^\t\r\n]+)", re.MULTILINE)
_ADDED = re.compile(r"^\*\*\* (?:Add File|Move to): ([^\r\n]+)", re.MULTILINE)
_APPLIES = re.compile(r"\bapply_?patch\b|\bgit apply\b|\bpatch -p")
_SUBMITS = re.compile(r"COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT|MINI_SWE_AGENT_FINAL_OUTPUT")


class Act(Enum):
    """The kinds of action, in the order in which they are matched against a tool's name."""

    FINISH = "finishing"
    CHECK = "checking"
    OTHER = "other"
    SEARCH = "searching"
    EDIT = "editing"
    WRITE = "writing"
    READ = "reading"
    RUN = "running"


@dataclass(slots=True)
class Action:
    act: Act
    effects: Effects = field(default_factory=Effects)
    command: str = ""
    replaced: str = ""
    """The text that an edit replaces."""

    @property
    def only_looks(self) -> bool:
        return self.effects.looks and not self.effects.checks and self.act is not Act.EDIT


def action_of(call: Call) -> Action:
    given, command = call.arguments, _command(call.arguments)
    name = call.tool.lower().rpartition("__")[2]
    # An editor has commands of its own, such as `view` and `create`.
    act = _act(command if "edit" in name and command.isidentifier() else name)
    paths = [str(given[key]) for key in _PATH_KEYS if given.get(key)][:1]
    match act:
        case Act.RUN if command:
            return _run(command)
        case Act.RUN:
            opened = QUOTED_PATH.findall(str(given.get("code")))
            return Action(act, Effects(read=opened, checks=True), _spelled(call))
        case Act.EDIT:
            return _edit(given, paths)
        case Act.WRITE:
            return Action(act if paths else Act.OTHER, Effects(written=paths))
        case Act.READ | Act.SEARCH:
            listed = given.get("paths")
            paths += map(str, listed) if isinstance(listed, list) else ()
            return Action(act, Effects(read=paths, looks=True))
        case Act.FINISH if str(given.get("task_completed")).lower() in ("false", "partial"):
            return Action(Act.OTHER)
    return Action(act, Effects(checks=act is Act.CHECK))


def attempt_of(call: Call, action: Action) -> str:
    """Return a key that is equal for two calls that try the same thing."""
    if action.command:
        return f"{call.arguments.get('workdir')} {action.command}"
    return _spelled(call)


@lru_cache(maxsize=1024)
def _act(name: str) -> Act:
    acts = (act for act in Act if WORDS.regex(f"transcripts.{act.value}_tools").search(name))
    return next(acts, Act.OTHER)


def _command(given: Json) -> str:
    command = given.get("command") or given.get("cmd") or ""
    return shlex.join(map(str, command)) if isinstance(command, list) else str(command)


def _spelled(call: Call) -> str:
    given = {key: value for key, value in call.arguments.items() if key != "thought"}
    return f"{call.tool} {json.dumps(given, sort_keys=True)}"


def _run(command: str) -> Action:
    effects, spelled = effects_of(command), " ".join(command.split())
    if _SUBMITS.search(command) and not effects.checks:
        return Action(Act.FINISH, command=spelled)
    if _APPLIES.search(command):
        patch = _patch(command)
        effects = replace(
            effects, edited=effects.edited + patch.edited, written=effects.written + patch.written
        )
        if patch.edited and not effects.checks:
            return Action(Act.EDIT, effects, spelled)
    return Action(Act.RUN, effects, spelled)


def _edit(given: Json, paths: list[str]) -> Action:
    if not paths:
        effects = _patch("\n".join(map(str, given.values())))
        beside = effects_of(str(given.get("then", "")))
        return Action(Act.EDIT, replace(effects, read=beside.read, checks=beside.checks))
    old = next((given[key] for key in _OLD_KEYS if key in given), None)
    if old == "" and not given.get("command"):
        return Action(Act.WRITE, Effects(written=paths))
    return Action(Act.EDIT, Effects(edited=paths), replaced=str(old or ""))


def _patch(text: str) -> Effects:
    return Effects(edited=_PATCHED.findall(text), written=_ADDED.findall(text))
