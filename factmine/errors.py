"""Errors that end a run, each with its exit status. An unreadable file is a gap instead."""


class FactmineError(Exception):
    """There is no result. The message names the cause and the remedy."""

    exit_status = 1


class UsageError(FactmineError, ValueError):
    """An argument or a setting is wrong."""

    exit_status = 2


def require_words(text: str) -> None:
    if not any(map(str.isalnum, text)):
        raise UsageError(f"{text!r} has no word to search for")
