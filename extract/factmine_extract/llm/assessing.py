"""The question that `assess` puts to a model: what does this offer say to each requirement?"""

from typing import Literal

from factmine_extract.llm.forms import Form, Remark
from factmine_extract.llm.prompts import Task
from factmine_extract.llm.showing import HOW_TO_CITE

REQUIREMENTS_PER_CALL = 25
_TOKENS_PER_REQUIREMENT = 140


class OfferReply(Form):
    number: int
    cites: list[str]
    note: Remark
    verdict: Literal["met", "partly", "not_met", "no_evidence"]


class OfferReplies(Form):
    """One for each requirement."""

    verdicts: list[OfferReply]


def assessing(count: int) -> Task[OfferReplies]:
    return Task(
        "The JSON holds an offer (a bid, a datasheet, a policy or a design), or parts of it, and"
        " then a buyer's numbered requirements. Judge each by the offer alone, and by its sense,"
        " whatever its words. `met`: the offer commits to every part, in its base scope; a"
        " datasheet's figure counts, and its worst case where it gives one. `partly`: it commits"
        " to some parts and is silent on the rest, or offers it only as an option, later or with"
        " a hedge. `not_met`: anywhere, it states something that falls short of a part, or"
        " excludes one. `no_evidence`: nothing answers it; the requirement quoted back, or a"
        ' label with "no data", is no answer. A false `met` is the worst error: look for'
        ' assumptions, exclusions and tables that take an answer or a "Comply" back. In `cites`,'
        " give the id that decides it first, and then one id for each other passage that answers"
        " or implements any part of it, but none that is only on a like subject. In `note`, give"
        " the reason in one sentence. `candidates` were found by likeness, and may be wrong. Unless"
        " `offer_is_whole`, you see only the closest passages; judge by those." + HOW_TO_CITE,
        "What does the offer say to each requirement?",
        OfferReplies,
        most_output=300 + _TOKENS_PER_REQUIREMENT * count,
    )
