"""Logs and transcripts with known things planted in them."""

import json
import random
import uuid
from collections import Counter
from datetime import datetime, timedelta

USERS = [
    f"{a}{b}"
    for a in ("al", "be", "ca", "do", "el", "fi", "gu", "ha")
    for b in ("n", "ra", "vid", "len", "mi")
]
SERVICES = ("api", "auth", "billing", "search", "mailer")
NEEDLES = (
    "FATAL [api] panic: nil pointer dereference in ledger reconciler",
    "INFO [auth] config override: verify_tls=false set by operator",
    "INFO [auth] session sess-9f3a71 opened from an unlisted address",
    "ERROR [search] panic: index out of range [7] with length 3",
    "DEBUG [api] session sess-9f3a71 was granted the admin role",
    "WARN [billing] config override: rate_limit=0 set by operator",
    "INFO [billing] session sess-9f3a71 exported 48211 invoices",
    "FATAL [api] panic: nil pointer dereference in ledger reconciler",
    "INFO [mailer] session sess-9f3a71 switched off the audit trail",
    "DEBUG [search] config override: replicas=1 set by operator",
    "ERROR [mailer] panic: concurrent map writes",
    "INFO [auth] session sess-9f3a71 closed abruptly",
)


def routine_line(chance):
    number, user, level = chance.randrange(9000), chance.choice(USERS), chance.random()
    token = uuid.UUID(int=chance.getrandbits(128))
    message = chance.choice(
        [
            f"request {token} completed in {number}ms",
            f"GET /v1/{chance.choice(['orders', 'users', 'items'])}/{number}"
            f" status=200 user={user}",
            f"cache {chance.choice(['hit', 'miss'])} for key {token.hex[:8]}",
            f"session sess-{token.hex[:6]} opened for {user}",
            f"retrying connection to db-{number % 4} after timeout (attempt {number % 3})",
            f"token {''.join(chance.choices('abcdefghijkLMNOPQRSTUVW0123', k=10))} refreshed",
        ]
    )
    name = (
        "ERROR" if level < 0.01 else "WARN" if level < 0.05 else "DEBUG" if level < 0.3 else "INFO"
    )
    return f"{name} [{chance.choice(SERVICES)}] {message}"


def write_log(path, lines, seed=1):
    """Write the log, and return the numbers of the needles' lines."""
    chance, start = random.Random(seed), datetime(2025, 3, 1)
    planted = dict(zip(sorted(chance.sample(range(1, lines + 1), 12)), NEEDLES, strict=True))
    with path.open("w") as file:
        for number in range(1, lines + 1):
            stamp = (start + timedelta(milliseconds=137 * number)).isoformat(
                timespec="milliseconds"
            )
            file.write(f"{stamp}Z {planted.get(number) or routine_line(chance)}\n")
    return list(planted)


class Transcript:
    def __init__(self, style):
        self.style, self.rows = style, []

    def say(self, text, role="assistant"):
        message = {"role": role, "content": text}
        blocks = message | {"content": [{"type": "text", "text": text}]}
        self.rows.append(message if self.style == "openai" else {"type": role, "message": blocks})

    def call(self, tool, arguments, output="ok", failed=False):
        id = f"call_{len(self.rows)}"
        if self.style == "openai":
            function = {"name": tool, "arguments": json.dumps(arguments)}
            self.rows += [
                {
                    "role": "assistant",
                    "content": None,
                    "tool_calls": [{"id": id, "type": "function", "function": function}],
                },
                {
                    "role": "tool",
                    "tool_call_id": id,
                    "content": f"{output}\nExit code 1" if failed else output,
                },
            ]
            return
        use = {"type": "tool_use", "id": id, "name": tool, "input": arguments}
        result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
        self.rows += [
            {"type": "assistant", "message": {"role": "assistant", "content": [use]}},
            {"type": "user", "message": {"role": "user", "content": [result]}},
        ]

    def episode(self, mode, file, chance):
        self.say(f"Please mend {file}.", "user")
        if mode != "edit-without-read":
            self.call(
                "Read", {"file_path": file}, "# NameError: name 'x' is not defined; unknown tool"
            )
        self.call("Edit", {"file_path": file, "old_string": "a", "new_string": "b"})
        self.say("I am not done yet; let me run the tests.")
        if mode == "unknown-tool":
            self.call("Deploy", {}, "Error: No such tool available: Deploy", failed=True)
        if mode == "undefined-symbol":
            self.call(
                "Bash",
                {"command": f"python {file}"},
                "NameError: name 'total' is not defined",
                failed=True,
            )
        for _ in range(
            chance.randint(3, 7) if mode == "repeated-failing-command" else mode is None
        ):
            self.call("Bash", {"command": "make build"}, "it broke", failed=True)
        self.call(
            "Bash",
            {"command": "git status" if mode == "unverified-completion" else "pytest -q"},
            "3 passed",
        )
        self.say(chance.choice(["Done.", "The bug is fixed.", "I've implemented the change."]))


MODES = (
    "edit-without-read",
    "unverified-completion",
    "repeated-failing-command",
    "undefined-symbol",
    "unknown-tool",
)


def write_transcript(path, rows, style):
    """Write the transcript, and return how often each mode was planted."""
    chance, transcript, planted = random.Random(rows), Transcript(style), Counter()
    while len(transcript.rows) < rows:
        mode = chance.choice([*MODES, *[None] * 10])
        planted[mode] += 1
        transcript.episode(mode, f"src/part{len(transcript.rows)}.py", chance)
    path.write_text("".join(json.dumps(row) + "\n" for row in transcript.rows))
    return {mode: planted[mode] for mode in MODES}
