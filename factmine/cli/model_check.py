"""What `factmine doctor --model` tries: one small call of each kind, on a text of its own."""

from collections.abc import Iterator
from typing import Any

from factmine.exports.summary import usage_summary
from factmine.runtime.cache import Cache
from factmine.runtime.model_calls import Asker
from factmine.settings import ModelSettings
from factmine_extract.llm import listing, small_questions
from factmine_extract.llm.assessing import assessing
from factmine_extract.llm.confirming import CONFIRMING
from factmine_extract.llm.filling import filling
from factmine_extract.llm.judging import judging
from factmine_extract.llm.prompts import Prompt
from factmine_extract.llm.replies import Failure
from factmine_extract.query.asked import Query
from factmine_extract.values.field import Field

_SENTENCE, _QUESTION = "The pump shall deliver 45 L/s.", "What shall the pump deliver?"


def call_findings(settings: ModelSettings) -> Iterator[tuple[bool, str, str]]:
    """Make each call, bypassing the cache, and check the form of its reply but not its sense."""
    asker, prompts = Asker(settings, Cache(None), lambda *_: None), _prompts()
    try:
        for kind, reply in zip(prompts, asker.replies(list(prompts.values())), strict=True):
            if isinstance(reply, Failure):
                yield False, kind, f"{reply.cause}; {reply.fault.value}"
            else:
                yield True, kind, "its reply fits the schema"
        yield True, "cost", usage_summary(asker.conclude())
    finally:
        asker.close()


def _prompts() -> dict[str, Prompt[Any]]:
    text = {"sections": [{"text": {"s1": _SENTENCE}}]}
    first = {"number": 1, "candidates": ["s1"]}
    return {
        "requirements": listing.amending(_QUESTION, is_sample=False).prompt(text | {"listed": []}),
        "addenda": small_questions.AMENDING.prompt(
            [{"number": 1, "requirement": _SENTENCE, "passage": "The pump is not needed."}]
        ),
        "table": filling([Query(Field(name="flow"))], by_item=False).prompt(text),
        "ask": listing.gathering(_QUESTION).prompt(text),
        "ask, ranking": listing.folding(_QUESTION).prompt({1: _SENTENCE}),
        "ask, explore": listing.exploring(_QUESTION).prompt([{"tool": "read", "reply": text}]),
        "check": judging(1).prompt(text | {"claims": [first | {"claim": _SENTENCE}]}),
        "assess": assessing(1).prompt(text | {"requirements": [first | {"text": _SENTENCE}]}),
        "compare": small_questions.BRIEFING.prompt([{"id": 1, "summary": "Flow: 40 L/s → 45 L/s"}]),
        "conflicts": small_questions.CLASHING.prompt([_SENTENCE, _SENTENCE.replace("45", "40")]),
        "diagnose": small_questions.explaining("a loop").prompt(["ls", "ls", "ls"]),
        "mine": listing.listing(_QUESTION).prompt(text),
        "mine code": listing.DESCRIBING.prompt({"s1": "def flow(): return 45"}),
        "second look": CONFIRMING.prompt([{"number": 1, "statement": _SENTENCE, "evidence": text}]),
    }
