"""Check a claim against the whole sentence that its quote lies in."""

from factmine_extract.languages import Language
from factmine_extract.modals import find_modals, strongest
from factmine_extract.quantities import find_numbers, find_quantities


def mismatch(claim: str, source: str, language: Language) -> str | None:
    """The first respect in which the claim departs from the source, if any."""
    numbers = find_numbers(source, language)
    claimed = find_numbers(claim, language)
    # The same numbers in another order belong to other things.
    remaining = iter(numbers)
    if not all(number in remaining for number in claimed):
        return "a number"
    if not _measures(claim, language) <= _measures(source, language):
        return "a unit"
    if len(language.negations.findall(claim)) != len(language.negations.findall(source)):
        return "a negation"
    ours, theirs = (strongest(find_modals(text, language)) for text in (claim, source))
    if (ours and ours.modality) != (theirs and theirs.modality):
        return "its modality"
    return None


def _measures(text: str, language: Language) -> set[tuple[float, float | None, str]]:
    return {
        (q.value, q.upper, q.unit.removesuffix("s") if len(q.unit) > 3 else q.unit)
        for q in find_quantities(text, language)
    }
