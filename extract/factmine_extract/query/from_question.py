"""Turn a question into fields, and into the words that say which documents it is about."""

import re
from dataclasses import dataclass, replace

from rapidfuzz.distance import Prefix

from factmine_extract.query.asked import Query
from factmine_extract.query.question_conditions import (
    BRACKETED,
    as_printed,
    cut_conditions,
    cut_front,
    cut_unit,
)
from factmine_extract.text.languages import WORDS, languages
from factmine_extract.text.ranking import stem
from factmine_extract.text.unit_conversion import is_unit
from factmine_extract.values.field import Field, Type
from factmine_extract.values.label_parts import which_in
from factmine_extract.values.products import codes_in, is_part_code

_ASKING = WORDS.pattern("fields.question_words")
_AND, _THE = WORDS.pattern("fields.conjunction"), WORDS.pattern("fields.article")
_PARTS = re.compile(
    rf"(?<=\?)\s+|;\s*|(?:,? {WORDS.pattern('fields.between_questions')}|,) (?={_ASKING}\b)", re.I
)
_LIST = re.compile(
    rf"({WORDS.pattern('fields.asks_list')}) ({WORDS.pattern('fields.list_verb')}) {_THE} (.+)",
    re.I,
)
_PLAIN = re.compile(rf"{WORDS.pattern('fields.asks_value')} (.+)", re.IGNORECASE)
_KIND = re.compile(
    rf"{WORDS.pattern('fields.asks_which')} ((?:[\w-]+ ){{1,3}}?)"
    rf"{WORDS.pattern('fields.verbs')}\b ?(.*)",
    re.IGNORECASE,
)
_OTHER_OPENING = re.compile(rf"^{WORDS.pattern('fields.asks_other')} ", re.IGNORECASE)
_DETERMINER = re.compile(rf"^{WORDS.pattern('fields.determiners')} ", re.IGNORECASE)
_OWNER = re.compile(rf"(.+?){WORDS.pattern('fields.owner_ending')} (.+)")
_LINK = re.compile(rf" {WORDS.pattern('fields.prepositions')} ")
_ASKS_ONLY = WORDS.regex("fields.asking_of_logs")
_AUXILIARY, _COPULA = WORDS.pattern("ask.auxiliary"), WORDS.pattern("ask.copula")
_DONE = re.compile(
    rf"{WORDS.pattern('fields.asks_amount')}"
    rf" ((?:(?!{WORDS.pattern('ask.determiner')} )\S+ ){{0,6}}?\S+)"
    rf" (?:({_AUXILIARY})|{_COPULA}) (.+)",
    re.IGNORECASE,
)
_PARTICIPLE = re.compile(
    rf"^{WORDS.pattern('ask.participle')} | {WORDS.pattern('ask.participle')}$"
)
_PROPERTY_SHAPES = [
    re.compile(shape.format(auxiliary=_AUXILIARY, copula=_COPULA), re.IGNORECASE)
    for shapes in WORDS.entries("ask.property_shapes")
    for shape in shapes
]
_SENTENCE_OPENING = re.compile(
    rf"(?:\w+ )?(?:{_ASKING}|{_AUXILIARY}|{_COPULA}|{WORDS.pattern('ask.counting')})\b", re.I
)
_THING = re.compile(rf"{WORDS.pattern('ask.determiner')} |[A-Z]|\S*\d")
_WEAK_LINK, _INSIDE_NAME = (
    re.compile(rf" {WORDS.pattern(key)} ") for key in ("ask.weak_link", "ask.inside_name")
)
_FRONTED = re.compile(rf"{WORDS.pattern('ask.fronted')} (?!.*\b{_ASKING}\b)", re.IGNORECASE)
_SHORTEST_PART_NUMBER = 5
"""Shorter codes, such as CO2 and LD50, are words of a field's name."""
_SINGLE: str = next(WORDS.entries("fields.single_question"))
_TYPES = {
    Type.DATE: WORDS.regex("fields.asks_date"),
    Type.NUMBER: WORDS.regex("fields.asks_number"),
}


def queries_of(text: str) -> list[Query]:
    queries: list[Query] = []
    for part in _split(text):
        queries.append(query_of(part, queries[-1].subject if queries else ""))
    return queries


def keywords(question: str) -> str:
    """Return the words to search a log for, each cut to what its forms share."""
    english = languages()[0]
    # Paths, options and identifiers are searched for as they were typed.
    words = re.findall(r"[\w./-]*\w", question.lower())
    kept = (w for w in words if w not in english.stop_words and not _ASKS_ONLY.fullmatch(w))
    return " ".join(word[: Prefix.similarity(word, stem(word, english.stemmer))] for word in kept)


def _split(text: str) -> list[str]:
    """Return each part of the text as a question of its own."""
    parts = [part.strip(" ?.,") for part in _PARTS.split(" ".join(text.split()))]
    # "For the Alder, what is ..." is one question.
    for at in reversed(range(len(parts) - 1)):
        if _FRONTED.match(parts[at]):
            parts[at : at + 2] = [f"{parts[at]}, {parts[at + 1]}"]
    parts = [single for part in parts if any(map(str.isalnum, part)) for single in _singly(part)]
    return [part[0].upper() + part[1:] + "?" for part in parts]


def _singly(question: str) -> list[str]:
    """Two things are asked in "the mass and the power", but one in "principal and interest"."""
    listing = _LIST.fullmatch(question)
    if listing is None or WORDS.phrases("ask.across").search(question):
        return [question]
    separator = rf",? {_AND} {_THE} |, {_THE} "
    if WORDS.regex("fields.plural_verb").fullmatch(listing[2]):
        separator += rf"|,? {_AND} |, "
    pieces = re.split(separator, listing[3])
    if len(pieces) > 1 and (link := _LINK.search(pieces[0])) and all(map(_is_one_part, pieces[1:])):
        # One thing is asked of each part in "the mass of the P-101 and the P-102".
        pieces[1:] = [pieces[0][: link.end()] + piece for piece in pieces[1:]]
        return [_SINGLE.format(asking=listing[1], thing=piece) for piece in pieces]
    has_articles = re.search(rf" {_AND} {_THE} ", question)
    if any(_LINK.search(piece) for piece in pieces[:-1]) and not has_articles:
        return [question]
    shared = _LINK.search(pieces[-1])
    tail = pieces[-1][shared.start() :] if shared else ""
    whole = [piece if _LINK.search(piece) else piece + tail for piece in pieces]
    singles = [_SINGLE.format(asking=listing[1], thing=piece) for piece in whole]
    return singles if len(pieces) > 1 else [question]


def _is_one_part(piece: str) -> bool:
    return is_part_code(piece) and len(piece) >= _SHORTEST_PART_NUMBER


def query_of(question: str, earlier: str = "") -> Query:
    """`earlier` is the subject of the part before, which "it" refers to."""
    front, text = cut_front(as_printed(question.rstrip("?")))
    text, at = cut_conditions(f"{text} {front}".strip())
    text, unit = cut_unit(text)
    text, symbols, asides = _cut_asides(text)
    text, unit = (text, unit) if unit else cut_unit(text)
    named = _named(text)
    if named is None:
        text = question.rstrip("?")
        focus = _OTHER_OPENING.sub("", text)
        named, at, asides, unit = _Named([_DETERMINER.sub("", focus)], focus), "", [], None
    names = [name for name in named.names if any(map(str.isalnum, name))] or [question]
    for short, full in WORDS.table("ask.shorthands").items():
        if (spelled := re.sub(short, full, names[0], flags=re.IGNORECASE)) != names[0]:
            symbols.append(spelled)
    opening = " ".join(text.split()[:2])
    heads = (names[0], _LINK.split(names[0])[0])
    types = (t for t, cue in _TYPES.items() if any(cue.search(f"{opening} {h}") for h in heads))
    kind = Type.QUANTITY if unit and is_unit(unit) else next(types, Type.TEXT)
    subject = named.subject or earlier
    at = " ".join(filter(None, (at, named.at, *asides)))
    field = Field(
        name=names[0],
        type=kind,
        aliases=(*names[1:], *symbols),
        unit=unit if kind is Type.QUANTITY else None,
        # The subject may head a column.
        at=f"{at} {subject}".strip() if at else None,
    )
    return Query(field, question, subject, is_field=named.is_field or kind is not Type.TEXT)


def with_subject(query: Query, subject: str, name: str | None = None) -> Query:
    """Ask the query of one product. With a `name`, the question had both in one phrase."""
    field = query.field
    changes: dict[str, object] = {
        "at": f"{field.at} {subject}" if field.at else None,
        "name": name or field.name,
    }
    asked = query.asked
    if name is None:
        template: str = next(WORDS.entries("ask.of_subject"))
        asked = template.format(question=query.question.rstrip("?"), subject=subject)
    else:
        changes["aliases"] = (field.name, *field.aliases)
    return replace(query, field=field.model_copy(update=changes), asked=asked, subject=subject)


def property_in(word: str) -> str | None:
    """Return the field that a verb or an adjective asks for, as "weigh" does for the mass."""
    names: dict[str, str] = WORDS.table("ask.properties")
    return next((name for cue, name in names.items() if re.fullmatch(cue, word, re.I)), None)


@dataclass(frozen=True, slots=True)
class _Named:
    names: list[str]
    subject: str
    at: str = ""
    is_field: bool = False


def _cut_asides(text: str) -> tuple[str, list[str], list[str]]:
    """One word in brackets is a symbol of the field. More words, or a limit, pick its figure."""
    asides = BRACKETED.findall(text)
    symbols = [aside for aside in asides if " " not in aside and not which_in(aside)]
    return BRACKETED.sub("", text), symbols, [aside for aside in asides if aside not in symbols]


def _named(text: str) -> _Named | None:
    if by_property := _by_property(text):
        return by_property
    if plain := _PLAIN.fullmatch(text):
        return _in_phrase(plain[1])
    if payment := _payment(text):
        return payment
    if done := _DONE.fullmatch(text):
        clause = _PARTICIPLE.sub("", done[3])
        subject, at = _around_verb(clause) if done[2] else (clause, "")
        return _Named([done[1]], subject, at, is_field=True)
    if kind := _KIND.fullmatch(text):
        return _Named([_DETERMINER.sub("", kind[1].strip())], kind[2], is_field=True)
    first, _, rest = text.partition(" ")
    if _SENTENCE_OPENING.match(text) or first.lower() in languages()[0].imperatives:
        return None
    # A question may be a bare phrase, if it names whose value it wants.
    is_phrase = codes_in(text) or _OWNER.fullmatch(text) or any(w.istitle() for w in rest.split())
    return _in_phrase(text) if is_phrase else None


def _payment(text: str) -> _Named | None:
    for verb, participle in WORDS.table("ask.payments").items():
        opening, link = WORDS.pattern("ask.asks_payment"), WORDS.pattern("ask.before_purpose")
        if found := re.fullmatch(rf"(?i){opening} (.+) (?:{verb}) {link} (.+)", text):
            return _Named([f"{found[2]} {participle}".strip()], found[1], is_field=True)
    return None


def _around_verb(clause: str) -> tuple[str, str]:
    """Find the subject and condition in "the Alder draw at full load" or "we ship acetone in"."""
    first, *rest = re.split(rf"(?={_LINK.pattern})", f"{clause} ", maxsplit=1)
    words, tail = first.split(), "".join(rest).strip()
    tail = tail if " " in tail else ""
    if words and WORDS.regex("ask.pronoun").fullmatch(words[0]):
        words = words[2:]
    elif words[1:] and words[-1].isalpha() and words[-1].islower():
        words.pop()
    is_thing = _THING.match(tail.partition(" ")[2]) or _INSIDE_NAME.match(f" {tail}")
    return (" ".join([*words, tail]), "") if is_thing else (" ".join(words), tail)


def _by_property(text: str) -> _Named | None:
    for shape in _PROPERTY_SHAPES:
        found = shape.fullmatch(text)
        if found and (name := property_in(found["cue"])):
            return _Named([name], found["subject"], is_field=True)
    return None


def _in_phrase(phrase: str) -> _Named:
    """Read a phrase such as "the cost of revenue of Acme" or "the Alder's flow at full speed"."""
    owner = ""
    if (owned := _OWNER.fullmatch(phrase)) and not _LINK.search(owned[1]):
        owner, phrase = owned[1], owned[2]
    phrase = _DETERMINER.sub("", phrase)
    links = list(_LINK.finditer(phrase))
    of_things = [link for link in links if _THING.match(phrase, link.end())]
    links = [link for link in links if link in of_things or not _WEAK_LINK.fullmatch(link[0])]
    if not (owner or of_things):
        first, _, rest = phrase.partition(" ")
        if rest and _is_one_part(first) and not links:
            return _Named([rest, phrase], first, is_field=True)
        # The last phrase is then the likeliest to name the owner.
        of_things = links[-1:]
    end = of_things[0].start() if of_things else len(phrase)
    cuts = [
        link.start() for link in links if link.start() >= end or not _INSIDE_NAME.fullmatch(link[0])
    ]
    names = [phrase[:cut] for cut in (*cuts, len(phrase))]
    subject = f"{owner} {phrase[end:].strip()}".strip()
    return _Named(names, subject, phrase[len(names[0]) : end].strip(), is_field=True)
