"""Tell an order ("Seal each joint") from a name or a description ("Seal kits are stocked")."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from factmine_extract.text.languages import Language
from factmine_extract.text.subjects import main_clause_starts

_WORD = re.compile(r"[^\W\d_][\w’'-]*|\d[\w.]*|[,;:(/]")
_REACH = 240
"""The number of characters after a sentence's first word that are searched for its verb."""


@dataclass(frozen=True, slots=True)
class Order:
    verb: str
    is_sure: bool
    """It is False if the verb could be a noun, as in "Test reports for each batch"."""
    forbids: bool = False


@lru_cache(maxsize=2**14)
def find_order(text: str, language: Language) -> Order | None:
    """Return the imperative of a text's first main clause, if it has one."""
    return max(_orders(text, language), key=lambda order: order.is_sure, default=None)


def _orders(text: str, language: Language) -> Iterator[Order]:
    lists = language.lists
    starts = main_clause_starts(text, language)
    for start in starts:
        # In "If so, he shall stop, drain the tank and leave", the verbs are the modal's.
        if start and language.modals.pattern.search(text, starts[1], start):
            return
        if forbidding := lists.phrases("grammar.forbidding_opening").match(text, start):
            yield Order(forbidding[0].lower(), is_sure=True, forbids=True)
            return
        adverb = lists.phrases("grammar.before_imperative").match(text, start)
        for at in (start, adverb.end() + 1) if adverb else (start,):
            if order := _order(text[at : at + _REACH], language, is_closed=_is_closed(text)):
                # "For fans, pumps and seal kits, see 4.2" has a list where a clause might begin.
                if order.is_sure or not start or not _has_finite_verb(_words(text[at:]), language):
                    yield order
                break


def _order(clause: str, language: Language, *, is_closed: bool) -> Order | None:
    verb = clause.partition(" ")[0].partition("/")[0].rstrip(",").lower()
    if not _can_order(verb, language) or _opens_with_noun(words := _words(clause), language):
        return None
    is_common, only_verbs = verb in language.imperatives, language.lists.words("verbs.only_verbs")
    verbs, rest = _joined_verbs(verb, words[1:], language)
    has_object = bool(rest) and rest[0] in language.lists.words("grammar.object_openers")
    if has_object or verb in only_verbs:
        is_subject = not has_object and not is_common and _has_finite_verb(words, language)
        return None if is_subject else Order(verb, is_sure=True)
    is_name = rest and _continues_name(rest[0], language, is_closed=is_closed)
    if is_name or _is_label_or_sentence(words, language):
        return None
    is_sure = (is_common and (is_closed or len(words) > 4)) or not only_verbs.isdisjoint(verbs)
    return Order(verb, is_sure) if is_sure or is_closed else None


def _can_order(word: str, language: Language) -> bool:
    is_known = word in language.imperatives or is_verb(word, language)
    return is_known and word not in language.lists.words("grammar.never_orders")


def _opens_with_noun(words: list[str], language: Language) -> bool:
    """Whether the first word is alone, in a title, or before a word that only follows nouns."""
    return (
        len(words) < 2
        or _is_title(words)
        or words[1] in language.lists.words("grammar.after_nouns")
        or words[1] in language.lists.words("grammar.finite_verbs")
    )


def _joined_verbs(verb: str, rest: list[str], language: Language) -> tuple[list[str], list[str]]:
    """Split "sweep, wash and dry each floor" into its verbs and the words after them."""
    joiners, verbs = language.lists.words("grammar.verb_joiners"), [verb]
    while rest and rest[0] in joiners:
        after = rest[2:] if rest[1:] and rest[1] in joiners else rest[1:]
        if not after or not is_verb(after[0], language):
            break
        verbs, rest = [*verbs, after[0]], after[1:]
    return verbs, rest


def _continues_name(word: str, language: Language, *, is_closed: bool) -> bool:
    is_joiner = word in language.lists.words("grammar.verb_joiners")
    return is_joiner or (word.istitle() and not is_closed)


def _is_label_or_sentence(words: list[str], language: Language) -> bool:
    return len(words) < 3 or ":" in words[:4] or _has_finite_verb(words, language)


def is_verb(word: str, language: Language) -> bool:
    """Whether the word is a verb in its plain form."""
    lists = language.lists
    stems = (word, lists.regex("grammar.verb_prefix").sub("", word, count=1))
    kinds = (lists.words("verbs.only_verbs"), lists.words("verbs.also_other_words"))
    return any(stem in kind for stem in stems for kind in kinds)


def is_verbless(text: str, language: Language) -> bool:
    """Whether the first sentence lacks a subject with a verb."""
    return not _has_finite_verb(_words(text), language)


def _has_finite_verb(words: list[str], language: Language) -> bool:
    """Whether the first word has a verb of its own, and so begins a subject."""
    lists = language.lists
    pending = 0  # Subordinate clauses, each of which takes one verb.
    for before, word, after in zip(words, words[1:], [*words[2:], ""], strict=False):
        if word in ";:":
            break
        if word in lists.words("grammar.clause_openers"):
            pending += 1
        elif before not in lists.words("grammar.before_no_finite_verb") and (
            word in lists.words("grammar.finite_verbs") or _is_inflected(word, after, language)
        ):
            if not pending:
                return True
            pending -= 1
    return False


def _is_inflected(word: str, after: str, language: Language) -> bool:
    """Whether it is a third-person verb, as "contains" always is and "reports" is before "the"."""
    lists = language.lists
    for ending, plain in lists.table("grammar.third_person").items():
        if word.endswith(ending) and is_verb(verb := word.removesuffix(ending) + plain, language):
            is_only_verb = verb in lists.words("verbs.only_verbs")
            return is_only_verb or after in lists.words("grammar.articles")
    return False


def _words(clause: str) -> list[str]:
    return _WORD.findall(clause.partition(". ")[0])


def _is_title(words: list[str]) -> bool:
    long = [word for word in words if len(word) > 3 and word.isalpha()]
    return len(long) > 1 and all(map(str.istitle, long)) and len(words) < 9


def _is_closed(text: str) -> bool:
    return text.endswith((".", ":", ";")) or ". " in text
