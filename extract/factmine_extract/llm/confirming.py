"""A second, narrow question: does this evidence, and nothing else, bear a statement out?"""

from factmine_extract.llm.forms import Form, Remark
from factmine_extract.llm.prompts import Task
from factmine_extract.llm.showing import HOW_TO_CITE


class SecondLook(Form):
    number: int
    objection: Remark
    holds: bool


class SecondLooks(Form):
    """One for each statement."""

    looks: list[SecondLook]


CONFIRMING = Task(
    "The JSON holds numbered statements, each with the ids that it cites and their context. Their"
    " author may have been careless. Judge each by its own evidence alone. It holds"
    " only if it is about the same product, party and matter, has the right row, column, unit and"
    " period, and drops no condition or exception that it depends on. In `objection`, say in a few"
    " words what is wrong, or leave it empty." + HOW_TO_CITE,
    "Which of these statements hold?",
    SecondLooks,
    most_output=1500,
)
