"""Ask a model for the values of fields. It points at them, and code reads them."""

import json
from collections.abc import Sequence
from typing import Literal

from factmine_extract.llm.forms import Form
from factmine_extract.llm.prompts import Task
from factmine_extract.llm.showing import HOW_TO_CITE
from factmine_extract.query.asked import Query


class PointedValue(Form):
    at: str
    value: str
    upper_at: str | None = None
    context: list[str] = []
    item: str | None = None


class Filled(Form):
    field: str
    status: Literal["stated", "partly", "absent", "needs_more_text"]
    values: list[PointedValue] = []
    wrong: list[str] = []


class Filling(Form):
    """What the passages state for each field."""

    answers: list[Filled]


def filling(queries: Sequence[Query], *, by_item: bool) -> Task[Filling]:
    wanted = [
        query.field.model_dump(exclude={"description"}, mode="json", exclude_defaults=True)
        | {"question": query.for_reader}
        | ({"of": query.subject} if query.subject else {})
        for query in queries
    ]
    return Task(
        "Give one answer for each field, from the passages alone."
        + HOW_TO_CITE
        + " For each value,"
        " `at` is the id of its cell or sentence, and `value` is copied from there letter for"
        " letter, with no more words than needed and nothing converted. If a range has its ends in"
        " two cells, point at the lower and give `upper_at`. In `context`, give the ids of its"
        " label, and of any unit, scale or condition that is printed apart. Give the one value that"
        " the question asks for; give several only if it leaves the choice open. A test condition"
        " is no value. `status` is `partly` if the value answers only a part of the question, and"
        " `needs_more_text` if the passages point to a place that is not shown. `candidates` are"
        " the guesses of simple rules: repeat those that are right among your values, and list the"
        " ids of the others in `wrong`. `refused` says why values of your last reply could not be"
        " used: point at them anew, as with the unit in `context`, or leave them out."
        + (
            " Copy into `item` the name of what each value belongs to."
            if by_item
            else " Omit `item`."
        ),
        f"What are the values of these fields? {json.dumps(wanted, ensure_ascii=False)}",
        Filling,
        most_output=None if by_item else 300 + 250 * len(queries),
    )
