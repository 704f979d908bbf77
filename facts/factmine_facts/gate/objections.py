"""What keeps a passage from backing a claim, whatever a model makes of the two."""

from collections.abc import Callable, Iterator

from factmine_extract.text.languages import Modality
from factmine_extract.text.modality import find_modals, strongest
from factmine_extract.text.terms import TermKind
from factmine_facts.gate.claimed_figures import figure_objections
from factmine_facts.gate.departures import Departure, Objection
from factmine_facts.gate.overlap import Clause, Overlap


def objections(overlap: Overlap) -> list[Objection]:
    rules: tuple[Callable[[Overlap], Iterator[Objection]], ...] = (
        figure_objections,
        _names,
        _negations,
        _modality,
        _reach,
        _roles,
    )
    return [objection for rule in rules for objection in rule(overlap)]


def _names(overlap: Overlap) -> Iterator[Objection]:
    for term in overlap.added:
        is_part_of_date = any(
            term.key in other.key for other in overlap.passage if other.key[:4].isdigit()
        )
        if term.kind is TermKind.NAME and not is_part_of_date:
            yield Objection(Departure.NAME, term.text)
    for term in overlap.passage:
        is_sign = (
            term.kind is TermKind.NAME and not any(map(str.isalnum, term.text)) and term.text != "="
        )
        if (
            is_sign
            and term not in overlap.kept
            and any(term in clause.terms for clause in overlap.used)
        ):
            yield Objection(Departure.NAME, term.text)


def _negations(overlap: Overlap) -> Iterator[Objection]:
    """A paraphrase may put "secret" for "not disclosed", so only a claim in like words counts."""
    used = overlap.used
    if not used:
        return
    # The first clause holds the verb that the items of a list share.
    shared = [overlap.clauses[0]] if all(map(overlap.is_fragment, used)) else []
    stated = sum(clause.negations for clause in {*used, *shared})
    claimed = sum(clause.negations for clause in overlap.claim_clauses)
    # A clause may be kept whole though its words stand in another too.
    whole = [c for c in overlap.clauses if c.content and overlap.kept.issuperset(c.content)]
    widest = sum(clause.negations for clause in {*used, *shared, *whole})
    if claimed % 2 not in (stated % 2, widest % 2) and not _may_stand_for_negation(overlap):
        yield Objection(Departure.NEGATION, opposes=True)
    elif claimed == stated and not overlap.added and len(overlap.claim_clauses) == len(used) > 1:
        for clause in overlap.claim_clauses:
            keys = {term.key for term in clause.content}
            best = max(
                used, key=lambda candidate: sum(term.key in keys for term in candidate.content)
            )
            if best.negations != clause.negations and keys == {term.key for term in best.content}:
                yield Objection(Departure.NEGATION, opposes=True)


def _may_stand_for_negation(overlap: Overlap) -> bool:
    """Return whether another word may be the opposite of a negated one, or reverse a condition."""
    texts = overlap.claim_text, overlap.passage_text
    for key in ("restrictors", "reversed_conditions"):
        if overlap.says(texts[0], key) != overlap.says(texts[1], key):
            return True
    for terms, others in ((overlap.claim, overlap.passage), (overlap.passage, overlap.claim)):
        for index, term in enumerate(terms):
            governed = next((t for t in terms[index:] if t.is_content), None)
            if term.kind is TermKind.NEGATION and governed and overlap.among(governed, others):
                return False
    return bool(overlap.added_words)


def _force(overlap: Overlap, text: str) -> Modality | None:
    if modal := strongest(find_modals(text, overlap.language)):
        return Modality.MANDATORY if modal.modality is Modality.PROHIBITED else modal.modality
    kinds = {"duties": Modality.MANDATORY, "advice": Modality.RECOMMENDED}
    kinds["permissions"] = Modality.OPTIONAL
    return next((force for key, force in kinds.items() if overlap.says(text, key)), None)


def _modality(overlap: Overlap) -> Iterator[Objection]:
    """A claim may say that a duty is done, but not that what may be done is, or must be."""
    if not overlap.used:
        return
    last = overlap.used[-1].terms[-1]
    first = overlap.used[0].terms[0].start
    reached = overlap.passage_text[: last.start + len(last.text)]
    claimed = _force(overlap, overlap.claim_text)
    stated = _force(overlap, reached[first:]) or _force(overlap, reached)
    is_denied = any(clause.negations for clause in overlap.claim_clauses)
    if stated is None or claimed == stated or (stated is Modality.MANDATORY and claimed is None):
        return
    if is_denied and claimed is not Modality.RECOMMENDED is not stated:
        return  # "Cannot" and "is not allowed to" are both "must not".
    are_modals = all(
        any(t.kind is TermKind.MODAL for t in side) for side in (overlap.claim, overlap.passage)
    )
    yield Objection(Departure.MODALITY, opposes=are_modals and claimed is Modality.MANDATORY)


def _reach(overlap: Overlap) -> Iterator[Objection]:
    """Object if the claim holds more widely than the passage, or under another condition."""
    for departs in (_generalises, _reverses_condition, _swaps_joint):
        if departs(overlap):
            yield Objection(Departure.REACH)


def _generalises(overlap: Overlap) -> bool:
    """Return whether the claim says a word such as "always" where the passage does not."""
    return overlap.says(overlap.claim_text, "universals") and not overlap.says(
        f"{overlap.passage_text} {overlap.context_text}", "general"
    )


def _reverses_condition(overlap: Overlap) -> bool:
    """Return whether the claim puts "if" for "unless", with no negation to make up for it."""
    is_reversed = [
        any(
            t.kind is TermKind.CONDITION and overlap.says(t.text, "reversed_conditions")
            for t in terms
        )
        for terms in (overlap.claim, [p.opener for p in overlap.used if p.opener])
    ]
    has_plain_condition = any(clause.is_condition for clause in overlap.claim_clauses)
    parities = [
        sum(c.negations for c in side) % 2 for side in (overlap.claim_clauses, overlap.used)
    ]
    is_negated_alike = parities[0] == parities[1]
    return is_reversed[1] and not is_reversed[0] and has_plain_condition and is_negated_alike


def _swaps_joint(overlap: Overlap) -> bool:
    """Return whether the claim puts "and" for "or", or the reverse."""
    claimed, stated = (_joints(overlap, side) for side in (overlap.claim_clauses, overlap.clauses))
    # Under a negation or after "between", "and" and "or" may mean the same.
    if any(c.negations for c in overlap.used) or overlap.says(overlap.claim_text, "choices"):
        return False
    return any(stated.get(key, joint) != joint for key, joint in claimed.items())


def _joints(overlap: Overlap, clauses: list[Clause]) -> dict[str, bool]:
    """Map the first word after each "and" or "or" to whether it is an alternative."""
    return {
        clause.content[0].key: overlap.listed(clause.opener, "alternatives")
        for clause in clauses
        if clause.content
        and (
            overlap.listed(clause.opener, "alternatives")
            or overlap.listed(clause.opener, "additions")
        )
    }


def _roles(overlap: Overlap) -> Iterator[Objection]:
    """Object if two terms have traded places, and all else stands where it stood."""
    claimed, stated = (
        [t for t in side if t.is_content] for side in (overlap.claim, overlap.passage)
    )
    is_turned = overlap.says(overlap.claim_text, "passive") != overlap.says(
        overlap.passage_text, "passive"
    )
    if overlap.is_value or is_turned or len(claimed) != len(stated):
        return
    moved = [n for n, (a, b) in enumerate(zip(claimed, stated, strict=True)) if a.key != b.key]
    if len(moved) == 2 and moved[1] - moved[0] > 1 and not overlap.added:
        yield Objection(Departure.ROLES)
