"""`check --model`, with scripted replies: a capable model's, and a careless one's."""

import json
import random

import pytest

import factmine
from documents import write
from servers import Reply, prompt_of

pytestmark = pytest.mark.usefixtures("here")
NO_MODELS = factmine.Settings(local_models="none")


def data_of(prompt):
    return json.loads(prompt.rpartition("\n\nQuestion: ")[0])


def id_of(words, data):
    """Words that are not shown are taken for an id, which the model has then made up."""
    texts = (pair for section in data["sections"] for pair in section["text"].items())
    return next((name for name, text in texts if words in str(text)), words)


@pytest.fixture
def checked(mock_model):
    """The model gives `verdict` where it is shown the last of `cites`, which may be by claim.

    `holds` is what it answers on each second look."""

    def run(claim, source, verdict="backed", cites=(), *, holds=True, note="", blind=False):
        def answer(request):
            data = data_of(prompt_of(request))
            if isinstance(data, list):
                objection = "" if holds else "it is about something else"
                look = {"objection": objection, "holds": holds}
                return Reply({"looks": [look | {"number": pick["number"]} for pick in data]})
            return Reply({"verdicts": [judge(claim, data) for claim in data["claims"]]})

        def judge(asked, data):
            wanted = cites[asked["claim"]] if isinstance(cites, dict) else cites
            ids = [id_of(words, data) for words in wanted]
            sees = blind or (wanted and ids[-1] != wanted[-1])
            judged = (
                {"cites": ids, "verdict": verdict} if sees else {"cites": [], "verdict": "absent"}
            )
            return judged | {"number": asked["number"], "note": note}

        mock_model.replies = [answer]
        sources = source if isinstance(source, dict) else {"a.md": source}
        paths = [write(f"in/{name}", text) for name, text in sources.items()]
        return factmine.check(
            write("d.md", claim), *paths, settings=NO_MODELS, model=mock_model.settings()
        )

    return run


def state(result):
    (outcome,) = result.outcomes
    return getattr(outcome, "confidence", None) or outcome.reason


def why(result):
    return result.outcomes[0].why


SURVIVAL = "The end of the hire does not release the hirer from clauses 4 and 5, nor from any debt."
LASTING = "Some duties of the hirer go on after the hire is over."
KETTLES = {
    "a.md": "# Sorrel kettle\n\n## Use\n\nA full jug boils within 3 minutes.\n",
    "b.md": "# Teasel kettle\n\n## Use\n\nA full jug boils within 5 minutes.\n",
}


def test_short_document_goes_whole_with_all_its_claims_in_one_call(checked, mock_model):
    rules = [f"The guest may leave luggage in locker {number}." for number in range(30)]
    source = "\n\n".join(["# House rules", *rules, "Bicycles are welcome."])

    checked("The guest may leave a tandem here. Supper costs nothing.", source)

    (data,) = map(data_of, mock_model.prompts())
    assert (data["document"], data["subject"][:11]) == ("a.md", "House rules")
    assert "Bicycles are welcome." in str(data["sections"])
    assert [bool(claim["candidates"]) for claim in data["claims"]] == [True, False]


@pytest.mark.parametrize(("holds", "expected"), [(True, "supported"), (False, "uncertain")])
def test_paraphrase_is_as_sure_as_the_second_look(holds, expected, checked):
    result = checked(LASTING, SURVIVAL, cites=["release"], holds=holds)

    assert (state(result), result.facts[0].quote) == (expected, SURVIVAL)
    assert ("something else" in why(result)) != holds


def test_second_look_sees_only_the_cited_evidence(checked, mock_model):
    source = f"# Hire\n\n## Van\n\nThe van is blue.\n\n## End\n\n{SURVIVAL}"

    checked(LASTING, source, cites=["release"])

    assert ["blue" in prompt for prompt in mock_model.prompts()] == [True, False]


def test_no_second_look_is_needed_where_the_rules_agree(checked, mock_model):
    source = "The hirer shall wash the van and shall fill the tank."

    assert state(checked("The hirer shall wash the van.", source, cites=["wash"])) == "supported"
    assert len(mock_model.requests) == 1


@pytest.mark.parametrize(("holds", "expected"), [(True, "contradicted"), (False, "unsupported")])
def test_contradiction_needs_the_second_look_too(holds, expected, checked):
    claim = "Once the van is back, the hirer owes nothing."
    result = checked(claim, SURVIVAL, "contradicted", ["release"], holds=holds)

    assert state(result) == expected
    assert ("overruled" in why(result)) != holds


def test_confirmed_contradiction_outweighs_words_that_no_model_had_judged(checked):
    source = "The hirer shall wash the van and shall fill the tank."

    result = checked("The hirer shall wash the tank.", source, "contradicted", ["wash"])

    assert state(result) == "contradicted"


def test_second_look_decides_whether_dropped_detail_matters(checked):
    source = "The duties of the hirer shall survive for 3 years."

    assert state(checked("The duties shall survive.", source, cites=["survive"])) == "supported"


def test_answer_in_two_hops_cites_both_and_is_verified_by_both(checked):
    hops = ["“Staff” takes in agency drivers.", "Staff may park in the yard."]
    source = f"{hops[0]}\n\nThe gate is green.\n\n{hops[1]}"

    result = checked("Agency drivers can use the yard for parking.", source, cites=hops[::-1])
    write("saved.json", result.model_dump_json())

    assert [item.quote for item in result.facts[0].evidence] == hops[::-1]
    assert factmine.verify("saved.json", settings=NO_MODELS).facts
    write("in/a.md", source.replace("takes in", "leaves out"))
    assert not factmine.verify("saved.json", settings=NO_MODELS).facts


@pytest.mark.parametrize(
    ("verdict", "cites", "told"),
    [
        ("backed", ["s99"], "overruled: it cites “s99”, which it was not shown"),
        ("backed", ["release", "s99"], "overruled: it cites “s99”"),
        ("backed", [], "overruled: it cites nothing"),
        ("partly", ["release"], "only part of it: just two clauses"),
        ("absent", [], "model finds nothing"),
    ],
)
def test_refusal_gives_its_reason(verdict, cites, told, checked):
    result = checked(LASTING, SURVIVAL, verdict, cites, note="just two clauses", blind=True)

    assert state(result) == "unsupported"
    assert told in why(result)


def test_claim_that_the_reply_passes_over_is_not_examined(mock_model):
    mock_model.replies = [Reply({"verdicts": []})]
    paths = write("d.md", LASTING), write("a.md", SURVIVAL)

    result = factmine.check(*paths, settings=NO_MODELS, model=mock_model.settings())

    assert state(result) == "not_examined"


@pytest.mark.parametrize(
    ("claim", "expected", "told"),
    [
        ("The van can take 900 kg.", "conflict", "900 kg"),
        ("The van can take 800 lb.", "conflict", "800 lb"),
        ("The van can take 800 kg for 30 days.", "unsupported", "does not give 30 days"),
        ("The van does not carry 800 kg.", "conflict", "negation"),
    ],
)
def test_no_second_look_outweighs_a_hard_opposition(claim, expected, told, checked):
    result = checked(claim, "The van does carry 800 kg.", cites=["carry"])

    assert state(result) == expected
    assert "overruled" in why(result)
    assert told in why(result)


def test_model_that_takes_its_word_back_leaves_the_rules_contradiction(checked):
    result = checked("The van carries 9 kg.", "The van carries 8 kg.", cites=["van"], holds=False)

    assert state(result) == "contradicted"
    assert "overruled" in why(result)


def test_unit_may_stand_in_its_own_column(checked):
    source = (
        "| Symbol | Min | Max | Unit |\n|---|---|---|---|\n| Ub | 5 | 28 | V |\n| Ib | 2 | 7 | A |"
    )

    assert state(checked("The coil takes 7 A.", source, cites=["Ib"])) == "supported"


def test_each_passage_is_shown_with_its_product_and_speaks_for_no_other(checked, mock_model):
    result = checked("Water in the Sorrel is hot within 5 minutes.", KETTLES, cites=["within 5"])

    assert all("Teasel" in prompt for prompt in mock_model.prompts() if "boils within 5" in prompt)
    assert state(result) == "conflict"
    assert "sorrel" in why(result)


@pytest.mark.parametrize("verdict", ["contradicted", "partly", "absent"])
def test_careless_model_takes_nothing_from_what_the_rules_back(verdict, checked):
    source = "The hirer shall wash the van and shall fill the tank.\n\nThe van is blue."
    claims = "The van is blue. The hirer shall wash the van."

    result = checked(claims, source, verdict, ["tank"], holds=False)

    assert len(result.facts) == 2
    assert result.facts == factmine.check("d.md", "in/a.md", settings=NO_MODELS).facts


def test_entailment_model_still_backs_what_the_language_model_misses(mock_model):
    absent = {"number": 1, "cites": [], "note": "", "verdict": "absent"}
    mock_model.replies = [Reply({"verdicts": [absent]})]
    draft = write("d.md", "The van must be washed by the hirer.")
    source = write("a.md", "The hirer shall wash the van.")

    assert state(factmine.check(draft, source, model=mock_model.settings())) == "supported"


def test_long_document_is_narrowed_and_then_widened(checked, mock_model):
    filler = [f"The guest may leave luggage in locker {number}." for number in range(1100)]
    source = "\n\n".join([*filler, "Bicycles are welcome."])

    result = checked("The guest may leave a tandem here.", source, cites=["Bicycles"])

    first = mock_model.prompts()[0]
    assert "Bicycles" not in first
    assert not data_of(first)["document_is_whole"]
    assert (state(result), result.facts[0].quote) == ("supported", "Bicycles are welcome.")


def test_further_files_are_read_before_a_claim_is_unsupported(checked):
    draw = random.Random(2)
    endings = ("ization", "ousness", "ically")

    def words():
        return " ".join("".join(draw.choices("abelnorst", k=6)) + end for end in endings * 30)

    sources = {f"{number}.md": f"The guest may leave {words()}." for number in range(8)}
    sources["z.md"] = "Bicycles are welcome."

    assert state(checked("The guest may leave a tandem.", sources, cites=["Bicy"])) == "supported"


PLANT = {"van": 3, "trailer": 4, "crane": 6, "digger": 8, "roller": 9}
HIRE = {
    "sorrel.md": "# Sorrel range\n\nEach tank is filled in 2 minutes.",
    "teasel.md": "# Teasel range\n\nEach tank is filled in 20 minutes.",
    "terms.md": "\n\n".join(
        f"The Hired Plant of class {thing} is due back within {days} days.\n\n"
        f"The deposit for the {thing} is repaid within 14 days.\n\n"
        f"If the depot agrees, the hirer may take the {thing} abroad."
        for thing, days in PLANT.items()
    ),
}
CARELESS = {
    "sentence": ("The money for a {thing} comes home within {days} days.", "{thing} is due"),
    "product": ("A {thing} by Sorrel is refuelled in 20 minutes.", "20 minutes"),
    "condition": ("The hirer may take the {thing} abroad.", "{thing} abroad"),
    "place": ("Anyone is free to paint a {thing} among the Hired Plant.", "Hired Plant"),
}
"""A false claim, and words of the sentence that is cited for it."""


@pytest.mark.parametrize(
    ("holds", "passing"), [(False, set()), (True, {"sentence", "place"})], ids=["objects", "agrees"]
)
def test_careless_replies_are_not_supported(holds, passing, checked):
    """The second look is scripted, so this shows what the gate does, and not what a model sees.

    Where it objects, none of the 20 is supported. Where it agrees to anything, the rules still stop
    another product and a dropped condition, but not a sentence that is merely beside the point."""
    replies = {
        claim.format(thing=thing, days=days): (kind, cited.format(thing=thing))
        for kind, (claim, cited) in CARELESS.items()
        for thing, days in PLANT.items()
    }
    cites = {claim: [cited] for claim, (_, cited) in replies.items()}

    result = checked("\n\n".join(replies), HIRE, cites=cites, holds=holds)

    assert len(result.outcomes) == 20
    assert {replies[f.claim][0] for f in result.facts if f.confidence != "uncertain"} == passing
