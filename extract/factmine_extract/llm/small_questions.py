"""The small questions that `conflicts` and `diagnose` put to a model."""

from typing import Literal

from factmine_extract.llm.forms import Form, Remark
from factmine_extract.llm.prompts import Task


class Ruling(Form):
    """Whether two statements clash."""

    verdict: Literal["conflict", "compatible"]


CLASHING = Task(
    "Two statements conflict if they are about the same thing, under the same conditions, and"
    " cannot both hold. Otherwise they are compatible.",
    "Do these statements conflict?",
    Ruling,
    most_output=60,
)


class Explanation(Form):
    """Why the agent went wrong."""

    explanation: Remark


def explaining(mode: str) -> Task[Explanation]:
    return Task(
        "The JSON holds rows of an agent's transcript. Explain in one or two sentences what they"
        " have in common. Give no counts.",
        f"Why are these examples of {mode}?",
        Explanation,
        most_output=200,
    )


class AmendingVerdict(Form):
    number: int
    does: Literal["deletes", "replaces", "clarifies", "nothing"]


class AmendingVerdicts(Form):
    """One for each pair."""

    pairs: list[AmendingVerdict]


AMENDING = Task(
    "Each numbered pair has a requirement of a tender, and a passage of an addendum to it. Say what"
    " the passage does to that very requirement. One about a like matter does nothing.",
    "What does each passage do to its requirement?",
    AmendingVerdicts,
)


class WordedEntry(Form):
    ids: list[int]
    summary: str


class WordedBrief(Form):
    """The weightiest entry first."""

    entries: list[WordedEntry]


BRIEFING = Task(
    "The JSON lists what changed between two revisions, in entries. Write the brief that a reader"
    " would give their manager. Join entries that are one matter, by their ids, and use each id"
    " once. A duty, right, limit, price, date or party that is added, removed, tightened or relaxed"
    " comes first; versions, years, contents and renumbering come last. Each summary is one line"
    " that can be read alone: where, about what, from what to what, and whether it is stricter. Use"
    " no figure that its changes lack. Entries that you leave out are listed after yours.",
    "What changed, the weightiest first?",
    WordedBrief,
)
