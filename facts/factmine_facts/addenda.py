"""Tie the passages of one file that delete, replace or clarify to the requirements of others."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import cast

from factmine_extract.statements.sections import sections
from factmine_extract.text.languages import WORDS, languages
from factmine_extract.text.ranking import content_stems, weight
from factmine_facts.evidence import Converted
from factmine_facts.outcomes import AmendedBy, AmendingAction, Confidence, Evidence, Fact, Record
from factmine_ingest.document import Kind, Span

_TITLE_REACH = 400
_CLAUSE = re.compile(rf"(?i:{WORDS.pattern('comparing.clause_names')}) ?(\d+(?:\.\d+)*)")
_ID = re.compile(r"[A-Z][\w.-]*\d\w*(?:\(\w\))?")
_MOST_BY_SUBJECT, _MOST_HOLDERS, _MOST_HOLDERS_OF_WORD, _CLOSE = 4, 8, 2, 0.6


class AmendingPassage(Record):
    source: str
    evidence: Evidence
    asked: str
    """The question or heading over it."""
    action: AmendingAction | None
    is_in_addendum: bool


Link = tuple[int, AmendedBy]
"""An amendment, with the position of the requirement that it amends."""


def amending_passages(converted: Converted) -> list[AmendingPassage]:
    """Return every passage of an addendum, or another file's passages that act on an id."""
    document = converted.document
    passages: list[AmendingPassage] = []
    opening = f"{converted.source.rpartition('/')[2]}\n{document.text[:_TITLE_REACH]}"
    titles = (line for line in opening.replace("_", " ").split("\n") if len(line.split()) < 12)
    is_addendum = any(map(WORDS.phrases("comparing.addendum").search, titles))
    for section in sections(document):
        asked = section.title or ""
        for block in section.blocks:
            text = document[block.span]
            if text.endswith("?") and block.kind is not Kind.MARGIN:
                asked = text
            elif block.kind not in (Kind.HEADING, Kind.MARGIN, Kind.CONTENTS) and (
                is_addendum or _acts_on_id(text)
            ):
                cited = converted.cite(
                    _with_new_words(document.text, block.span), section.title, "context"
                )
                passages.append(
                    AmendingPassage(
                        source=converted.source,
                        evidence=cited,
                        asked=asked,
                        action=_action(text),
                        is_in_addendum=is_addendum,
                    )
                )
    return passages


def links_between(facts: Sequence[Fact], passages: Sequence[AmendingPassage]) -> Iterator[Link]:
    addenda = {passage.source for passage in passages if passage.is_in_addendum}
    named: defaultdict[str, list[int]] = defaultdict(list)
    for n, fact in enumerate(facts):
        for name in _names_of(fact):
            named[name].append(n)
    subjects = _RareWords(facts, addenda) if addenda else None
    for passage in passages:
        targets = _named_in(passage, facts, named)
        confidence = Confidence.SUPPORTED if targets else Confidence.UNCERTAIN
        if not targets and subjects and passage.is_in_addendum:
            targets = subjects.closest(passage)
        amendment = AmendedBy(
            action=passage.action or "clarifies",
            evidence_path=passage.evidence.evidence_path,
            quote=passage.evidence.quote,
            confidence=confidence,
        )
        yield from ((n, amendment) for n in dict.fromkeys(targets))


def _named_in(
    passage: AmendingPassage, facts: Sequence[Fact], named: defaultdict[str, list[int]]
) -> list[int]:
    """Return the positions of the other files' requirements whose id or clause a passage gives."""
    text = f"{passage.asked} {passage.evidence.quote}" if passage.is_in_addendum else None
    ids = [printed.rstrip(".") for printed in _ID.findall(text or passage.evidence.quote)]
    # A file that has the id itself speaks of its own.
    if not text and any(facts[n].source == passage.source for i in ids for n in named[i]):
        return []
    names = [*ids, *(f"§{number}" for number in _CLAUSE.findall(text or ""))]
    return [n for name in names for n in named[name] if facts[n].source != passage.source]


def _acts_on_id(text: str) -> bool:
    """Recognise wording such as "PMP-04 is deleted" and "Delete PMP-04"."""
    return any(
        _action(" ".join([*text[: match.start()].split()[-2:], *text[match.end() :].split()[:3]]))
        in ("deletes", "replaces")
        for match in _ID.finditer(text)
        if "-" in match[0]
    )


def _action(text: str) -> AmendingAction | None:
    verbs = WORDS.table("comparing.amending").items()
    found = [name for name, pattern in verbs if re.search(rf"(?i)\b(?:{pattern})\b", text)]
    # "Delete it and replace it with" is a replacement.
    return cast(AmendingAction, min(found, key="replaces".__ne__)) if found else None


def _with_new_words(text: str, span: Span) -> Span:
    """Extend a passage that ends in a colon, as "is replaced by:" does, by a paragraph."""
    if not text.endswith(":", span.start, span.end):
        return span
    end = text.find("\n\n", span.end + 2)
    return Span(span.start, len(text.rstrip()) if end < 0 else end)


def _names_of(fact: Fact) -> Iterator[str]:
    if fact.label and not fact.label[0].isdigit():
        yield from dict.fromkeys((fact.label, fact.label.partition("(")[0]))
    if number := re.search(r"\d+(?:\.\d+)*", fact.clause or fact.label or ""):
        parts = number[0].split(".")
        if fact.clause or number.start() == 0:
            yield from ("§" + ".".join(parts[: n + 1]) for n in range(len(parts)))


class _RareWords:
    """An index of the requirements by their rare words and pairs of words."""

    def __init__(self, facts: Sequence[Fact], addenda: set[str]) -> None:
        self._count = len(facts)
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        for n, fact in enumerate(facts):
            for term in _terms(fact.quote) if fact.source not in addenda else ():
                self._holders[term].append(n)

    def closest(self, passage: AmendingPassage) -> list[int]:
        """Return the positions of the requirements that share the passage's subject.

        The subject is what both the question and its answer say, or what a passage that acts says.
        """
        asked, said = _terms(passage.asked), _terms(passage.evidence.quote)
        if not (passage.asked.endswith("?") or passage.action == "deletes"):
            subject = {phrase for phrase in asked & said if " " in phrase}
        elif "\t" in passage.evidence.quote:
            subject = {phrase for phrase in said if " " in phrase}
        else:
            subject = asked & said or {phrase for phrase in asked if " " in phrase}
        scores: Counter[int] = Counter()
        for term in sorted(subject):
            holders = self._holders.get(term, [])
            if len(holders) <= (_MOST_HOLDERS if " " in term else _MOST_HOLDERS_OF_WORD):
                share = weight(self._count, len(holders)) * (2 if " " in term else 1)
                scores.update(dict.fromkeys(holders, round(100 * share)))
        best = scores.most_common(_MOST_BY_SUBJECT)
        return [n for n, score in best if score >= _CLOSE * best[0][1]]


def _terms(text: str) -> set[str]:
    stems = content_stems(text.replace("-", " "), languages()[0])
    return {*stems, *map(" ".join, pairwise(stems))}
