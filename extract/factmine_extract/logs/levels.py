"""How grave a line of a log says that it is, and what its message is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from string import digits
from typing import Any

import msgspec

from factmine_extract.text.languages import WORDS


class Gravity(IntEnum):
    CALM = 0
    WARNING = 1
    ERROR = 2
    FATAL = 3


_SPELLINGS = {
    Gravity.CALM: "trace debug dbg verbose fine finer finest info inf information notice note log",
    Gravity.WARNING: "warn warning wrn",
    Gravity.ERROR: "error err eror severe failure",
    Gravity.FATAL: "fatal ftl panic crit critical alert emerg emergency",
}
_NAMED = {name: gravity for gravity, names in _SPELLINGS.items() for name in names.split()}
_INITIALS = {"w": Gravity.WARNING, "#": Gravity.WARNING, "e": Gravity.ERROR, "f": Gravity.FATAL}
_NAME = "|".join(_NAMED)
_LEVEL_KEY = r"(?:log[._]?)?(?:level(?:_?name)?|lvl|severity(?:_?text)?|priority)"
_LEVEL = re.compile(
    r"^([IWEF])\d{4,8} "  # glog
    r"|^\d+:[MCSX] .{20,26} ([-.*#]) "  # Redis
    r"|^[-\d :.]{18,40} ([VDIWEF])[ /]"  # Android
    rf"|\b(?i:{_LEVEL_KEY})=\"?(?P<keyed>\w+)"
    rf"|(?<![\w/.=-])({_NAME.upper()})(?![\w/=-])"
    rf"|[\[<|] ?(?:\w*:)?((?i:{_NAME}))\d? *[\]>|]"
    rf"|\b(?:kern|user|daemon|auth|authpriv|cron|mail|syslog|local\d)\.({_NAME})\b"
    rf"|(?:^|: )((?i:{_NAME})):"
    rf"|^[\W\dTZ]*\s(?!(?i:log|note|trace|fine)\b)((?i:{_NAME}))[\s:,]"
)
_PRIORITY = re.compile(r"<(\d{1,3})>")
_IS_LEVEL_KEY = re.compile(rf"{_LEVEL_KEY}|s|@l", re.IGNORECASE)
MESSAGE_KEY = r"(?:msg|message|event|err|error|exception|reason)"
_IS_MESSAGE_KEY = re.compile(rf"(?:.*\.)?{MESSAGE_KEY}|log|@mt?", re.IGNORECASE)
# Each begins with a literal, which is many times faster to look for than their union.
_STATUSES = tuple(
    re.compile(before + rb"([45]\d\d)(?![\w.])")
    for before in (
        rb'(tatus(?:_?[cC]ode)?"?[=:] ?"?)',
        rb'(code(?<![a-z]code)"?[=:] ?"?)',
        rb'(HTTP/[\d.]{1,3}\\?"? )',
        rb"(T /\S* )",
        rb"(\| (?=\d\d\d \| +[\d.]+\S{1,3} \|))",
    )
)
_CODES = (
    *_STATUSES,
    re.compile(rb'(level": ?)(\d\d?)\b'),
    re.compile(rb'(PRIORITY" ?: ?")(\d)\b'),
    re.compile(rb"(\n<)(\d{1,3})(?=>)"),
    re.compile(rb"(\n)([WEF])(?=\d{4,8} )"),
)
_LETTERS = bytes.maketrans(digits.encode() + b"WEF", b"ghijklmnopwef")
_HEAD = 200
TROUBLE = re.compile(
    rf"\b(?<!\b0 )(?<!\bno )(?<![/.-])(?:{'|'.join(sorted(WORDS.words('logs.trouble')))}"
    rf"|{WORDS.pattern('logs.trouble_phrases')}|(?-i:[\w.]+(?:Error|Exception)))\b"
    r"(?![/-]|\.\w|\"?[=:] ?(?:0|null|nil|none|false|\"\")(?!\w))",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Said:
    gravity: Gravity
    status: str
    """The HTTP status of a request that failed."""
    message: str


def said_in(line: str) -> Said:
    level, message = _of_row(row) if (row := row_of(line)) else _of_text(line)
    statuses = (form.search(line.encode()) for form in _STATUSES)
    status = next((match[2].decode() for match in statuses if match), "")
    gravity = level or Gravity.CALM
    # Redis has no level above a warning.
    is_open = level is None or (level is Gravity.WARNING and " # " in line[:45])
    if status.startswith("5") or (is_open and "HTTP/" not in line and _is_failure(message)):
        gravity = max(gravity, Gravity.ERROR)
    return Said(gravity, status, message)


def row_of(line: str | bytes) -> dict[str, Any]:
    """Return the values of a JSON line by their dotted paths, or nothing for any other line."""
    if line[:1] not in ("{", b"{"):
        return {}
    try:
        return dict(_flat(msgspec.json.decode(line), ""))
    except (ValueError, msgspec.DecodeError, RecursionError):
        return {}


def spelled_out(data: bytes) -> bytes:
    """Put a word in place of each level or failed status that is written as a number or a sign."""
    data = b"\n" + data.replace(b" # ", b" codew ")
    for form in _CODES:
        data = form.sub(
            lambda match: b"%s code%s " % (match[1], match[2].translate(_LETTERS)), data
        )
    return data[1:]


def alarm_words() -> list[bytes]:
    """List the words that a grave line may hold after `spelled_out`."""
    codes = [b"%d" % number for number in range(600)] + [b"W", b"E", b"F"]
    names = [name for name, gravity in _NAMED.items() if gravity] + [*WORDS.words("logs.trouble")]
    return [name.encode() for name in names] + [b"code" + c.translate(_LETTERS) for c in codes]


def _is_failure(message: str) -> bool:
    return not message.lstrip().startswith("WARNING") and bool(TROUBLE.search(message))


def _flat(row: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        elif not isinstance(value, list):
            yield prefix + key, value


def _of_row(row: dict[str, Any]) -> tuple[Gravity | None, str]:
    levels = (_gravity(str(value)) for key, value in row.items() if _IS_LEVEL_KEY.fullmatch(key))
    texts = [v for k, v in row.items() if isinstance(v, str) and _IS_MESSAGE_KEY.fullmatch(k)]
    level = next((level for level in levels if level is not None), None)
    message = " ".join(texts)
    if level is None and texts:
        return _of_text(message)
    return level, message


def _of_text(line: str) -> tuple[Gravity | None, str]:
    if match := _LEVEL.search(line, 0, _HEAD):
        before = line[: match.start()] if match["keyed"] else ""
        return _gravity(match[match.lastindex or 0]) or Gravity.CALM, before + line[match.end() :]
    if match := _PRIORITY.match(line):
        return _gravity(str(int(match[1]) % 8)), line[match.end() :]
    return None, line


def _gravity(level: str) -> Gravity | None:
    if level.isdecimal() and len(level) < 4:
        # Syslog counts down from 7, and pino and bunyan count up in tens.
        steps = 5 - int(level) if int(level) < 8 else int(level) // 10 - 3
        return Gravity(min(max(steps, 0), 3)) if int(level) <= 60 else None
    if len(level) == 1:
        return _INITIALS.get(level.lower(), Gravity.CALM)
    return _NAMED.get(level.lower())
