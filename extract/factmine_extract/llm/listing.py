"""The questions whose answer is a list. A reply cites ids, and code copies the text."""

from typing import Literal

from factmine_extract.llm.forms import Form, Remark
from factmine_extract.llm.prompts import Task
from factmine_extract.llm.showing import HOW_TO_CITE

_MOST_OUTPUT = 2000
_ITEMS = (
    " Cite each item of a list by itself: its lead-in, and a row's headers, are copied with it."
    " Any `lead_ins` stand earlier in the document, and introduce the first items shown."
)
_FINDINGS = (
    "Give one finding, its `id`, for each sentence or table row that answers the question, and"
    " none if nothing does. If it answers only by way of other passages, such as one that says"
    " what a name stands for, give their ids in `via`." + _ITEMS + HOW_TO_CITE
)


class Finding(Form):
    id: str
    via: list[str] = []


class Listing(Form):
    """The passages that answer the question."""

    findings: list[Finding]


def listing(question: str) -> Task[Listing]:
    return Task(_FINDINGS, question, Listing, _MOST_OUTPUT)


class WrongEntry(Form):
    id: str
    reason: Remark


class RowEdit(Form):
    label: str = ""
    first: str
    last: str
    from_words: str = ""
    to_words: str = ""


class Amendment(Listing):
    """What a list of requirements lacks, what it has wrong, and what does not belong in it."""

    rows: list[RowEdit] = []
    wrong: list[WrongEntry] = []


def amending(question: str, *, is_sample: bool) -> Task[Amendment]:
    sample = (
        " This is a sample of the document. What you give in `rows` is applied to all that is"
        " printed like it, so one typical row for each kind of mistake is enough."
    )
    return Task(
        "A requirement says what somebody or something must, should, may or must not do or be, in"
        " any wording: an order, a line that specifies a property, and whatever stands under a"
        " requirement's own printed id are. A title, a definition, an example, an explanation or"
        " a row that traces another document's requirement is none. `listed` has the rows that a"
        " program will publish, each with its label and the ids of its lead-ins and its text; it"
        " keeps their notes and fields apart. Report only what is amiss. In `rows`, give each"
        " requirement that has a wrong label or none of its printed one, or is cut, run together"
        " or too long, as it should be: its printed `label`, the ids of its `first` and `last`"
        " sentence and, only to cut within these, its `from_words` and `to_words`. In `findings`,"
        " give the id of each requirement with no printed label that is missing, and of each"
        " exception to a listed row, with that row's id in `via`. In `wrong`, give the first id of"
        " each listed row that is no requirement, with the reason in a few words."
        + (sample if is_sample else "")
        + _ITEMS
        + HOW_TO_CITE,
        question,
        Amendment,
        _MOST_OUTPUT,
    )


class Gathering(Listing):
    """The passages that answer the question, and narrower questions if they are needed."""

    delegate: list[str] = []


def gathering(question: str) -> Task[Gathering]:
    instructions = _FINDINGS + (
        " Leave `delegate` empty, unless the question can only be answered by first putting"
        " narrower ones to these same passages."
    )
    return Task(instructions, question, Gathering, _MOST_OUTPUT)


def for_candidates(question: str) -> str:
    """Reword a comparison to ask for its figures, since no batch can tell which thing wins."""
    return (
        "Which passages give, for any one thing, a figure or fact by which it would be compared"
        f" with others to answer this: {question}"
    )


class Selection(Form):
    """The numbers of the findings that the answer needs."""

    keep: list[int]


def folding(question: str) -> Task[Selection]:
    instructions = "The JSON holds numbered findings. Keep those that answer the question."
    return Task(instructions, question, Selection, most_output=800)


def ranking(question: str) -> Task[Selection]:
    instructions = (
        "The JSON holds numbered findings, each with its document. Compare them, minding their"
        " units. Keep those of the things that the question asks for, and any that tie with them."
        " If it asks whether one thing outdoes another, keep those of both."
    )
    return Task(instructions, question, Selection, most_output=800)


class Step(Form):
    """The next tool to use or, with the tool `answer`, the findings."""

    tool: Literal["size", "outline", "search", "read", "count", "unsearched_ranges", "answer"]
    argument: str = ""
    findings: list[Finding] = []


def exploring(question: str) -> Task[Step]:
    return Task(
        "The JSON holds the tools that you have used, with their replies. Choose the next: `size`,"
        " `outline` or `unsearched_ranges`; `search` with words as its argument; `read` with an"
        " evidence path; `count` with a regular expression. Only `read` shows ids. When you have"
        " read the answer, use `answer`. " + _FINDINGS,
        question,
        Step,
        _MOST_OUTPUT,
    )


class Behaviour(Form):
    first: str
    last: str
    claim: str


class Description(Form):
    """What the code does."""

    behaviours: list[Behaviour]


DESCRIBING = Task(
    "The JSON holds source code, with an id on each line. Give each behaviour that a user of the"
    " code would care about: what it computes, refuses, changes or falls back to. Go by the code,"
    " never by comments or names alone. In `claim`, say it in one plain sentence that opens with"
    " the function's name in backticks, as in: `ship` refuses an order that is not yet paid. Give"
    " the ids of the `first` and the `last` of the lines that show it, within one function.",
    "What does this code do?",
    Description,
    most_output=3000,
)
