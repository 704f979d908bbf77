"""The words of a passage that a claim leaves out, and that may limit what it keeps."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from factmine_extract.text.terms import Term, TermKind
from factmine_facts.gate.overlap import Clause, Overlap


def dropped_limits(overlap: Overlap) -> list[str]:
    """Return the words that the claim drops and that may limit it.

    It is harmless to drop another clause, an aside, an item of a list, or plain detail.
    """
    if not overlap.used:
        return []
    return [*dropped_conditions(overlap), *_texts(overlap, _qualifiers(overlap))]


def dropped_conditions(overlap: Overlap) -> list[str]:
    """Return the dropped limits that a word such as "if", "unless" or "usually" marks."""
    return _texts(overlap, (*_conditions(overlap), *_hedges(overlap))) if overlap.used else []


def _texts(overlap: Overlap, runs: Iterable[list[Term]]) -> list[str]:
    return [overlap.passage_text[run[0].start : run[-1].end] for run in runs]


def _conditions(overlap: Overlap) -> Iterator[list[Term]]:
    is_conditional = any(clause.is_condition for clause in overlap.claim_clauses)
    for index, clause in enumerate(overlap.clauses):
        if not clause.opener or not clause.is_condition or not _bears_on_claim(overlap, index):
            continue
        if _is_dropped(overlap, clause, clause.opener, is_conditional):
            yield [clause.opener, *clause.terms]
        elif is_conditional:
            yield from _second_halves(overlap, index)


def _is_dropped(overlap: Overlap, condition: Clause, opener: Term, is_conditional: bool) -> bool:
    if overlap.says(opener.text, "restrictors"):
        is_denied = any(clause.negations for clause in overlap.claim_clauses)
        return not (is_conditional or is_denied or overlap.says(overlap.claim_text, "restrictors"))
    lost = [term for term in condition.content if term not in overlap.kept]
    if len(lost) > overlap.spare + 1 or any(term.kind is not TermKind.WORD for term in lost):
        return True
    if overlap.used == [condition]:
        return not is_conditional
    return len(lost) == len(condition.content) and not (is_conditional and overlap.spare)


def _second_halves(overlap: Overlap, index: int) -> Iterator[list[Term]]:
    """Yield the B of "if A and B", where a claim keeps only A."""
    for more in overlap.clauses[index + 1 : index + 2]:
        is_lost = bool(more.content) and overlap.kept.isdisjoint(more.content)
        is_at_edge = index == 0 or more is overlap.clauses[-1]
        if is_lost and is_at_edge and overlap.listed(more.opener, "additions"):
            yield list(more.terms)


def _bears_on_claim(overlap: Overlap, index: int) -> bool:
    """Return whether a condition applies to the claim.

    It does unless a clause with a verb of its own stands between it and all that the claim keeps.
    """
    clauses = overlap.clauses
    used = [position for position, clause in enumerate(clauses) if clause in overlap.used]
    if index <= used[-1]:
        return not any(clause.is_break for clause in clauses[index + 1 : used[0] + 1])
    between = clauses[used[-1] + 1 : index]
    # In "stops when A and starts when B", each verb has its condition.
    is_parallel = bool(between) and clauses[used[-1]].is_condition
    return not is_parallel and not any(c.is_break or _stands_alone(overlap, c) for c in between)


def _stands_alone(overlap: Overlap, clause: Clause) -> bool:
    has_subject = bool(clause.terms) and not overlap.is_verb(clause.terms[0])
    joins = overlap.listed(clause.opener, "conjunctions")
    return joins and has_subject and any(map(overlap.is_verb, clause.terms))


def _hedges(overlap: Overlap) -> Iterator[list[Term]]:
    keys = {term.key for term in overlap.claim}
    if not any(term.kind is TermKind.HEDGE for term in overlap.claim):
        # In "..., probably because of rust" the hedge stands alone, before the clause it governs.
        alone = [
            before
            for before, clause in pairwise(overlap.clauses)
            if clause in overlap.used and all(t.kind is TermKind.HEDGE for t in before.content)
        ]
        terms = (term for clause in (*alone, *overlap.used) for term in clause.terms)
        yield from ([t] for t in terms if t.kind is TermKind.HEDGE and t.key not in keys)


@dataclass(frozen=True, slots=True)
class _Omission:
    """A stretch of a clause that holds content, none of which the claim has."""

    terms: list[Term]
    clause: Clause

    @property
    def content(self) -> list[Term]:
        return [term for term in self.terms if term.is_content]

    @property
    def opens(self) -> bool:
        return self.terms[0] is self.clause.terms[0]

    @property
    def closes(self) -> bool:
        return self.terms[-1] is self.clause.terms[-1]


def _qualifiers(overlap: Overlap) -> Iterator[list[Term]]:
    """Yield the omissions that may limit the claim, unless it has as many words in their place."""
    limiting = list(_fronted(overlap))
    for clause in overlap.used:
        if not clause.is_condition and not _only_lends_words(overlap, clause):
            runs = groupby(clause.terms, key=overlap.kept.__contains__)
            omissions = (_Omission(list(run), clause) for is_kept, run in runs if not is_kept)
            limiting += [o.terms for o in omissions if o.content and _may_limit(overlap, o)]
    lost = [term for run in limiting for term in run if term.is_content]
    if len(lost) > overlap.spare or any(term.value for term in lost):
        yield from limiting


def _fronted(overlap: Overlap) -> Iterator[list[Term]]:
    """Yield a dropped opening such as "In winter," or "The vendor says that, …"."""
    opening = overlap.clauses[0]
    if opening not in overlap.used and opening.content and not opening.is_condition:
        is_phrase = overlap.listed(opening.terms[0], "limiting_prepositions")
        if is_phrase or any(overlap.listed(term, "complementisers") for term in opening.terms):
            yield list(opening.terms)


def _only_lends_words(overlap: Overlap, clause: Clause) -> bool:
    """Recognise a clause like the first of "A is due in May and B in June", for a claim about B."""
    later = overlap.used[overlap.used.index(clause) + 1 :]
    if not any(overlap.listed(other.opener, "conjunctions") for other in later):
        return False
    lost = [term for term in clause.content if term not in overlap.kept]
    return clause.content[0] in lost and all(other.content[0] in overlap.kept for other in later)


def _may_limit(overlap: Overlap, omission: _Omission) -> bool:
    if omission.closes:
        return _limits_from_behind(overlap, omission)
    first, last = omission.content[0], omission.content[-1]
    after = omission.terms[omission.terms.index(last) + 1 :]
    if any(overlap.listed(term, "complementisers") for term in omission.terms) or (
        after and not last.value and overlap.listed(after[0], "linkers")
    ):
        return _is_unvouched(overlap, omission)
    verbs = [term.start for term in omission.clause.terms if overlap.is_verb(term)]
    if omission.opens or (verbs and first.start < verbs[0]):
        return _narrows_subject(overlap, omission)
    is_part = first.value is not None and (first is omission.terms[0] or bool(first.value.bound))
    return is_part or _limits_from_behind(overlap, omission)


def _is_unvouched(overlap: Overlap, omission: _Omission) -> bool:
    """Return whether the omission governs what follows, as "denied that" and "failed to" do."""
    words = " ".join(term.text for term in omission.terms)
    is_reported = overlap.says(overlap.claim_text, "attributions")
    return not is_reported and not overlap.language.lists.phrases("text.vouching_verbs").search(
        words
    )


def _narrows_subject(overlap: Overlap, omission: _Omission) -> bool:
    """Return whether the omission narrows the subject.

    It does unless it follows an earlier item of a list, or is the whole subject, which a claim in
    the passive need not name.
    """
    if not omission.opens:
        return True
    index = overlap.clauses.index(omission.clause)
    before = overlap.clauses[index - 1] if index else None
    follows_item = before is not None and before in overlap.used and overlap.is_fragment(before)
    is_turned = overlap.says(overlap.claim_text, "passive") and not overlap.says(
        overlap.passage_text, "passive"
    )
    return not follows_item and not is_turned


def _limits_from_behind(overlap: Overlap, omission: _Omission) -> bool:
    """Where or when a thing once happened is detail. Where a rule or a figure holds is not."""
    if omission.closes and any(term.kind is TermKind.NEGATION for term in omission.terms):
        return True
    is_phrase = any(overlap.listed(term, "limiting_prepositions") for term in omission.terms)
    is_general = any(term.value for term in overlap.claim) or any(
        term.kind in (TermKind.MODAL, TermKind.NEGATION) for term in overlap.passage
    )
    return is_phrase and (is_general or not overlap.says(overlap.claim_text, "past"))
