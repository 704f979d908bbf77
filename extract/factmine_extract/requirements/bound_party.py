"""Find who is bound by a requirement. Naming nobody is better than naming the wrong party."""

import re
from functools import cache

from factmine_extract.requirements.requirement_attributes import Governing
from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_extract.text.languages import Language
from factmine_extract.text.subjects import subject_before


def party_of(
    statement: Statement, reading: Reading, language: Language, governing: Governing | None
) -> str | None:
    """Return the subject of the governing modal or, in a passive, the agent that is named."""
    lists = language.lists
    if governing is None:
        return _acting_in_present(statement.wording(reading.document), language)
    sentence, modal = governing
    before, predicate = sentence[: modal.start], sentence[modal.start :]
    if lists.regex("grammar.passive").match(predicate) or lists.regex("grammar.reflexive").search(
        before
    ):
        return _named_after("grammar.agent", predicate, language)
    if inverted := _named_after("grammar.inverted_subject", predicate, language):
        return inverted
    subject = subject_before(before, language)
    if subject is None or lists.phrases("parties.roles").search(_head(subject, language)):
        return subject
    if lists.regex("grammar.copula").match(predicate):
        return None  # "The term shall be one year" binds nobody by name.
    is_bare = before.startswith(subject) and subject.istitle() and " " not in subject
    if is_bare and not re.search(rf"[a-z] {re.escape(subject)}\b", reading.document.text):
        return None  # "Noise" has its capital only because it opens the sentence.
    # Where there are parties, "The invoice shall show ..." binds one of them, and not the invoice.
    is_party = subject.lower() in reading.usage.subjects and not subject.islower()
    return subject if is_party or not reading.usage.binds_parties else None


def _acting_in_present(text: str, language: Language) -> str | None:
    lists = language.lists
    acting = lists.regex("parties.acting_in_present").match(text)
    if acting is None or lists.regex("grammar.passive").match(text[acting.end() :].lstrip()):
        return None
    roles = lists.phrases("parties.named_role").findall(acting[0])
    return roles[-1] if roles else None


def _named_after(key: str, predicate: str, language: Language) -> str | None:
    if opening := language.lists.regex(key).search(predicate):
        role = _named_role(language).match(predicate[opening.end() :])
        return role[0] if role else None
    return None


@cache
def _named_role(language: Language) -> re.Pattern[str]:
    return re.compile(rf"(?i:{language.lists.pattern('parties.named_role')})(?![\w’'])")


def _head(subject: str, language: Language) -> str:
    """Return the head noun of a subject, since a contractor's invoice is no contractor."""
    head = language.lists.regex("grammar.head_of_name").search(subject)
    return head[0] if head else subject
