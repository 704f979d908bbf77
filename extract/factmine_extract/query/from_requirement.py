"""Take a requirement apart into its demands: limits that code can decide, and prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

from factmine_extract.query.asked import Query
from factmine_extract.text.bounds import find_bound, reversed_bound
from factmine_extract.text.dates import Dates
from factmine_extract.text.grades import Grade, grades_in
from factmine_extract.text.languages import WORDS, Language, language_of
from factmine_extract.text.negation import is_negated
from factmine_extract.text.quantities import QuantityReader
from factmine_extract.text.sentences import split_sentences
from factmine_extract.text.unit_conversion import implied_nouns, is_comparable, is_unit
from factmine_extract.text.units import CURRENCY
from factmine_extract.text.value import Bound, Value
from factmine_extract.values.field import Field, Type
from factmine_extract.values.typed_reading import PLUS_MINUS, STANDARD
from factmine_ingest.document import Span

_MODAL = re.compile(rf"\b{WORDS.pattern('assessing.modal')}\b|:(?= )", re.IGNORECASE)
_JOINER = re.compile(rf",? \b{WORDS.pattern('assessing.joiners')}\b |[,;] ", re.IGNORECASE)
_OPENER = re.compile(rf"@|\(|\b{WORDS.pattern('assessing.before_condition')}\b", re.IGNORECASE)
_PREPOSITION = re.compile(
    rf"(?<![\w-]){WORDS.pattern('assessing.after_subject')}(?![\w-])|[,;()]", re.IGNORECASE
)
_BETTER = re.compile(rf" {WORDS.pattern('assessing.better')}\b", re.IGNORECASE)
_PARTITIVE = WORDS.regex("assessing.partitive")
_CODE = re.compile(r"\b[A-Z]\w*[A-Z\d]")
_IDLE = WORDS.words("assessing.idle_verbs") | WORDS.words("claims.articles")
_ANYONE = WORDS.words("assessing.anyone")


class Fit(Enum):
    """How the offered value must stand to the limit."""

    INSIDE = auto()
    COVERING = auto()
    EQUAL = auto()
    """No direction is given, so another figure is for a person to judge."""


@dataclass(frozen=True, slots=True)
class RequiredLimit:
    values: tuple[Value, ...]
    """The limit is met if any of these is."""
    fit: Fit
    query: Query
    is_either_way: bool = False
    """It follows ±, so only its size counts."""
    is_rating: bool = False
    """The offer must stand that much, so the far end of its range counts."""


@dataclass(frozen=True, slots=True)
class Demand:
    text: str
    """Its words, with the subject of its sentence."""
    matter: str
    """What it is about: its words without its figures, and without a subject that says nothing."""
    limit: RequiredLimit | None = None
    grade: Grade | None = None
    is_least_grade: bool = False
    choice: Query | None = None


@dataclass(frozen=True, slots=True)
class _Figure:
    value: Value
    span: Span
    """Its span, with the words of its bound."""
    others: tuple[Value, ...] = ()


@lru_cache(maxsize=8192)
def demands_of(requirement: str) -> tuple[Demand, ...]:
    text, language = " ".join(requirement.split()), language_of(requirement)
    for wording, plainer in WORDS.table("assessing.rewordings").items():
        text = re.sub(rf"(?i)\b(?:{wording})\b", plainer, text)
    sentences = (text[s.start : s.end] for s in split_sentences(text, Span(0, len(text))))
    clauses = (clause for sentence in sentences for clause in _clauses(sentence.rstrip(".")))
    return tuple(demand for clause in clauses for demand in _demands(clause, language))


def _clauses(sentence: str) -> Iterator[str]:
    """Yield a clause for each modal. One that opens with its modal gets the subject before it."""
    modals = [modal for modal in _MODAL.finditer(sentence) if modal[0] != ":"]
    start, subject = 0, ""
    for before, modal in pairwise(modals):
        if joiners := list(_JOINER.finditer(sentence, before.end(), modal.start())):
            yield subject + sentence[start : joiners[-1].start()]
            is_shared = joiners[-1].end() == modal.start()
            subject = (subject or sentence[start : before.start()]) if is_shared else ""
            start = joiners[-1].end()
    yield subject + sentence[start:]


def _demands(clause: str, language: Language) -> Iterator[Demand]:
    figures, conditions = _figures(clause, language)
    modal = _MODAL.search(clause, 0, figures[0].span.start if figures else len(clause))
    subject = clause[: modal.start()] if modal else ""
    if not figures:
        yield from _of_prose(clause, subject)
        return
    start, earlier = modal.end() if modal else 0, None
    subject = _without(clause, Span(0, len(subject)), conditions)
    for figure, following in zip(figures, [*figures[1:], None], strict=True):
        end, next_start = _demand_end(clause, figure, following)
        before = _without(clause, Span(start, max(start, figure.span.start)), conditions)
        after = _without(clause, Span(figure.span.end, end), conditions)
        *leading, before = _JOINER.split(before)
        after, *trailing = _JOINER.split(after)
        if earlier and not figure.value.bound and not _name(before):
            figure = replace(figure, value=replace(figure.value, bound=earlier.value.bound))
        if earlier and _PARTITIVE.match(after):
            subject = ""
        if not modal and earlier is None:
            subject, before = before, ""
        at = " ".join(clause[condition.start : condition.end] for condition in conditions)
        names, measure = _names_and_measure(subject, before, after, figure.value)
        limit = _limit(clause, figure, names, at, language)
        matter = " ".join((_telling(subject), _name(before), measure, after.strip(), at))
        text = f"{subject} {clause[start:end].strip()}" if earlier else clause[:end]
        yield Demand(" ".join(text.split()), " ".join(matter.split()), limit)
        for words in filter(_name, (*leading, *trailing)):
            yield Demand(f"{subject} {words}".strip(), f"{_telling(subject)} {words}".strip())
        start, earlier = next_start, figure


def _demand_end(clause: str, figure: _Figure, following: _Figure | None) -> tuple[int, int]:
    """Return where a figure's demand ends, and where the next starts, after any joining word."""
    if following is None:
        return len(clause), len(clause)
    joiner = _JOINER.search(clause, figure.span.end, following.span.start)
    return joiner.span() if joiner else (following.span.start, following.span.start)


def _names_and_measure(
    subject: str, before: str, after: str, value: Value
) -> tuple[list[str], str]:
    """Return what a figure may be called, and the noun that its unit adds if no word names it."""
    names = [*_as_duration(before, value), *_names(subject, before, after)]
    # "Shall deliver 45 L/s" leaves it to the unit to say that a flow is meant.
    is_unnamed = not _name(before) and not after.strip() and _is_capable(before)
    measure = implied_nouns(value.unit).partition(" ")[0] if is_unnamed else ""
    return [f"{name} {measure}".strip() for name in names] or [*filter(None, [measure])], measure


def _of_prose(clause: str, subject: str) -> Iterator[Demand]:
    predicate = _MODAL.sub("", clause[len(subject) :], count=1).strip()
    matter = f"{_telling(subject)} {predicate}".strip()
    grades, pieces = grades_in(clause), _JOINER.split(predicate)
    choice = WORDS.regex("assessing.choice").search(clause)
    if pieces[1:] and (grades or all(map(_CODE.search, pieces))):
        opening = clause.removesuffix(predicate).strip()
        for piece in pieces:
            yield from _of_prose(f"{opening} {piece}", subject)
    elif len(grades) == 1:
        grade, span = grades[0]
        bound = find_bound(clause, span, Span(0, len(clause)))
        is_least = bool(_BETTER.match(clause, span.end) or (bound and bound[0] == "≥"))
        yield Demand(clause, matter, grade=grade, is_least_grade=is_least)
    elif choice and (name := _name(subject)):
        choices = tuple(WORDS.regex("assessing.choice_separator").split(choice[1]))
        field = Field(name=name, type=Type.CHOICE, choices=choices)
        yield Demand(clause, matter, choice=Query(field))
    else:
        yield Demand(clause, matter)


def _figures(clause: str, language: Language) -> tuple[list[_Figure], list[Span]]:
    """Return the figures that are demanded, and the conditions under which they are to hold."""
    candidates = _bounded_values(clause, language)
    figures: list[_Figure] = []
    conditions, since = [], 0
    for position, figure in enumerate(candidates):
        lead = clause[since : figure.span.start]
        openers = list(_OPENER.finditer(clause, since, figure.span.start))
        is_set = lead.rstrip().endswith("=")
        following = candidates[position + 1 :]
        is_subject = bool(
            following and _MODAL.search(clause, figure.span.end, following[0].span.start)
        )
        has_other = bool(figures) or is_subject or any(other.value.bound for other in following)
        is_open = (
            not figure.value.bound
            and not _JOINER.search(clause, openers[-1].end(), figure.span.start)
            if openers
            else False
        )
        if (is_set and candidates[1:]) or (is_open and has_other and not _is_capable(lead)):
            start = openers[-1].start() if openers else since
            conditions.append(
                Span(start, figure.span.end + clause.startswith(")", figure.span.end))
            )
        elif figures and lead.strip(" ,") in ("", next(WORDS.entries("assessing.alternative"))):
            figures[-1] = replace(
                figures[-1],
                span=Span(figures[-1].span.start, figure.span.end),
                others=(*figures[-1].others, figure.value),
            )
        else:
            figures.append(figure)
        since = figure.span.end
    return figures, conditions


def _bounded_values(clause: str, language: Language) -> list[_Figure]:
    """A number with no unit or bound is a name, unless it is a range or follows a colon."""
    whole = Span(0, len(clause))
    dates = list(Dates(clause, language).find(whole))
    named = [*(d.span for d in dates), *(span for _, span in grades_in(clause))]
    named += (Span(*standard.span()) for standard in STANDARD.finditer(clause))
    numbers = QuantityReader(clause, language).find(whole, counts=True)
    figures = []
    for value in (
        *dates,
        *(number for number in numbers if not any(map(number.span.overlaps, named))),
    ):
        start, end = value.span.start, value.span.end
        if sign := PLUS_MINUS.search(clause, 0, start):
            start = sign.start()
        if not value.unit and value not in dates:
            value = _with_rare_unit(clause, value, language)
            end = value.span.end
        if bound := find_bound(clause, Span(start, end), whole):
            start, end = min(start, bound[1].start), max(end, bound[1].end)
        if better := _BETTER.match(clause, end):
            end = better.end()
        is_listed = end == len(clause) and clause[:start].rstrip().endswith(":")
        if value.unit or bound or better or is_listed or value.upper is not None:
            figures.append(_Figure(replace(value, bound=bound and bound[0]), Span(start, end)))
    return sorted(figures, key=lambda figure: figure.span)


def _with_rare_unit(clause: str, value: Value, language: Language) -> Value:
    """Add any unit that Pint knows after the value, unless that is also a word."""
    end = re.compile(r" ?\S*").match(clause, value.span.end)
    span = Span(value.span.start, end.end() if end else value.span.end)
    read = QuantityReader(clause, language).find(span, any_unit=True)[:1]
    is_word = not read or (read[0].unit or "") in language.stop_words | _IDLE
    return value if is_word or not read[0].unit or "." in read[0].unit else read[0]


def _limit(
    clause: str, figure: _Figure, names: list[str], at: str, language: Language
) -> RequiredLimit:
    value, words = figure.value, clause[figure.span.start : figure.span.end]
    is_capable = _is_capable(clause[: figure.span.start])
    bound: Bound | None = value.bound
    if _BETTER.search(words):
        bound = "≤" if "±" in words else _better_way(" ".join(names))
    elif bound and is_negated(clause, figure.span.start, language):
        bound = reversed_bound(bound)
    elif is_capable and (not bound or WORDS.phrases("assessing.up_to").match(words)):
        bound = "≥" if float(value.value) >= 0 else "≤"
    is_either_way = PLUS_MINUS.search(clause, 0, value.span.start) is not None
    if value.upper is not None:
        is_inside = WORDS.phrases("assessing.inside").search(clause, 0, figure.span.end)
        is_outside = is_capable or WORDS.phrases("assessing.outside").search(clause)
        bound, fit = (
            None,
            Fit.COVERING if is_capable or (is_outside and not is_inside) else Fit.INSIDE,
        )
    else:
        bound = bound or ("≤" if is_either_way else None)
        fit = Fit.INSIDE if (bound and bound != "≈") or value.tolerance else Fit.EQUAL
    values = tuple(replace(option, bound=bound) for option in (value, *figure.others))
    return RequiredLimit(values, fit, Query(_field(value, names, at)), is_either_way, is_capable)


def _field(value: Value, names: list[str], at: str) -> Field:
    unit = None
    if isinstance(value.value, str):
        either = f" {next(WORDS.entries('assessing.alternative'))} "
        date = next(WORDS.entries("assessing.date"))
        kind, names = Type.DATE, [f"{part} {date}" for name in names for part in name.split(either)]
    elif not value.unit:
        count = next(WORDS.entries("assessing.count_of"))
        kind, names = Type.NUMBER, [*names, *(f"{count} {name}" for name in names)]
    elif value.unit == "%":
        kind = Type.PERCENT
    elif CURRENCY.fullmatch(value.unit):
        kind = Type.MONEY
    else:
        kind, unit = Type.QUANTITY, value.unit if is_unit(value.unit) else None
    name, *aliases = names or [str(kind)]
    return Field(name=name, type=kind, aliases=tuple(aliases), unit=unit, at=at or None)


def _names(subject: str, before: str, after: str) -> list[str]:
    """Name the figure by the words after it, by the object, or by the subject."""
    subject = _name(subject)
    following = _name(_PREPOSITION.split(_MODAL.sub(",", _PARTITIVE.sub("", after)))[0])
    has_object = not WORDS.words("claims.articles").isdisjoint(before.lower().split())
    phrases = [phrase for phrase in map(_name, _PREPOSITION.split(before)) if phrase]
    if following:
        names = [following, f"{_telling(subject)} {following}"]
        names = names[::-1] if " " in subject else names[:1]
    elif phrases and (has_object or not _telling(subject)):
        names = phrases[:1]
    else:
        names = [*(f"{subject} {phrase}" for phrase in phrases[:1]), subject]
    return [name.strip() for name in names if any(map(str.isalpha, name))]


def _as_duration(before: str, value: Value) -> list[str]:
    """What must "respond within 5 s" has a response time."""
    is_verb = len(before.split()) == 1 and before.strip().lower() not in _IDLE
    is_time = value.bound == "≤" and is_comparable(value.unit or "", "s")
    return (
        [f"{before.strip()} {next(WORDS.entries('assessing.time'))}"] if is_verb and is_time else []
    )


def _name(words: str) -> str:
    plain = WORDS.phrases("assessing.capable").sub(" ", words)
    plain = WORDS.phrases("assessing.inside").sub(" ", plain)
    kept = [word for word in plain.strip(" :,.").split() if word.lower() not in _IDLE]
    while kept and _PREPOSITION.fullmatch(kept[-1]):
        kept.pop()
    return " ".join(kept)


def _telling(subject: str) -> str:
    words = _name(subject).split()
    is_anyone = all({word.lower(), word.lower()[:-1]} & _ANYONE for word in words)
    return "" if is_anyone else " ".join(words)


def _without(clause: str, span: Span, conditions: list[Span]) -> str:
    kept = (
        n for n in range(span.start, span.end) if not any(c.start <= n < c.end for c in conditions)
    )
    return "".join(clause[n] for n in kept)


def _is_capable(words: str) -> bool:
    return WORDS.phrases("assessing.capable").search(words) is not None


def _better_way(name: str) -> Bound | None:
    if WORDS.phrases("assessing.more_is_better").search(name):
        return "≥"
    return "≤" if WORDS.phrases("assessing.less_is_better").search(name) else None
