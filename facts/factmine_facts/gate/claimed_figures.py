"""Each figure of a claim must be the passage's: in size, unit and bound, and of the same thing."""

from collections.abc import Iterator
from dataclasses import replace

from factmine_extract.text.bounds import has_loose_bound
from factmine_extract.text.terms import Term, are_rivals
from factmine_extract.text.tokens import words
from factmine_extract.text.value import Value
from factmine_facts.gate.departures import Departure, Objection
from factmine_facts.gate.overlap import Clause, Overlap
from factmine_ingest.characters import SHOWN_AS

_OPPOSITES = [{low, high} for low in "<≤" for high in ">≥"]


def figure_objections(overlap: Overlap) -> Iterator[Objection]:
    stated = [term for term in overlap.passage if term.value]
    figures = [(c, term) for c in overlap.claim_clauses for term in c.terms if term.value]
    for clause, figure in figures:
        if equal := _equal_figures(overlap, figure, stated):
            said = clause.content if len(figures) > 1 else overlap.claim
            yield from _against_equal(overlap, figure, equal, {term.key for term in said})
        elif not overlap.among(figure, overlap.context):
            yield _unbacked(
                figure, [term for term in stated if not overlap.among(term, overlap.claim)]
            )


def _equal_figures(overlap: Overlap, figure: Term, stated: list[Term]) -> list[Term]:
    equal = [term for term in stated if figure.matches(term, overlap.passage_text)]
    return equal or [term for term in stated if _is_spelled_otherwise(overlap, figure, term)]


def _against_equal(
    overlap: Overlap, figure: Term, equal: list[Term], said: set[str]
) -> Iterator[Objection]:
    """Object if the passage gives the figure only to other things, or only with another bound."""
    if all(_is_of_another(overlap, said, term) for term in equal):
        yield Objection(Departure.NUMBER, figure.text, opposes=True)
    elif not any(_has_same_bound(overlap, figure, term) for term in equal):
        is_turned = any({_value(term).bound, _value(figure).bound} in _OPPOSITES for term in equal)
        yield Objection(Departure.BOUND, figure.text, opposes=is_turned)


def _value(term: Term) -> Value:
    assert term.value is not None
    return term.value


def _has_same_bound(overlap: Overlap, claimed: Term, stated: Term) -> bool:
    """Compare the bounds. A word such as "limit" may bound a figure from afar, or as a heading."""
    bound = _value(claimed).bound
    if bound is None or _value(stated).bound is not None:
        return bound == _value(stated).bound
    return bound in "≤≥" and has_loose_bound(
        f"{overlap.context_text} {overlap.passage_text}", bound
    )


def _is_spelled_otherwise(overlap: Overlap, claimed: Term, stated: Term) -> bool:
    """Return whether the number is the same, with its unit or its range's other end set apart."""
    first, second = _value(claimed), _value(stated)
    if first.upper is not None or second.upper is not None:
        # "From 4 to 2" tells of a change, whose ends either side may give one by one.
        span, ends = (
            (first, overlap.passage) if first.upper is not None else (second, overlap.claim)
        )
        wanted = [
            replace(stated, text="", value=replace(span, value=end, upper=None))
            for end in (span.value, span.upper or 0)
        ]
        is_end = any(end.matches(stated if span is first else claimed) for end in wanted)
        return is_end and all(overlap.among(end, ends) for end in wanted)
    if first.value != second.value or bool(first.unit) == bool(second.unit):
        return False
    if second.unit:
        return set(words(second.unit)) <= set(words(overlap.claim_text)) and second.unit.isalpha()
    earlier = [t.value.unit for t in overlap.passage if t.value and t.start < stated.start]
    # As in "A yields 7 tonnes and B yields 6", and "three consecutive months".
    following = words(overlap.passage_text[stated.end :])[:2]
    is_count = overlap.says(first.unit or "", "occasions")
    return is_count or earlier[-1:] == [first.unit] or first.unit in following


def _unbacked(figure: Term, others: list[Term]) -> Objection:
    claimed = _value(figure)
    rivals = [_value(term) for term in others if are_rivals(figure, term)]
    is_unit = any(_value(term).value == claimed.value for term in others)
    # A figure within a range or a bound may well be so.
    is_like = any(
        r.bound == claimed.bound and (r.upper is None) == (claimed.upper is None) for r in rivals
    )
    opposes = is_like and claimed.bound != "≈" and not claimed.doubt
    stated = " and ".join(dict.fromkeys(term.text for term in others if are_rivals(figure, term)))
    return Objection(Departure.UNIT if is_unit else Departure.NUMBER, figure.text, opposes, stated)


def _is_of_another(overlap: Overlap, said: set[str], figure: Term) -> bool:
    """Return whether the claim gives the figure to the words beside a rival figure.

    An example is the claim "A is 6" of the passage "A is 5, B is 6".
    """
    if overlap.passage_text.endswith(SHOWN_AS, 0, figure.start):  # It goes with the stored value.
        figure = next(
            (t for t in reversed(overlap.passage) if t.value and t.start < figure.start), figure
        )
    home = next(clause for clause in overlap.clauses if figure in clause.terms)
    named = _named(home, [figure])
    for clause in overlap.clauses:
        rivals = [
            t for t in clause.terms if are_rivals(figure, t) or (t.value and not t.value.unit)
        ]
        if clause is not home and rivals:
            rival = _named(clause, rivals)
            if said & (rival - named) and named - rival and not said & (named - rival):
                return True
    return False


def _named(clause: Clause, figures: list[Term]) -> set[str]:
    return {term.key for term in clause.content if term not in figures}
