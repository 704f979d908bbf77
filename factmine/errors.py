"""Errors that end a run, each with its exit status. A file that cannot be read is a gap, not one."""


class FactmineError(Exception):
    """There is no result. The message names the cause and the remedy."""

    exit_status = 1


class UsageError(FactmineError, ValueError):
    """An argument or a setting is wrong."""

    exit_status = 2
