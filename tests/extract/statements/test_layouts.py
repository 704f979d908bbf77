"""The same invented requirements, in layouts that are drawn at random."""

import pytest

import factmine
from support.layouts import drawn

pytestmark = pytest.mark.usefixtures("here")
SEEDS = range(120)


def misread(specimen, **settings):
    """Return the facts that are wrong, and the ids that are missing."""
    uncached = factmine.Settings(cache=False, **settings)
    facts = factmine.requirements(specimen.save(), settings=uncached).facts
    rows = {label: text.rstrip(".") for label, text in specimen.rows.items()}
    wrong = [fact for fact in facts if rows.get(fact.label) != fact.claim.rstrip(".")]
    return wrong, rows.keys() - {fact.label for fact in facts}


def test_nearly_all_come_out_right_and_no_wrong_one_is_verified():
    outcomes = {seed: misread(drawn(seed)) for seed in SEEDS}

    verified = {
        seed: drawn(seed).layout
        for seed, (wrong, _) in outcomes.items()
        if any(fact.confidence == "verified" for fact in wrong)
    }
    assert verified == {}
    assert sum(any(outcome) for outcome in outcomes.values()) <= 0.05 * len(SEEDS)


@pytest.mark.parametrize("seed", [*range(12), 116, 129, 249, 285, 372, 390])
def test_one_example_makes_all_of_them_right(seed):
    specimen = drawn(seed)
    label, text = list(specimen.rows.items())[1]
    words = text.split()

    example = f"{label}={' '.join(words[:5])} ... {' '.join(words[-4:])}"

    assert misread(specimen, examples=[example]) == ([], set()), specimen.layout
