"""Blank the branches of LaTeX's conditions that are known to be off."""

import re

_TOKEN = re.compile(r"\\newif\s*\\if([A-Za-z]+)|\\([A-Za-z]+)[ \t]*|\\.|%.*")
_SETTING = re.compile(r"(\w+)(true|false)")


def is_condition(command: str) -> bool:
    """Tell whether a command opens a condition that ends at `\\fi`."""
    return command.startswith("if") and command not in ("iff", "ifthenelse", "iftoggle")


def with_conditions_applied(source: str) -> str:
    """Apply the conditions whose value is known, and keep every line's number."""
    flags: dict[str, bool | None] = {"true": True, "false": False}
    branches: list[bool | None] = []
    parts, reached = [], 0
    for token in _TOKEN.finditer(source):
        between, reached = source[reached : token.start()], token.end()
        is_off, command = False in branches, token[2] or ""
        parts.append("%\n" * between.count("\n") if is_off else between)
        is_spent = True
        if token[1]:
            flags[token[1]] = False
        elif is_condition(command):
            branches.append(flags.get(command[2:]))
            is_spent = branches[-1] is not None
        elif command in ("else", "fi") and branches:
            was_on = branches.pop()
            is_spent = was_on is not None
            if command == "else":
                branches.append(None if was_on is None else not was_on)
        elif (setting := _SETTING.fullmatch(command)) and setting[1] in flags and not is_off:
            flags[setting[1]] = None if None in branches else setting[2] == "true"
        else:
            is_spent = False
        parts.append("" if is_off else "{}" if is_spent else token[0])
    return "".join(parts) + source[reached:]
