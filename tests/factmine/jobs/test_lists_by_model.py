"""What becomes of the ids that a model cites in `requirements`, `ask` and `mine`."""

import json

import pytest

import factmine
from documents import claims, in_format, write
from servers import Reply, data_in, findings, ids_in, is_second_look, second_looks

pytestmark = pytest.mark.usefixtures("here")

NO_MODELS = factmine.Settings(local_models="none", cache=False)
RULE, PLAIN = "The hoist shall lift 2 t.", "Its hook is forged in one piece."
VALVE = """# Wren valve

| Symbol | Conditions | Min | Max | Unit |
|---|---|---|---|---|
| Uh | at 20 °C | 10 | 28 | V |
| Ja | coil cold | 3 | 14 | A |
"""
DOORS = """| ID | Precondition | Requirement |
|---|---|---|
| DR-01 | | The door shall close by itself. |
| DR-02 | While smoke is detected | The door shall stay unlocked. |
"""


@pytest.fixture
def run(mock_model):
    def run(job, *arguments, reply):
        mock_model.replies = [reply]
        return job(*arguments, model=mock_model.settings(), settings=NO_MODELS)

    return run


def rated(result):
    return [(fact.claim, fact.confidence) for fact in result.facts]


def quotes(fact, role):
    return [cited.quote for cited in fact.evidence if cited.role == role]


def test_model_is_shown_the_rules_list_and_agreeing_with_it_costs_no_call(run, mock_model):
    result = run(factmine.requirements, write("a.md", f"{RULE}\n\n{PLAIN}"), reply=findings(RULE))

    (request,) = mock_model.requests
    assert data_in(request)["listed"] == ids_in(request, RULE)
    assert rated(result) == [(RULE, "verified")]


@pytest.mark.parametrize(
    ("holds", "confidence", "why"),
    [
        (True, "supported", "model"),
        (False, "uncertain", "scripted"),
        (None, "uncertain", "nothing"),
    ],
)
def test_added_requirement_is_supported_only_once_confirmed(holds, confidence, why, run):
    path = write("a.md", f"{RULE}\n\n{PLAIN}")

    result = run(factmine.requirements, path, reply=findings(PLAIN, holds=holds))

    assert rated(result) == [(RULE, "verified"), (PLAIN, confidence)]
    assert why in result.facts[1].why


@pytest.mark.parametrize(("holds", "confidence"), [(None, "uncertain"), (True, "verified")])
def test_requirement_that_the_model_disputes_once_stays(holds, confidence, run):
    result = run(
        factmine.requirements, write("a.md", RULE), reply=findings(wrong=RULE, holds=holds)
    )

    assert rated(result) == [(RULE, confidence)]
    assert ("only an example" in result.facts[0].why) == (confidence == "uncertain")


def test_requirement_that_the_model_rejects_twice_is_unlisted(run):
    reply = findings(wrong=RULE, holds=False)

    result = run(factmine.requirements, write("a.md", RULE), reply=reply)

    (unlisted,) = result.reconciliation[0].unlisted
    assert (result.facts, unlisted.quote) == ((), RULE)
    assert unlisted.why == "the language model rejected it twice: only an example"


def editing(*rows):
    """Script a model that gives each (label, first sentence, last sentence) that it is shown."""

    def reply(request):
        shown = [
            (label, ids_in(request, first), ids_in(request, last)) for label, first, last in rows
        ]
        edits = [{"label": label, "first": a[0], "last": b[0]} for label, a, b in shown if a and b]
        return Reply({"findings": [], "rows": edits})

    return reply


def test_one_row_of_a_sample_teaches_the_whole_file_for_less_than_its_length(run, mock_model):
    texts = [f"The hoist shall lift crate {n} to the upper deck of the barge." for n in range(600)]
    path = write("a.md", "\n\n".join(f"h~{n}\n\n{text}" for n, text in enumerate(texts)))

    result = run(factmine.requirements, path, reply=editing(("h~100", texts[100], texts[100])))

    assert [(f.label, f.claim) for f in result.facts] == [
        (f"h~{n}", t) for n, t in enumerate(texts)
    ]
    assert {fact.confidence for fact in result.facts} == {"supported"}
    assert len(mock_model.requests) == 1


def test_model_joins_sentences_by_pointing_at_them(run):
    path = write("a.md", f"{RULE} {PLAIN}\n\nThe rope shall be new.")

    result = run(factmine.requirements, path, reply=editing(("", RULE, PLAIN)))

    assert rated(result) == [
        (f"{RULE} {PLAIN}", "supported"),
        ("The rope shall be new.", "verified"),
    ]


def test_label_that_is_not_printed_changes_no_row(run):
    result = run(factmine.requirements, write("a.md", RULE), reply=editing(("H-9", RULE, RULE)))

    assert [(fact.label, fact.confidence) for fact in result.facts] == [(None, "verified")]
    assert ["H-9" in p.why for p in result.placeholders] == [True]


def test_an_exception_that_a_model_points_out_reaches_the_requirement_that_it_limits(run):
    exception = "The north hoist is outside this rule during harvest."
    path = write("a.md", f"{RULE} {exception}")

    rule, _ = run(factmine.requirements, path, reply=findings(exception, via=RULE)).facts

    assert (rule.confidence, quotes(rule, "context")) == ("supported", [exception])


def test_a_task_holds_the_text_of_a_merged_cell_once(run, mock_model):
    table = f"<table><tr><td>Ref: K-1<td>Kind: duty<tr><td colspan=2>{RULE}</table>"

    run(factmine.requirements, in_format("html", table), reply=findings())

    assert mock_model.prompts()[0].count(RULE) == 1


def test_withdrawn_requirement_that_the_model_lists_is_a_conflict(run):
    rows = "".join(
        f"| DR-0{n} | The door shall bear {n} kN. | {status} |\n"
        for n, status in enumerate(["Approved", "Withdrawn", "Approved"], 1)
    )
    path = write("a.md", f"| ID | Requirement | Status |\n|---|---|---|\n{rows}")

    result = run(factmine.requirements, path, reply=findings("The door shall bear 2 kN."))

    assert [fact.label for fact in result.facts] == ["DR-01", "DR-03"]
    assert [p.reason for p in result.placeholders] == ["conflict"]


def test_id_that_was_not_shown_makes_no_fact(run):
    path = write("a.md", f"{PLAIN}\n\nIt is red.")
    cited = [{"id": "s7"}, {"id": "s0", "via": ["s8"]}]

    result = run(factmine.ask, "List all parts", path, reply=Reply({"findings": cited}))

    assert result.facts == ()
    assert [p.why for p in result.placeholders if p.reason == "unsupported"] == [
        f"the model cited “{name}”, an id that it was not shown" for name in ("s7", "s8")
    ]


def test_id_of_another_batch_makes_no_fact(run):
    path = write("a.md", f"{PLAIN}\n\n# Next\n\n" + "It is red. " * 700)

    def reply(request):
        return Reply({"findings": [] if ids_in(request, PLAIN) else [{"id": "s0"}]})

    result = run(factmine.ask, "List all parts", path, reply=reply)

    assert result.facts == ()
    assert [p.why for p in result.placeholders if p.reason == "unsupported"] == [
        "the model cited “s0”, an id that it was not shown"
    ]


@pytest.mark.parametrize(("cited", "column"), [("Ja coil cold 3 14 A", None), ("14", "Max")])
def test_row_or_bare_cell_gives_the_row_with_its_headers(cited, column, run):
    result = run(factmine.ask, "List all limits", write("a.md", VALVE), reply=findings(cited))

    (fact,) = result.outcomes
    assert (fact.claim, fact.column) == ("Ja coil cold 3 14 A", column)
    assert (fact.attributes["Max"], fact.attributes["Unit"]) == ("14", "A")
    assert [again.status for again in factmine.verify(result).outcomes] == ["current"]


def test_merged_cell_stands_for_the_row_in_which_it_is_cited(run):
    table = (
        "<table><tr><th>Part</th><th>Size</th></tr><tr><td rowspan=2>Bolt</td><td>M6</td></tr>"
        "<tr><td>M8</td></tr></table>"
    )

    def reply(request):
        if is_second_look(request):
            return second_looks(request)
        return Reply({"findings": [{"id": ids_in(request, "Bolt")[-1]}]})

    (fact,) = run(factmine.ask, "List all parts", in_format("html", table), reply=reply).facts

    assert fact.claim == "Bolt M8"


def test_sentence_of_several_clauses_is_copied_whole(run):
    text = "A claim under this charter: (a) may not be sold; and (b) shall be tried in Orsk."

    result = run(factmine.ask, "List all courts", write("a.txt", text), reply=findings(text))

    assert [outcome.claim for outcome in result.outcomes] == [text]


@pytest.mark.parametrize("cited", ["The door shall stay unlocked.", "While smoke is detected"])
@pytest.mark.parametrize("job", [[factmine.requirements], [factmine.ask, "List all door rules"]])
def test_requirement_keeps_its_precondition(job, cited, run):
    result = run(*job, write("a.md", DOORS), reply=findings(cited))

    assert [claim for claim in claims(result) if "unlocked" in claim or "smoke" in claim] == [
        "While smoke is detected: The door shall stay unlocked."
    ]
    assert result.placeholders == ()


@pytest.mark.parametrize(
    ("cited", "items"),
    [
        (["paint;"], ["paint;"]),
        (["We store:", "oil."], ["oil."]),
        (["We store:"], ["paint;", "oil."]),
    ],
)
def test_item_comes_with_its_lead_in_and_a_lead_in_never_alone(cited, items, run):
    path = write("a.md", "We store:\n\n- paint;\n- oil.\n")

    result = run(factmine.ask, "List all stores", path, reply=findings(*cited))

    assert claims(result) == [f"We store: {item}" for item in items]


def test_added_row_keeps_its_figure(run):
    path = write("a.md", "| Goods | Days |\n|---|---|\n| Bedding plants of the season | 5 |\n")

    result = run(factmine.requirements, path, reply=findings("Bedding plants of the season 5"))

    assert claims(result) == ["Bedding plants of the season 5"]


def test_added_item_gets_the_sentence_that_introduces_its_list(run):
    order = "The builder shall test all that is named here, where it is used."
    path = write("a.md", f"{order}\n\n- Coatings:\n  - lime wash;\n  - tar.\n")

    result = run(factmine.requirements, path, reply=findings("lime wash;"))

    assert claims(result) == [order, f"{order} Coatings: lime wash;"]
    assert {again.status for again in factmine.verify(result).outcomes} == {"current"}


def test_batch_that_opens_within_a_list_is_shown_its_lead_in(run, mock_model):
    items = "".join(f"- crates of the kind that is numbered {n};\n" for n in range(150))

    run(factmine.ask, "List all stores", write("a.md", f"We store:\n\n{items}"), reply=findings())

    assert {str(data_in(r).get("lead_ins")) for r in mock_model.requests} == {
        "None",
        "['We store:']",
    }


@pytest.mark.parametrize("files", [1, 2])
def test_answer_in_two_hops_cites_both(files, run, mock_model):
    link, answer = "The Keeper is Ines Roth.", "Lost keys are paid for by the Keeper."
    if files == 1:
        write("in/a.md", f"{link}\n\n" + "Nothing else is new. " * 400 + f"\n\n{answer}")
    else:
        write("in/a.md", link), write("in/b.md", answer)

    question = "Why would Ines Roth owe money?"
    (fact,) = run(factmine.ask, question, "in", reply=findings(answer, via=link)).outcomes

    assert (fact.claim, quotes(fact, "context"), fact.confidence) == (answer, [link], "supported")
    assert link in mock_model.prompts()[-1]


def test_full_list_is_asked_for_again_in_halves(run):
    said = [f"Tap T{n} drips." for n in range(100, 260)]
    path = write("a.md", "".join(f"- {text}\n" for text in said))

    result = run(factmine.ask, "How many taps drip?", path, reply=findings(*said))

    assert (result.count, result.coverage.complete) == (160, True)


def test_count_says_that_it_holds_unconfirmed_picks(run):
    path = write("a.md", "Tap 1 drips.\n\nTap 2 is dry.")
    reply = findings("Tap 1 drips.", "Tap 2 is dry.", holds=lambda said: "dry" not in said)

    result = run(factmine.ask, "How many taps drip?", path, reply=reply)

    assert [p.why for p in result.placeholders] == [
        "the count may be too high: 1 of its places is uncertain"
    ]


def test_recipes_question_gives_whole_statements(run):
    recipe, path = write("r.yaml", "question: How is it made?"), write("a.md", f"{RULE} {PLAIN}")

    assert rated(run(factmine.mine, recipe, path, reply=findings(PLAIN))) == [(PLAIN, "supported")]


CODE = """class Shelf:
    def remove(self, book):
        self.log(book)
        if book.on_loan:

            raise Refused(book)
        self.books.remove(book)
"""


def describing(claim, *, holds=True, last=None):
    def reply(request):
        if is_second_look(request):
            return second_looks(request, holds)
        (first,), (end,) = (ids_in(request, t) for t in ("if book.on_loan:", "raise Refused(book)"))
        return Reply({"behaviours": [{"first": first, "last": last or end, "claim": claim}]})

    return reply


@pytest.mark.parametrize(("holds", "confidence"), [(True, "supported"), (False, "uncertain")])
def test_model_says_what_code_does_and_at_which_lines(holds, confidence, run):
    claim = "`Shelf.remove` refuses a book that is on loan."

    result = run(factmine.mine, "code", write("a.py", CODE), reply=describing(claim, holds=holds))

    *outline, fact = result.facts
    assert (fact.claim, fact.evidence_path, fact.confidence) == (claim, "a.py:4-6", confidence)
    assert (fact.details["context"], "raise Refused" in fact.quote) == ("Shelf.remove", True)
    assert claims(factmine.mine("code", "a.py")) == [f.claim for f in outline]
    assert {again.status for again in factmine.verify(result).outcomes} == {"current"}


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (describing("`lend` refuses."), "no `lend`"),
        (describing("It refuses.", last="s9.9"), "s9.9"),
    ],
)
def test_behaviour_with_an_invented_name_or_line_is_a_placeholder(reply, why, run):
    result = run(factmine.mine, "code", write("a.py", CODE), reply=reply)

    assert [why in placeholder.why for placeholder in result.placeholders] == [True]
    assert not any("refuses" in claim for claim in claims(result))


def test_comparison_shows_the_model_every_candidate_at_once(run):
    said = {"oak": "It hums at 44 dB.", "elm": "It hums at 31 dB.", "fir": "It hums at 39 dB."}
    for name, text in said.items():
        write(f"in/{name}.md", f"# The {name} heater\n\n" + "Keep it dry. " * 3500 + f"\n\n{text}")

    def reply(request):
        if "Compare them" in str(request):
            assert {item["text"] for item in data_in(request)} == set(said.values())
            return Reply(
                {"keep": [item["number"] for item in data_in(request) if "31" in item["text"]]}
            )
        is_table = '"answers"' in json.dumps(request)
        return Reply({"answers": []}) if is_table else findings(*said.values())(request)

    (fact,) = run(factmine.ask, "Which heater has the lowest loudness?", "in", reply=reply).facts

    assert (fact.source, fact.confidence) == ("in/elm.md", "uncertain")
    assert set(quotes(fact, "context")) == {said["oak"], said["fir"]}
