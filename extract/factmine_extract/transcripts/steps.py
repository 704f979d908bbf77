"""A file of JSON Lines, or one JSON document, as the steps of a run."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

import msgspec

from factmine_extract.transcripts.events import (
    AgentStep,
    Event,
    Json,
    Message,
    Start,
    UnknownKindError,
)
from factmine_extract.transcripts.formats import (
    chat,
    claude_code,
    codex,
    mini_swe_agent,
    openhands,
    swe_agent,
)
from factmine_extract.transcripts.formats.loose_json import BAD_JSON, objects, parse_object, text_of
from factmine_ingest import limits
from factmine_ingest.bulk.line_file import LineFile
from factmine_ingest.gaps import Gap, UnreadableError, too_large

_BROKEN_ROW = Gap("is not a whole JSON object", "mend the row, or export the transcript again")
_BROKEN_DOCUMENT = Gap("is not one whole JSON document", "export the transcript again")
_LONE_EVENT = Gap("holds a single event of a run", "join the run's events, in order, in one file")
_LARGEST_DOCUMENT = 200
"""In megabytes. Unlike JSON Lines, a document is held in memory."""
_MOST_KINDS_NAMED = 20
_LISTS = ("trajectory", "history", "messages", "events", "loglines")
"""The keys under which a whole run is saved, the most exact first."""

Format = Callable[[Json], Iterable[Event]]


class Transcript:
    """What cannot be read is noted in the file as a gap."""

    def __init__(self, file: LineFile) -> None:
        self._file = file
        self._sessions = claude_code.Sessions()
        self._unknown: defaultdict[str, list[int]] = defaultdict(list)
        self._has_known_step = False

    def steps(self) -> Iterator[AgentStep]:
        records = _records(self._file)
        first = list(islice(records, 2))
        if len(first) == 1 and openhands.is_event(parse_object(first[0][1]) or {}):
            raise UnreadableError(_LONE_EVENT)
        for line, source in chain(first, records):
            record = parse_object(source)
            if record is None:
                yield from self._run(line, source, {}, None)
            elif key := _list_in(record):
                yield from self._run(line, source, record, key)
            else:
                yield self._step(AgentStep(line, source, []), record, chat.events)
        # A file with nothing known is no transcript at all, which its caller says.
        for kind, lines in self._unknown.items() if self._has_known_step else ():
            cause = "is a row of an unknown kind" + (f" ({kind})" if kind else "")
            self._file.note(Gap(cause, "read the row yourself: it counts for no mode"), *lines)

    def _run(self, line: int, source: bytes, run: Json, key: str | None) -> Iterator[AgentStep]:
        elements = _elements(source, key)
        if not elements:
            self._file.note(_BROKEN_ROW, line)
            return
        # A row with one message goes on from the row before.
        if len(elements) > 1:
            yield AgentStep(line, b"", list(_opening(run, key)))
        read, position = _format_of(source, key), 0
        for ordinal, element in enumerate(elements, 1):
            start = source.index(element, position)
            line += source.count(b"\n", position, start)
            if (record := parse_object(element)) is None:
                self._file.note(_BROKEN_ROW, line)
            else:
                yield self._step(AgentStep(line, element, [], ordinal), record, read)
            line, position = line + element.count(b"\n"), start + len(element)

    def _step(self, step: AgentStep, record: Json, read: Format) -> AgentStep:
        step.session, step.subagent = self._sessions.session(record), claude_code.subagent(record)
        if claude_code.is_row(record):
            read = self._sessions.events
        elif codex.is_row(record):
            read = codex.events
        elif openhands.is_event(record):
            read = openhands.events
        try:
            for event in read(record):
                step.events.append(event)
            self._has_known_step = True
        except UnknownKindError as error:
            is_named = error.kind in self._unknown or len(self._unknown) < _MOST_KINDS_NAMED
            self._unknown[error.kind if is_named else ""].append(step.line)
        return step


def _list_in(record: Json) -> str | None:
    for key in _LISTS:
        if key in record and objects(record[key]):
            return key
    return None


def _records(file: LineFile) -> Iterator[tuple[int, bytes]]:
    """Yield each JSON value, with the line on which it starts."""
    rows = ((n, row.removeprefix(b"\xef\xbb\xbf")) for n, row in file.rows())
    for number, row in rows:
        if row.strip() in (b"{", b"[", b"[{") or (row[:2] == b"[{" and row.rstrip()[-1:] == b","):
            yield number, _document(chain([row], (rest for _, rest in rows)))
        elif row.strip():
            yield number, row
            yield from ((n, rest) for n, rest in rows if rest.strip())


def _document(rows: Iterable[bytes]) -> bytes:
    source = bytearray()
    for row in rows:
        source += row + b"\n"
        if len(source) > _LARGEST_DOCUMENT * limits.MEGABYTE:
            raise too_large(f"{_LARGEST_DOCUMENT} MB for a run saved as one JSON document")
    try:
        msgspec.json.decode(source, type=msgspec.Raw)
    except BAD_JSON as error:
        raise UnreadableError(_BROKEN_DOCUMENT) from error
    return bytes(source)


def _elements(source: bytes, key: str | None) -> list[bytes]:
    """Return a run's elements as they are written, so that each can be found in the file."""
    try:
        listed = msgspec.json.decode(source, type=dict[str, msgspec.Raw])[key] if key else source
        elements = [bytes(raw) for raw in msgspec.json.decode(listed, type=list[msgspec.Raw])]
    except BAD_JSON:
        return []
    return elements if any(element.startswith(b"{") for element in elements) else []


def _opening(run: Json, key: str | None) -> Iterator[Event]:
    yield Start()
    if isinstance(run.get("tools"), list):
        yield chat.tools(run["tools"])
    if key == "trajectory":
        # Its steps leave out the task.
        asked = (
            m
            for m in objects(run.get("history"))
            if m.get("role") == "user" and not m.get("is_demo")
        )
        yield Message("user", text_of(next(asked, {}).get("content")))


def _format_of(source: bytes, key: str | None) -> Format:
    if key == "history":
        return swe_agent.History().events
    read = mini_swe_agent.Messages().events if mini_swe_agent.is_run(source) else chat.events
    if key == "trajectory":
        return lambda step: read(step) if "role" in step else swe_agent.step_events(step)
    return read
