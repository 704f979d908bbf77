"""Read a question that sorts, filters or counts one field over several documents."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from factmine_extract.query.asked import Query
from factmine_extract.query.from_question import property_in, query_of
from factmine_extract.query.question_conditions import GAP, as_printed, cut_conditions, cut_front
from factmine_extract.text.bounds import find_bound
from factmine_extract.text.comparing import Comparator
from factmine_extract.text.languages import WORDS, languages
from factmine_extract.text.quantities import find_values
from factmine_extract.text.units import CURRENCY
from factmine_extract.text.value import Value
from factmine_extract.values.field import Type
from factmine_ingest.document import Span


class Aim(Enum):
    LIST = auto()
    COUNT = auto()
    WHETHER = auto()
    EXTREME = auto()


@dataclass(frozen=True, slots=True)
class Limit:
    relation: Comparator
    value: float
    unit: str | None


@dataclass(frozen=True, slots=True)
class FieldSurvey:
    question: str
    query: Query
    """What is asked of each document."""
    aim: Aim
    limits: tuple[Limit, ...] = ()
    wording: str | None = None
    """What a field of text must hold."""
    rival: str | None = None
    """The product whose value is the limit."""
    is_upward: bool = False
    """It asks for the highest, or for more than the rival has."""
    places: range = range(1)
    """The places in the ranking that are asked for."""
    is_negated: bool = False
    subjects: tuple[str, ...] = ()
    """The products that it names. With none, it is about every document."""
    qualifier: str = ""
    """What a document must say in order to count, as in "which Schottky diode"."""
    is_understood: bool = True
    """False if it has a second test that could not be read, which must not be passed over."""
    filters: tuple["FieldSurvey", ...] = ()
    """Tests of other fields, which a row must pass as well."""

    @property
    def compares(self) -> bool:
        """Whether it sets things against each other, so that none can be judged by itself."""
        return self.aim is Aim.EXTREME or self.rival is not None


def _words(key: str) -> str:
    return WORDS.pattern(f"ask.{key}")


def _regex(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_OPENINGS = {
    Aim.COUNT: _regex(rf"{_words('counting_things')} "),
    Aim.LIST: _regex(rf"{_words('choosing')}(?:[’']s)? "),
    Aim.WHETHER: _regex(rf"(?:{_words('copula')}|{_words('auxiliary')}) "),
}
_SCOPE_OPENING = _regex(rf"^{_words('scope_opening')} ")
_SCOPE = _regex(rf"(?:[,:]| [-–—]) (.+ {_words('either')} .+)$|,? ({_words('trailing_scope')})$")
_JOINING = _regex(rf",? {_words('joining')} |, ")
_COMPARATIVE = _regex(rf"\b(?:({_words('more')})|{_words('less')})\b")
_SUPERLATIVE = _regex(rf"\b(?:({_words('most')})|{_words('least')})\b")
_THAN = _regex(rf" {_words('than')} (?:{_words('before_rival')} )?")
_HAVING = _regex(rf"(?:^| ){_words('having')}(?: |$)")
_BETWEEN_TESTS = _regex(rf"(?:{_JOINING.pattern})(?:{_words('having')} )?| {_words('having')} ")
_HAS: str = next(WORDS.entries("ask.has"))
_COPULA = _regex(rf"^{_words('copula')}\b ?")
_ARTICLE = _regex(rf"^{_words('article')}\b ?| {_words('article')}$")
_AFTER_MATTER = _regex(rf"(?:(?:^| ){_words('after_matter')})+$")
_QUOTED = re.compile(r" [\"“‘'](.+)[\"”’']$| ([A-Z][A-Za-z]+)$")
_OWNED = re.compile(rf"{WORDS.pattern('fields.owner_ending')}(?: .*)?$")
_RELATIONS: dict[Comparator, str] = {"≤": "at_most", "≥": "at_least", "<": "below", ">": "above"}


def survey_of(question: str) -> FieldSurvey | None:
    single = _of_one_field(question, question)
    if single is None or single.is_understood:
        return single
    return _of_several_fields(question) or single


def _of_several_fields(question: str) -> FieldSurvey | None:
    """Read "have A below 5 and B above 6", or "with A below 5 has the highest B"."""
    verbs = list(_HAVING.finditer(question))
    if not verbs or WORDS.phrases("ask.either").search(question):
        return None
    holder, tests = question[: verbs[0].start()], [question[verbs[0].end() :]]
    while cut := next(_cuts(holder, tests[-1]), None):
        tests[-1:] = cut
    *filters, last = (_of_one_field(question, f"{holder} {_HAS} {test}") for test in tests)
    kept = tuple(survey for survey in filters if survey and not survey.subjects)
    if not (kept and last and last.is_understood) or len(kept) < len(filters):
        return None
    names = {survey.query.field.name for survey in (*kept, last)}
    is_plain = (last.limits or last.aim is Aim.EXTREME) and len(names) > len(kept)
    return replace(last, filters=kept) if is_plain else None


def _cuts(holder: str, tests: str) -> Iterator[tuple[str, str]]:
    """Yield each way to cut the text into one whole test of a limit, and the rest."""
    for gap in _BETWEEN_TESTS.finditer(tests):
        first, rest = tests[: gap.start()], tests[gap.end() :]
        found = _of_one_field(first, f"{holder} {_HAS} {first}")
        if found and found.limits and found.is_understood and not re.match(r"[-+]?\d", rest):
            yield first, rest


def _of_one_field(question: str, asked: str) -> FieldSurvey | None:
    front, text = cut_front(as_printed(asked.rstrip("?")))
    if _SCOPE_OPENING.match(front):
        return _SurveyReader(question, front).read(text)
    return _SurveyReader(question, "").read(f"{text} {front}")


class _SurveyReader:
    def __init__(self, question: str, scope: str) -> None:
        self._question, self._scope = question, scope
        self._aim, self._at = Aim.LIST, ""

    def read(self, text: str) -> FieldSurvey | None:
        text = text.strip()
        if order := _regex(_words("sorting")).fullmatch(text):
            matter, self._at = cut_conditions(order[2])
            is_upward = WORDS.regex("ask.descending").fullmatch(order[3] or "") is not None
            return self._survey(order[1], matter, is_upward=is_upward)
        openings = ((aim, opening.match(text)) for aim, opening in _OPENINGS.items())
        opened = next(((aim, found.end()) for aim, found in openings if found), None)
        if opened is None:
            return None
        self._aim = opened[0]
        text, limits, cue = _cut_limits(text[opened[1] :])
        is_restricted = WORDS.phrases("ask.restriction").search(text) is not None
        text, self._at = cut_conditions(text)
        # "Which of A and B has ..." names its scope before the verb.
        verb = _HAVING.search(text)
        if scope := _SCOPE.search(text, verb.end() if verb else 0):
            self._scope, text = scope[1] or scope[2], text[: scope.start()]
        if limits:
            survey = self._limited(text, limits, cue)
        else:
            survey = (
                self._rivalled(text) or self._ranked(text) or self._equal(text) or self._all(text)
            )
        return replace(survey, is_understood=False) if survey and is_restricted else survey

    def _limited(self, text: str, limits: tuple[Limit, ...], cue: str) -> FieldSurvey | None:
        before, _, after = text.partition(GAP)
        negation = languages()[0].negations.search(before)
        before = languages()[0].negations.sub("", before)
        is_either = len(limits) > 1 and WORDS.phrases("ask.either").search(after)
        after = _JOINING.sub("", f" {after} ".replace(GAP, " ")).strip()
        if second := _SUPERLATIVE.search(text):
            survey = self._survey("", text[second.end() :].replace(GAP, ""))
            return replace(survey, is_understood=False) if survey else None
        survey = self._around(before, cue, _SCOPE_OPENING.sub("", after))
        if survey is None:
            return None
        unit = limits[0].unit
        if unit and not CURRENCY.fullmatch(unit):
            survey = replace(survey, query=survey.query.with_field(type=Type.QUANTITY, unit=unit))
        is_understood = survey.is_understood and not is_either
        return replace(
            survey, limits=limits, is_negated=bool(negation), is_understood=is_understood
        )

    def _rivalled(self, text: str) -> FieldSurvey | None:
        than = _THAN.search(text)
        cues = list(_COMPARATIVE.finditer(text, 0, than.start())) if than else []
        if not (than and cues):
            return None
        cue = cues[-1] if cues[-1].end() == than.start() else cues[0]
        survey = self._around(text[: cue.start()], cue[0], text[cue.end() : than.start()])
        if survey is None:
            return None
        rival = text[than.end() :]
        if survey.query.field.name.casefold() in rival.casefold():
            rival = query_of(_cell_question(rival)).subject
        rival = re.sub(rf" {_words('auxiliary')}$", "", _OWNED.sub("", rival))
        is_plain = survey.is_understood and not languages()[0].negations.search(text)
        return replace(survey, rival=rival, is_upward=bool(cue[1]), is_understood=is_plain)

    def _ranked(self, text: str) -> FieldSurvey | None:
        cue = _SUPERLATIVE.search(text) or _COMPARATIVE.search(text)
        if cue is None or self._aim is Aim.COUNT:
            return None
        is_question_of_choice = WORDS.phrases("ask.either").search(text[: cue.start()])
        if self._aim is Aim.WHETHER and not is_question_of_choice:
            return None
        self._aim = Aim.EXTREME
        before, places = _cut_places(text[: cue.start()])
        survey = self._around(before, cue[0], text[cue.end() :])
        # "The lower explosion limit" and "the lowest speed of the Alder" are names of fields.
        is_choice = _HAVING.search(before) is not None
        if survey is None or (survey.query.subject and not is_choice):
            return None
        if _OWNED.search(before.strip()) and text[cue.end() :].strip():
            return None
        if cue.re is _COMPARATIVE and not (
            survey.subjects or (is_choice and _ARTICLE.search(before.rstrip()))
        ):
            return None
        return replace(survey, is_upward=bool(cue[1]), places=places)

    def _equal(self, text: str) -> FieldSurvey | None:
        if self._aim is Aim.WHETHER or not _HAVING.search(text):
            return None
        for value in find_values(text, languages()[0])[-1:]:
            before = text[: value.span.start]
            if value.span.end == len(text) and (value.unit or _AFTER_MATTER.search(before.strip())):
                limit = Limit("=", float(value.value), value.unit)
                return self._limited(before + GAP, (limit,), "")
        quoted = _QUOTED.search(text)
        survey = self._around(text[: quoted.start()], "", "") if quoted else None
        if not (quoted and survey) or survey.query.subject:
            return None
        return replace(
            survey,
            query=survey.query.with_field(type=Type.TEXT),
            wording=quoted[1] or quoted[2],
            is_negated=languages()[0].negations.search(text) is not None,
        )

    def _all(self, text: str) -> FieldSurvey | None:
        whole = f"{text} {self._scope}"
        everything = WORDS.phrases("ask.everything").search(whole)
        if everything is None or self._aim is not Aim.LIST:
            return None
        return self._survey(whole[everything.end() :], _COPULA.sub("", whole[: everything.start()]))

    def _around(self, before: str, cue: str, after: str) -> FieldSurvey | None:
        """`cue` is the word that compares. The field's name stands on one side of it."""
        before = _AFTER_MATTER.sub("", _ARTICLE.sub("", " ".join(before.split())))
        before, after = _ARTICLE.sub("", before), after.strip()
        if having := _HAVING.search(before):
            named = _ARTICLE.sub("", before[having.end() :])
            survey = self._survey(before[: having.start()], named or after or property_in(cue))
            return replace(survey, is_understood=False) if survey and named and after else survey
        *holder, verb = before.split() or [""]
        if name := property_in(verb):
            return self._survey(" ".join(holder), name)
        if name := property_in(cue.partition(" ")[0]) or property_in(after):
            return self._survey(before, name)
        if after and not _COPULA.sub("", before):
            return self._survey("", after)
        return None if after else self._survey("", before)

    def _survey(
        self, holder: str, matter: str | None, *, is_upward: bool = False
    ) -> FieldSurvey | None:
        if not matter or not any(map(str.isalpha, matter)):
            return None
        query = query_of(_cell_question(f"{matter.strip()} {self._at}".strip()))
        if query.field.type is Type.DATE:
            return None
        query = query.with_field(type=Type.NUMBER)
        survey = FieldSurvey(self._question, query, self._aim, is_upward=is_upward)
        holder = _SCOPE_OPENING.sub("", holder.strip())
        if self._aim is Aim.WHETHER:
            if not WORDS.phrases("ask.anything").match(holder or matter):
                return replace(survey, subjects=(holder or query.subject,))
            survey = replace(survey, aim=Aim.LIST)
        for scope in (_SCOPE_OPENING.sub("", self._scope), holder):
            if len(named := _JOINING.split(scope)) > 1:
                return replace(survey, subjects=tuple(named))
        return replace(survey, qualifier=_qualifier(holder) or _qualifier(self._scope))


def _cell_question(matter: str) -> str:
    template: str = next(WORDS.entries("ask.cell_question"))
    is_bare = not _ARTICLE.match(matter) and not _OWNED.search(matter)
    article: str = next(WORDS.entries("fields.article"))
    return template.format(matter=f"{article} {matter}" if is_bare else matter)


def _qualifier(kind: str) -> str:
    """Return the words before the noun, but not the noun: not every transistor's sheet has it."""
    idle = languages()[0].stop_words | WORDS.words("ask.no_qualifier")
    verbs = _regex(rf"{_words('auxiliary')}|{_words('copula')}|{_words('scope_opening')}")
    words = [
        word
        for word in kind.split()
        if (word.lower() not in idle or word == word.upper()) and not verbs.fullmatch(word)
    ]
    return " ".join(words[:-1])


def _cut_places(before: str) -> tuple[str, range]:
    """Cut the places in a ranking from words such as "the second highest" or "the three lowest"."""
    last = (before.replace("-", " ").split() or [""])[-1]
    ordinals = next(WORDS.entries("ask.ordinals")).split()
    rest = before[: before.rfind(last)]
    if last.lower() in ordinals:
        place = ordinals.index(last.lower())
        return rest, range(place, place + 1)
    numbers = {word: n for n, word in enumerate(languages()[0].number_words) if n}
    numbers |= {str(n): n for n in numbers.values()}
    if last.lower() in numbers:
        return rest, range(numbers[last.lower()])
    first = before.partition(" ")[0].lower()
    return before, range(numbers.get(first, 1) if not first.isdigit() else 1)


def _cut_limits(text: str) -> tuple[str, tuple[Limit, ...], str]:
    """Return the text with a gap for each limit, the limits, and the words of the first."""
    limits: list[Limit] = []
    cue = ""
    for value in reversed(find_values(text, languages()[0])):
        if found := _limits_of(text, value):
            of_value, span = found
            limits[:0], cue = of_value, text[span.start : span.end]
            text = f"{text[: span.start]}{GAP}{text[span.end :]}"
    return text, tuple(limits), cue


def _limits_of(text: str, value: Value) -> tuple[list[Limit], Span] | None:
    figure, (start, end) = float(value.value), (value.span.start, value.span.end)
    if value.upper is not None:
        opening = _regex(rf"\b{_words('range_opening')} ").search(text, max(start - 9, 0), end)
        ends = [Limit("≥", figure, value.unit), Limit("≤", value.upper, value.unit)]
        return (ends, Span(opening.start(), end)) if opening else None
    known = find_bound(text, value.span, Span(0, len(text)))
    spans: dict[Comparator, Span] = {r: known[1] for r in _RELATIONS if known and known[0] == r}
    for relation, key in _RELATIONS.items():
        found = _regex(rf"\b{_words(key)} $").search(text, 0, start)
        if found and not any(span.start <= found.start() for span in spans.values()):
            spans = {relation: Span(*found.span())}
    for relation, span in spans.items():
        return [Limit(relation, figure, value.unit)], Span(
            min(span.start, start), max(span.end, end)
        )
    return None
