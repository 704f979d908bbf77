"""The question that `check` puts to a model: what do these passages make of each claim?"""

from collections.abc import Sequence
from typing import Literal

from factmine_extract.claims.draft import Claim
from factmine_extract.llm.forms import Form, Remark
from factmine_extract.llm.prompts import Task
from factmine_extract.llm.showing import HOW_TO_CITE, Shown
from factmine_extract.statements.statement_text import one_line
from factmine_ingest.document import Span

CLAIMS_PER_CALL = 25
_TOKENS_PER_CLAIM = 120


class ClaimReply(Form):
    number: int
    cites: list[str]
    note: Remark
    verdict: Literal["backed", "contradicted", "partly", "absent", "more_text"]


class ClaimReplies(Form):
    """One for each claim."""

    verdicts: list[ClaimReply]


def judging(count: int) -> Task[ClaimReplies]:
    return Task(
        "The JSON holds a document, or parts of it, and then numbered claims. Judge each claim by"
        " the document alone, and by its sense, whatever its words. It is `backed` if the document"
        " says or plainly implies all of it, of the same product or party; `contradicted` only if"
        " it addresses this very matter and says the opposite, with no exception that fits the"
        " claim. A general rule that does not mention the matter neither backs nor contradicts it."
        " Look for exceptions before you decide. It is `partly` if it"
        " adds something, or drops a condition that it"
        " depends on; and `absent` if the text does not settle it. If the document is not whole"
        " and you need another part, such as a definition, answer `more_text`. In `cites`, give the"
        " id that decides it, and then every other that a reader needs, such as a lead-in or a"
        " definition. In `note`, say what is lacking for `partly`, give words to search for with"
        " `more_text`, and else leave it empty. A claim's `candidates` were found by their words"
        " alone, and may be wrong." + HOW_TO_CITE,
        "What does the document make of each claim?",
        ClaimReplies,
        most_output=300 + _TOKENS_PER_CLAIM * count,
    )


def in_full(claim: Claim) -> str:
    """Return a claim with the headings and the introduction that stand over it in its draft."""
    headings = " > ".join(claim.wording.subject)
    return one_line(f"[{headings}]" if headings else "", claim.introduction, claim.sentence)


def listed_claims(
    claims: Sequence[tuple[Claim, Sequence[Span]]], is_whole: bool, shown: Shown
) -> dict[str, object]:
    """List the claims for a model, each with the ids of the rules' candidates for it."""
    listed = [
        {
            "number": number,
            "claim": in_full(claim),
            "candidates": list(dict.fromkeys(filter(None, map(shown.id_of, candidates)))),
        }
        for number, (claim, candidates) in enumerate(claims, 1)
    ]
    return {"document_is_whole": is_whole, "claims": listed}
