"""The one comparer. It finds no difference only where each is known to be harmless."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from factmine_extract.statements.statement_text import NamedCells, Wording
from factmine_extract.text.comparing import has_same_figure
from factmine_extract.text.languages import Language
from factmine_extract.text.quantities import find_values
from factmine_extract.text.terms import Term, TermKind, telling_keys, terms_of
from factmine_extract.text.tokens import Token, tokens
from factmine_extract.text.units import NAMES, SYMBOLS
from factmine_extract.text.value import Value
from factmine_facts.gate.edits import Edit, edits_between
from factmine_facts.gate.fingerprint import fingerprint, plain_style

Part = Literal["text", "lead_in", "column", "cell", "subject"]
_SYMBOL = re.compile(SYMBOLS)
_NAME = re.compile(NAMES, re.IGNORECASE)
_SHORTEST_WORD = 4
"""A shorter one may be a code, such as the ratings AAA and Aaa, unless it is a common word."""


@dataclass(frozen=True, slots=True)
class Difference:
    part: Part
    edit: Edit
    old: str
    new: str
    """The words in which the two differ."""
    name: str = ""
    """The name of the column, if the part is a cell."""


def differences(old: Wording, new: Wording, language: Language) -> list[Difference]:
    """Return the differences that are not harmless.

    Harmless are what a `fingerprint` leaves out, the case of ordinary words, and a quantity for an
    exactly equal one. Headings are compared as far up as both sides have them.
    """
    return [
        Difference(part, edit, before, after, name)
        for part, old_text, new_text, name in _differing_parts(old, new, language)
        for edit, before, after in edits_between(old_text, new_text, language)
    ]


def is_same_wording(old: Wording, new: Wording, language: Language) -> bool:
    """Return whether `differences` would find none, without working them out."""
    return not any(_differing_parts(old, new, language))


def is_same_text(old: str, new: str, language: Language) -> bool:
    """Return whether `differences` would find none between two texts, without working them out."""
    if old == new or (old_key := fingerprint(old)) == (new_key := fingerprint(new)):
        return True
    if old_key.casefold() != new_key.casefold():
        new = _with_quantities_of(old, new, language)
        if old_key.casefold() != fingerprint(new).casefold():
            return False
    return _differ_in_ordinary_case(old, new, language)


def _differing_parts(
    old: Wording, new: Wording, language: Language
) -> Iterator[tuple[Part, str, str, str]]:
    parts: list[tuple[Part, str, str, str]] = []
    if not is_same_text(old.sentence, new.sentence, language):
        parts += [("lead_in", old.lead_in, new.lead_in, ""), ("text", old.text, new.text, "")]
    parts.append(("column", old.column, new.column, ""))
    parts += [("cell", *cell) for cell in _paired_cells(old.cells, new.cells)]
    headings = zip(reversed(old.subject), reversed(new.subject), strict=False)
    parts += [("subject", *pair, "") for pair in headings if not _is_retitled(*pair, language)]
    return (part for part in parts if not is_same_text(part[1], part[2], language))


def _is_retitled(old: str, new: str, language: Language) -> bool:
    """A heading that is put more briefly, or goes on further, names the same subject. One that
    trades a word, gains one in front, or differs in a figure, a code or a negation, does not."""
    if old == new:
        return True
    old_keys, new_keys = (telling_keys(heading, language) for heading in (old, new))
    marks = [
        [term.key for term in terms_of(heading, language) if _is_mark(term)]
        for heading in (old, new)
    ]
    is_briefer = len(new_keys - old_keys) < max(len(old_keys - new_keys), 1)
    opening = [term.key for term in terms_of(new, language) if term.key in new_keys][
        : len(old_keys)
    ]
    goes_on = set(opening) == old_keys and not re.search(r"[(,:]", new)
    return (
        marks[0] == marks[1]
        and (is_briefer or goes_on)
        and (old_keys == new_keys or not old_keys.isdisjoint(new_keys))
    )


def _is_mark(term: Term) -> bool:
    """Recognise a negation, figure or code. Headings have capitals, so only shape shows a name."""
    is_word = term.text.isalpha() and len(term.text) > 1
    return term.kind is TermKind.NEGATION or (term.is_content and not is_word)


def _paired_cells(old: NamedCells, new: NamedCells) -> list[tuple[str, str, str]]:
    if old == new:
        return []
    olds, news = (
        {fingerprint(name).casefold(): (name, text) for name, text in cells} for cells in (old, new)
    )
    return [
        (olds.get(key, ("", ""))[1], news.get(key, ("", ""))[1], name)
        for key, (name, _) in (olds | news).items()
    ]


def _with_quantities_of(old: str, new: str, language: Language) -> str:
    """Rewrite each quantity of the new text that equals the old one's as that one is written."""
    olds, news = find_values(old, language), find_values(new, language)
    if len(olds) != len(news) or _words_beside(olds, old) != _words_beside(news, new):
        return new
    for first, second in reversed(list(zip(olds, news, strict=True))):
        written = old[first.span.start : first.span.end], new[second.span.start : second.span.end]
        # Without a unit, 1.10 and 1.1 may be two versions, and 007 and 7 two codes.
        is_name = not first.unit and any(re.search(r"^0\d|\.\d*0$", text) for text in written)
        if not is_name and has_same_figure(first, second, about=old):
            new = new[: second.span.start] + written[0] + new[second.span.end :]
    return new


def _words_beside(values: Sequence[Value], text: str) -> str:
    """Return the letters around the values. If these differ, no unit need be converted."""
    edges = [0, *(at for value in values for at in (value.span.start, value.span.end)), len(text)]
    rest = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return "".join(filter(str.isalpha, plain_style(rest))).casefold()


def _differ_in_ordinary_case(old: str, new: str, language: Language) -> bool:
    """Return whether two texts with the same letters differ only in the case of ordinary words."""
    sides = tokens(plain_style(old)), tokens(plain_style(new))
    letters = ["".join(token.text for token in side if token.is_word) for side in sides]
    is_shouted = old.isupper() or new.isupper()
    for side, other in zip(sides, reversed(letters), strict=True):
        position = 0
        for index, token in enumerate(side):
            if token.is_word:
                is_recased = not other.startswith(token.text, position)
                position += len(token.text)
                before = side[index - 1] if index else None
                if is_recased and not _is_ordinary(token, before, language, is_shouted):
                    return False
    return True


def _is_ordinary(word: Token, before: Token | None, language: Language, is_shouted: bool) -> bool:
    text, folded = word.text, word.text.casefold()
    if not (text.islower() or text.isupper() or text[1:].islower()):
        return False
    is_common = folded in language.stop_words or language.negations.fullmatch(text) is not None
    follows_figure = before is not None and before.is_number
    if _SYMBOL.fullmatch(text) and (follows_figure or not is_common) and not _NAME.fullmatch(text):
        return False
    if text.isupper() and not is_shouted and language.modals.pattern.fullmatch(text):
        return False
    return is_common or len(text) >= _SHORTEST_WORD or is_shouted or not text.isupper()
