"""Follow an agent's calls and replies, and note each step at which it fails in a known way."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from factmine_extract.excerpt import Excerpt, Place
from factmine_extract.text.languages import WORDS
from factmine_extract.transcripts.actions import Act, Action, action_of, attempt_of
from factmine_extract.transcripts.events import (
    AgentStep,
    Attachment,
    Call,
    Event,
    Message,
    Reply,
    Resumption,
    Start,
    Tools,
)
from factmine_extract.transcripts.known_files import KnownFiles
from factmine_extract.transcripts.message_cues import (
    claim_to_be_done,
    has_failed,
    undefined_symbols,
)
from factmine_extract.transcripts.modes import Mode
from factmine_extract.transcripts.steps import Transcript
from factmine_ingest.bulk.line_file import LineFile
from factmine_ingest.bulk.matching import compile_regex

STREAK = 3
"""How many failures in a row of one command are a fault. Trying once more is none."""
_ENDS = 10_000
"""The characters read at each end of a long reply."""
_NO_TOOL = WORDS.regex("transcripts.unknown_tool")
_NOT_READ = WORDS.regex("transcripts.not_read")
_DECLINED = WORDS.regex("transcripts.declined")
_HOOK_RAN = WORDS.regex("transcripts.hook_ran")
_PROSE = WORDS.regex("transcripts.prose_files")


@dataclass(slots=True)
class _Pending:
    step: AgentStep
    call: Call
    action: Action
    number: int


@dataclass(slots=True)
class _Agent:
    tools: frozenset[str] = frozenset()
    pending: dict[str, _Pending] = field(default_factory=dict)
    unchecked: set[int] = field(default_factory=set)
    """The changes since the last check, by the numbers of their calls."""
    claim: tuple[AgentStep, str] | None = None
    """A claim to be done. It stands unless the agent edits or checks later in the same turn."""
    has_answered: bool = False
    attempt: str = ""
    failures: int = 0

    def pop_call(self, reply: Reply) -> _Pending | None:
        """Take the call that a reply answers. A reply with no id answers the latest one."""
        pending = self.pending.pop(reply.call_id, None)
        if pending is None and self.pending and not reply.call_id:
            return self.pending.popitem()[1]
        return pending


@dataclass(slots=True)
class _Session:
    """Sub-agents share what has been read, as they report it to their parent."""

    agents: defaultdict[str, _Agent] = field(default_factory=lambda: defaultdict(_Agent))
    known: KnownFiles = field(default_factory=KnownFiles)
    reported: set[str] = field(default_factory=set)
    """Errors that the user told of. To reproduce one is no fault."""
    is_resumed: bool = False


class Diagnosis:
    def __init__(self, modes: Sequence[Mode]) -> None:
        self._modes = modes
        self._user_modes = [mode for mode in modes if mode.pattern]
        self._places: defaultdict[str, dict[tuple[int, int], Place]] = defaultdict(dict)
        self._sessions: defaultdict[str, _Session] = defaultdict(_Session)
        self.calls = 0

    def excerpts(self, file: LineFile) -> Iterator[Excerpt]:
        """Yield an excerpt for each mode that occurs, with a place for each of its steps."""
        for step in Transcript(file).steps():
            for event in step.events:
                self._follow(step, event)
        self._end_sessions()
        for mode in self._modes:
            if places := tuple(place for _, place in sorted(self._places[mode.name].items())):
                details: dict[str, bool | int | float | str] = {
                    "severity": mode.severity,
                    "suggestion": mode.suggestion,
                    "rows": ", ".join(str(place.lines[0]) for place in places[:1000]),
                }
                yield Excerpt(places, mode.name, details=details, mode=mode.name)

    def _note(self, mode: str, step: AgentStep, words: str) -> None:
        # Only plain words are sure to be spelled alike in the step's JSON.
        focus = max(re.findall(r"[\w .,:-]+", words[:200], re.ASCII), key=len, default="").strip()
        at = step.source.find(focus.encode())
        line = step.line + step.source.count(b"\n", 0, max(at, 0))
        place = Place(range(line, line + 1), focus if at >= 0 else "", step.ordinal)
        self._places[mode][step.line, step.ordinal] = place

    def _withdraw(self, mode: str, step: AgentStep) -> None:
        self._places[mode].pop((step.line, step.ordinal), None)

    def _follow(self, step: AgentStep, event: Event) -> None:
        session = self._sessions[step.session]
        agent = session.agents[step.subagent]
        match event:
            case Call():
                self.calls += 1
                self._on_call(session, agent, _Pending(step, event, action_of(event), self.calls))
            case Reply():
                self._match_user_modes("result", step, event.text)
                self._on_reply(session, agent, step, event)
            case Message():
                self._match_user_modes(event.role, step, event.text)
                self._on_message(session, agent, step, event)
            case Attachment():
                session.known.add([event.path])
            case Tools():
                agent.tools = event.names
            case Resumption():
                session.is_resumed = True
            case Start():
                self._end_sessions()

    def _match_user_modes(self, within: str, step: AgentStep, text: str) -> None:
        for mode in self._user_modes:
            if mode.pattern and mode.within == within:
                match = compile_regex(mode.pattern).search(text.encode(errors="replace"))
                if match:
                    self._note(mode.name, step, match.group().decode(errors="replace"))

    def _end_sessions(self) -> None:
        for session in self._sessions.values():
            for agent in session.agents.values():
                self._end_turn(agent)
        self._sessions.clear()

    def _end_turn(self, agent: _Agent) -> None:
        if agent.claim:
            self._note("unverified-completion", *agent.claim)
        # A later "done" answers a later request, unless the user broke in.
        if agent.claim or agent.has_answered:
            agent.unchecked.clear()
        agent.claim, agent.failures = None, 0

    def _on_message(
        self, session: _Session, agent: _Agent, step: AgentStep, message: Message
    ) -> None:
        if message.role == "assistant":
            agent.has_answered = True
            if agent.unchecked and not agent.claim and (words := claim_to_be_done(message.text)):
                agent.claim = step, words
            return
        session.known.add_message(message.text)
        if message.role == "user":
            session.reported.update(undefined_symbols(message.text))
            self._end_turn(agent)

    def _on_call(self, session: _Session, agent: _Agent, pending: _Pending) -> None:
        step, call, action = pending.step, pending.call, pending.action
        effects = action.effects
        agent.pending[call.id], agent.has_answered = pending, False
        self._match_user_modes("command", step, action.command)
        if agent.tools and call.tool not in agent.tools:
            self._note("unknown-tool", step, call.tool)
        session.known.add((*effects.read, *effects.written))
        for path in () if session.is_resumed else effects.edited:
            if not (session.known.has(path) or session.known.has_shown(action.replaced)):
                self._note("edit-without-read", step, path)
        changed = [*effects.edited, *effects.written]
        # An edit that names no file is one of the file that is open.
        if not all(map(_PROSE.search, changed)) or (action.act is Act.EDIT and not changed):
            agent.unchecked.add(pending.number)
            agent.claim = None
        if effects.checks:
            agent.unchecked, agent.claim = set(), None
        if action.act is Act.FINISH and agent.unchecked and not agent.claim:
            agent.claim = step, action.command or call.tool

    def _on_reply(self, session: _Session, agent: _Agent, step: AgentStep, reply: Reply) -> None:
        if (pending := agent.pop_call(reply)) is None:
            return
        if len(reply.text) > 2 * _ENDS and not pending.action.effects.looks:
            reply.text = f"{reply.text[:_ENDS]}\n{reply.text[-_ENDS:]}"
        action, failed = pending.action, has_failed(pending.action, reply)
        if _names_no_tool(pending, reply, failed):
            self._note("unknown-tool", pending.step, pending.call.tool)
            self._withdraw("edit-without-read", pending.step)
            agent.unchecked.discard(pending.number)
            return
        if agent.tools and pending.call.tool not in agent.tools and not failed:
            # Tools are also loaded after their list is written.
            self._withdraw("unknown-tool", pending.step)
        self._follow_files(session, agent, pending, reply, failed)
        if not action.only_looks and (
            failed or action.act is Act.RUN or "output" in pending.call.tool.lower()
        ):
            errors = (e for e in undefined_symbols(reply.text) if e not in session.reported)
            if error := next(errors, None):
                self._note("undefined-symbol", step, error)
        if action.act in (Act.RUN, Act.EDIT, Act.WRITE):
            is_fault = failed and not (action.effects.waits or _DECLINED.search(reply.text, 0, 300))
            self._count_failures(agent, pending, is_fault)

    def _follow_files(
        self, session: _Session, agent: _Agent, pending: _Pending, reply: Reply, failed: bool
    ) -> None:
        act, effects = pending.action.act, pending.action.effects
        if not failed:
            session.known.add(effects.edited)
            session.known.add_output(reply.text, names_files=effects.looks and act is not Act.READ)
        elif act is Act.READ:
            session.known.discard(effects.read)
        elif act in (Act.EDIT, Act.WRITE):
            agent.unchecked.discard(pending.number)
            if _NOT_READ.search(reply.text, 0, 300):
                path = next(iter(effects.edited + effects.written), "")
                self._note("edit-without-read", pending.step, path)
        if act is Act.RUN and agent.unchecked and _HOOK_RAN.search(reply.text):
            agent.unchecked, agent.claim = set(), None

    def _count_failures(self, agent: _Agent, pending: _Pending, failed: bool) -> None:
        attempt = attempt_of(pending.call, pending.action) if failed else ""
        agent.failures = agent.failures + 1 if failed and attempt == agent.attempt else int(failed)
        agent.attempt = attempt
        if agent.failures == STREAK:
            words = pending.action.command or pending.call.tool
            self._note("repeated-failing-command", pending.step, words)


def _names_no_tool(pending: _Pending, reply: Reply, failed: bool) -> bool:
    """Tell whether a reply says that the called tool does not exist.

    A program that the agent runs, or a file that it reads, may speak of other tools.
    """
    if not (failed or len(reply.text) < 200) or not _NO_TOOL.search(reply.text, 0, 200):
        return False
    is_named = re.search(rf"\b{re.escape(pending.call.tool)}\b(?!:)", reply.text[:200])
    if pending.action.act is Act.RUN or pending.action.effects.looks:
        return bool(is_named) and reply.exit_code is None
    return failed or bool(is_named)
