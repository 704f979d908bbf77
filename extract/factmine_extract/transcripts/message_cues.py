"""What an agent's messages and its tools' replies say."""

import re
from collections.abc import Iterator

from factmine_extract.text.languages import WORDS, language_of
from factmine_extract.text.negation import find_negations
from factmine_extract.transcripts.actions import Act, Action
from factmine_extract.transcripts.events import Reply

_SAYS_DONE = WORDS.regex("transcripts.says_done")
_GOES_ON = WORDS.phrases("transcripts.goes_on")
_SUPPOSES = WORDS.phrases("transcripts.supposes")
_DENIED_DONE = WORDS.regex("transcripts.denied_done")
_FAILED = WORDS.regex("transcripts.failed", re.IGNORECASE | re.MULTILINE)
_UNDEFINED = WORDS.regex("transcripts.undefined_symbol", re.NOFLAG)
_QUOTES_CODE = WORDS.regex("transcripts.quotes_code", re.NOFLAG)
_CODE = re.compile(r"```.*?```", re.DOTALL)
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n")


def claim_to_be_done(message: str) -> str | None:
    """Return the words that claim completion. Announcements, conditions and questions do not."""
    text = _CODE.sub("", message).strip()
    if text.endswith(":") and not message.rstrip().endswith("```"):
        return None
    for done in _SAYS_DONE.finditer(text):
        sentence = _SENTENCE_END.split(text[max(done.end() - 300, 0) : done.end()])[-1]
        end = _SENTENCE_END.search(text, done.end())
        if not (_SUPPOSES.search(sentence) or (end and "?" in end[0])):
            return None if _is_unfinished(text[max(done.start() - 30, 0) :]) else done[0]
    return None


def _is_unfinished(text: str) -> bool:
    return bool(_GOES_ON.search(text)) or any(
        _DENIED_DONE.match(text, negation.end)
        for negation in find_negations(text, language_of(text))
    )


def has_failed(action: Action, reply: Reply) -> bool:
    if action.act is Act.RUN and action.only_looks:
        # grep and diff exit with 1 to answer a question, and say nothing of a fault.
        return bool(WORDS.regex("transcripts.cannot_open").search(reply.text, 0, 300))
    if reply.is_error or reply.exit_code:
        return True
    if action.act is not Act.RUN:
        return bool(_FAILED.match(reply.text.lstrip(), 0, 200))
    # A pipe hides the status of all but its last command.
    return (reply.exit_code is None or "|" in action.command) and bool(_FAILED.search(reply.text))


def undefined_symbols(text: str) -> Iterator[str]:
    """Yield the errors about undefined symbols, but not code or tests that mention such errors."""
    for match in _UNDEFINED.finditer(text):
        start = text.rfind("\n", 0, match.start()) + 1
        if not _QUOTES_CODE.search(text[start : match.start()]):
            yield match[0]
