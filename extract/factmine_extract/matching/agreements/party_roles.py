"""Who has which role: `Acme Inc., a Delaware corporation (the "Buyer")`, `Big Bank, as Agent`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factmine_extract.matching.agreements.agreement_parts import AgreementParts
from factmine_extract.matching.agreements.defined_terms import BRACKET, QUOTED, Words, words_in
from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Span


def _words(key: str) -> str:
    return f"(?i:{WORDS.pattern(f'agreements.{key}')})"


_AND, _FORM = _words("and"), rf"{_words('legal_forms')}(?![\w-])\.?"
_WORD = rf"(?!{_words('not_in_names')}(?![\w.&-]))(?:[A-ZÀ-Þ]|\d+[A-Za-z]|[a-z][A-Z])[\w.'’&/!+-]*"
NAME = re.compile(
    rf"(?<![\w.'’&/-]){_WORD}(?:,?\s{{1,2}}(?=[A-Z]|[a-z]{{3}}\b){_FORM}"
    rf"|, (?:{_WORD} ){{1,3}}{_words('branch')}\b"
    rf"|(?<!\.)(?:, {_WORD}){{1,3}}(?= & )"
    rf"| {_AND} (?=[A-Z]){_words('after_and_in_name')}\b"
    rf"| \([A-Z][\w. ]{{1,15}}\)(?=,? {_FORM})"
    rf"| (?:{_words('in_names')} )*{_WORD}| \d+(?=,? {_FORM}))*"
)
_ORGANISATION = re.compile(rf".[\s,]{_FORM}|\b{_words('institutions')}\b")
_NOUN, _A = f"{_words('roles')}[sS]?", _words("role_article")
_ROLE = rf"(?:{_A} )?((?:(?!{_AND} |{_words('in_role')} )[\w/-]+ ){{0,3}}?{_NOUN}(?: {_NOUN})?)\b"
_FIRST_ROLE = re.compile(rf"(?<![\w]){_words('in_role')}\s+{_ROLE}")
_NEXT_ROLE = re.compile(
    rf"(?:,? {_AND}|,)\s+(?:{_words('in_role')} )?{_ROLE}"
    rf"(?!,? {_FORM}| [A-Z]|,\s+{_words('in_role')} [A-Z])"
)
_IS_ROLE = re.compile(rf"\b{_NOUN}$")
_BEFORE_PARTIES = re.compile(rf"{_words('before_parties')}|;")
_LEAD = re.compile(
    rf"(?:[\s,:|–-]|{_AND}\b|\(?\w{{1,3}}\)|\d\.|{WORDS.pattern('agreements.article')} )*"
)
_SEPARATOR = re.compile(rf"(?:,|\n|\b{_AND}|\(\w{{1,3}}\))[\s|]*$")
_DESCRIPTION = re.compile(rf"[\s,|]*$|[\s,|]+{_words('describes')}\b|, \d")
_ANOTHER_PARTY = re.compile(
    rf"\b{_AND}\s+(?:[_\[<]|{_A} [A-Z])|(?:,|\b[a-z]+) {_AND} [A-Z]|\n\s*[A-Z_\[]"
)
_TOGETHER = re.compile(rf"{_words('together_with')} ({_WORD}(?: {_WORD})*)")
_LONGEST_ENTRY = 500
"""The most characters of a party's name with its description and address."""


@dataclass(frozen=True, slots=True)
class PartyRole:
    words: Words
    names: tuple[Span, ...]
    """Empty where the party is left blank, or is a class of persons."""
    end: int
    is_defined: bool


def is_role(text: str) -> bool:
    return _IS_ROLE.search(text) is not None


def is_organisation(name: str) -> bool:
    return " " in name and _ORGANISATION.search(name) is not None


def find_roles(parts: AgreementParts) -> list[PartyRole]:
    """Return the roles of the cover and the opening sentences, in their order."""
    text = parts.text[: parts.opening.end]
    plain = BRACKET.sub(_without_aside, text)
    roles: list[PartyRole] = []
    previous, names = 0, tuple[Span, ...]()
    for mark, terms, is_defined in sorted(_marks(text, plain), key=lambda mark: mark[0]):
        said = text[mark.start : mark.end]
        if not roles or plain[previous : mark.start].strip(" ,\n"):
            is_plural = terms[0][-1] in "sS" and is_role(terms[0]) and not _is_singular(terms[0])
            several = is_plural or bool(WORDS.phrases("agreements.several").search(said))
            start = max(previous, mark.start - _LONGEST_ENTRY)
            names = _names(plain, Span(start, mark.start), several=several)
        sentence = parts.sentence_at(mark.start)
        if WORDS.phrases("agreements.reference").search(text, sentence.start, mark.start):
            names = () if sentence.start > parts.cover.end and _has_parties(roles) else names
        previous = mark.end
        joined = _TOGETHER.search(said)
        others = [n for r in roles if joined and r.words == words_in(joined[1]) for n in r.names]
        for term in terms:
            is_joint = joined is not None and said.rfind(term) > joined.end()
            holders = (*others, *names) if is_joint else names
            roles.append(PartyRole(words_in(term), holders, mark.end, is_defined))
    return roles


def _is_singular(term: str) -> bool:
    return WORDS.regex("agreements.roles").fullmatch(term.split()[-1]) is not None


def _has_parties(roles: list[PartyRole]) -> bool:
    return any(role.names for role in roles)


def _without_aside(bracket: re.Match[str]) -> str:
    """Short brackets are an item's number, or a part of a name."""
    return bracket[0] if re.fullmatch(r"\([\w.]{1,10}\)", bracket[0]) else " " * len(bracket[0])


def _marks(text: str, plain: str) -> Iterator[tuple[Span, list[str], bool]]:
    """Yield each place that gives roles, with those roles, and whether it defines them."""
    for bracket in BRACKET.finditer(text):
        if terms := QUOTED.findall(bracket[0]):
            yield Span(*bracket.span()), terms, True
    end = 0
    for first in _FIRST_ROLE.finditer(plain):
        if first.start() >= end:
            terms, end = [first[1]], first.end()
            while (more := _NEXT_ROLE.match(text, end)) and not is_organisation(more[1].upper()):
                terms, end = [*terms, more[1]], more.end()
            yield Span(first.start(), end), terms, False


def _parties_in(text: str, entry: Span, *, several: bool) -> list[re.Match[str]]:
    """Return the names in an entry that may be of parties. An address also has capitals."""
    start = max(
        [entry.start, *(m.end() for m in _BEFORE_PARTIES.finditer(text, entry.start, entry.end))]
    )
    parties: list[re.Match[str]] = []
    for name in NAME.finditer(text, start, entry.end):
        before = text[start : name.start()]
        if _LEAD.fullmatch(before) and start:
            is_party = not is_role(name[0]) or is_organisation(name[0])
        elif separator := _SEPARATOR.search(before or "\n"):
            is_listed = separator[0].strip() != "," or (
                several and bool(parties) and text[parties[-1].end() : name.start()] == ", "
            )
            is_set_off = name[0].isupper() and " " in name[0] and is_listed
            is_party = is_organisation(name[0]) or (is_set_off and not is_role(name[0]))
        else:
            is_party = False
        if is_party:
            parties.append(name)
    return parties


def _names(text: str, entry: Span, *, several: bool) -> tuple[Span, ...]:
    """Return the parties that the words before a role name, or none if that is unclear."""
    parties = _parties_in(text, entry, several=several)
    if not parties:
        return ()
    rest = text[parties[-1].end() : entry.end]
    if not _DESCRIPTION.match(rest) or _ANOTHER_PARTY.search(rest):
        return ()
    beside = (name for name in NAME.finditer(rest) if is_organisation(name[0]))
    if any(not WORDS.regex("agreements.related").search(rest, 0, n.start()) for n in beside):
        return ()
    if several:
        return tuple(Span(*name.span()) for name in parties)
    # "Smith and Sharp Ltd" may be one party or two.
    if (
        len(parties) > 1
        and not is_organisation(parties[-2][0])
        and re.fullmatch(rf",? {_AND} |, ", text[parties[-2].end() : parties[-1].start()])
    ):
        return ()
    return (Span(*parties[-1].span()),)
