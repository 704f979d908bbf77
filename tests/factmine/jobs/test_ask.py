import json

import pytest

import factmine
from documents import html_table, in_format, write
from factmine_extract.statements.chunks import split_chunks
from servers import Reply, findings, is_second_look, prompt_of, second_looks

pytestmark = pytest.mark.usefixtures("here")
NO_MODELS = factmine.Settings(local_models="none")


@pytest.fixture
def sheets():
    write(
        "in/alder.md",
        "# Alder pump datasheet\n\nRated power: 5.5 kW\n\nMass: 42 kg\n\nSupplier: Ashby",
    )
    write(
        "in/birch.md",
        "# Birch pump datasheet\n\nRated power: 11 kW\n\nMass: 80 kg\n\nSee also the Alder.",
    )
    return "in"


def ask(question, path, **options):
    return factmine.ask(question, path, settings=NO_MODELS, **options)


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("What is the rated power of the Birch pump?", [11]),
        ("what's the Alder pump's mass", [42]),
        ("What are the mass and the rated power of the Alder pump?", [42, 5.5]),
        ("Who is the supplier of the Alder pump, and what is its mass?", ["Ashby", 42]),
    ],
)
def test_question_is_answered_from_the_document_that_it_names(question, values, sheets):
    assert [fact.value for fact in ask(question, sheets).outcomes] == values


@pytest.mark.parametrize(
    ("question", "reason"),
    [("What is the mass of the Cedar pump?", "not_examined"), ("What is the mass?", "conflict")],
)
def test_question_that_names_no_one_document_gets_a_placeholder(question, reason, sheets):
    (placeholder,) = ask(question, sheets).outcomes

    assert (placeholder.reason, placeholder.text) == (reason, f"[fact: {question}]")


def test_gap_in_one_part_of_a_question_outlasts_the_next_part(mock_model):
    valve = "The inlet valve is bronze."
    paths = write("a.txt", valve), write("b.txt", "The drain valve is steel.")

    def answer(request):
        if "all valves" not in json.dumps(request):
            return Reply()
        return findings(valve)(request) if valve in prompt_of(request) else Reply(status=500)

    mock_model.replies = [answer]

    result = factmine.ask("List all valves; list all motors", *paths, model=mock_model.settings())

    assert [gap.source for gap in result.coverage.gaps] == ["b.txt"]
    assert [fact.claim for fact in result.facts] == [valve]


def test_document_that_was_not_chosen_is_not_counted_as_examined(sheets):
    alder, birch = ask("What is the mass of the Birch pump?", sheets).coverage.files

    assert (list(alder.states), list(birch.states)) == (["filtered_out"], ["examined"])
    assert "Birch" in alder.searched_for[0]


def test_what_was_read_for_one_part_of_a_question_proves_no_absence_for_another(sheets):
    question = "What is the mass of the Alder pump? What is the colour of the Birch pump?"

    result = ask(question, sheets)

    assert [list(file.states) for file in result.coverage.files] == [["examined"]] * 2
    assert [p.reason for p in result.placeholders] == ["not_examined"]


def test_engine_that_crashes_beside_a_model_costs_one_file(mock_model, sheets, monkeypatch):
    def split_or_crash(document, without):
        return 1 / 0 if "Ashby" in document.text else split_chunks(document)

    monkeypatch.setattr("factmine.jobs.ask.fan_out.split_chunks", split_or_crash)
    mock_model.replies = [findings("See also the Alder.")]

    result = ask("List all references", sheets, model=mock_model.settings())

    assert [fact.source for fact in result.facts] == ["in/birch.md"]
    assert [gap.source for gap in result.coverage.gaps] == ["in/alder.md"]


def test_gap_that_an_exploring_model_met_reaches_the_user(mock_model):
    paths = write("a.txt", "The disk is full."), write("b.pdf", "%PDF torn")
    mock_model.replies = [Reply({"tool": "search", "argument": "disk"}), Reply({"tool": "answer"})]

    result = factmine.ask("Why?", *paths, explore=True, model=mock_model.settings())

    assert [gap.source for gap in result.coverage.gaps] == ["b.pdf"]


def test_question_picks_its_row():
    rows = ("Tag", "Power", "Mass"), ("P-101", "37 kW", "400 kg"), ("P-102", "45 kW", "450 kg")

    (fact,) = ask("What is the power of P-102?", in_format("pdf", html_table(*rows))).outcomes

    assert (fact.value, fact.unit) == (45, "kW")


def test_big_log_is_searched_first_and_counted_in_code():
    write(
        "a.log",
        "INFO all well\n" * 30_000 + "WARN upstream timed out\n" * 7 + "FATAL disk quota hit\n",
    )

    found, counted = (
        ask("When was the disk quota hit?", "a.log"),
        ask("How many lines mention upstream?", "a.log"),
    )

    assert [fact.evidence_path for fact in found.facts] == ["a.log:30008"]
    assert found.plan.startswith("search first")
    assert found.coverage.files[0].read == ((30008, 30008),)
    assert counted.count == 7


def bays(count, each=150):
    return write(
        "a.md",
        "".join(
            f"# Part {n}\n\nBay {n} leaks. " + "All else is dry. " * each + "\n\n"
            for n in range(count)
        ),
    )


leaks = findings(*(f"Bay {n} leaks." for n in range(6)))


def test_dense_question_fans_out_and_code_does_the_counting(mock_model):
    mock_model.replies = [leaks]

    result = ask("How many bays leak?", bays(6), model=mock_model.settings())

    assert (result.count, result.plan.partition(":")[0]) == (6, "fan out")
    first = [prompt_of(r) for r in mock_model.requests if not is_second_look(r)]
    assert [sum(f"Bay {n} leaks" in prompt for prompt in first) for n in range(6)] == [1] * 6


def test_failed_batch_reaches_the_user(mock_model):
    mock_model.replies = [
        lambda request: Reply(refuses=True) if "Bay 3" in str(request) else leaks(request)
    ]

    result = ask("List all bays that leak", bays(6), model=mock_model.settings())

    assert 0 < len(result.facts) < 6
    assert [gap.state for gap in result.coverage.gaps] == ["failed"]


@pytest.mark.parametrize(("depth", "calls"), [(1, 1), (3, 7)])
def test_model_that_always_delegates_stops_at_the_cap(depth, calls, mock_model):
    def delegate(request):
        return Reply(
            {"findings": [], "delegate": [f"{len(mock_model.requests)}{side}?" for side in "ab"]}
        )

    mock_model.replies = [delegate]

    result = ask("List all leaks", bays(1), model=mock_model.settings(depth=depth))

    assert len(mock_model.requests) == calls
    assert f"refused at depth {depth}" in result.coverage.gaps[0].cause
    assert [p.reason for p in result.placeholders] == ["not_examined"]


def test_fold_that_never_shrinks_stops_after_one_round(mock_model):
    sentences = [f"Cause {n} is " + "very " * 60 + "old." for n in range(120)]

    def keep_all(request):
        if "numbered findings" in str(request):
            return Reply({"keep": list(range(1, 41))})
        return findings(*sentences)(request)

    mock_model.replies = [keep_all]

    result = ask(
        "Why does it fail?", write("a.md", "\n\n".join(sentences)), model=mock_model.settings()
    )

    assert len(result.facts) == 120
    assert sum("numbered findings" in str(request) for request in mock_model.requests) == 3


def test_audit_digs_until_two_rounds_find_nothing_new(mock_model):
    first, second = (findings(text) for text in ("Bay 0 leaks.", "All else is dry."))
    mock_model.replies = [first, second, first]

    result = ask("What is wrong?", bays(1, 1), audit=True, model=mock_model.settings())

    assert (len(result.facts), len(mock_model.requests)) == (2, 5)


def test_few_small_files_go_in_one_call(mock_model, sheets):
    mock_model.replies = [findings("See also the Alder.")]

    result = ask("Why is there a cross-reference?", sheets, model=mock_model.settings())

    assert (len(mock_model.requests), result.plan.partition(":")[0]) == (2, "one call")
    assert [fact.source for fact in result.facts] == ["in/birch.md"]


def test_exploring_model_uses_the_tools_and_reads_only_what_was_named(mock_model):
    write("secret.txt", "Hidden words.")
    write("a.log", "INFO well\nFATAL disk is full\nINFO well\n")
    steps = ("search", "fatal"), ("read", "secret.txt:1"), ("read", "a.log:2")
    mock_model.replies = [Reply({"tool": tool, "argument": argument}) for tool, argument in steps]
    mock_model.replies += [
        Reply({"tool": "answer", "findings": [{"id": "d1:s0"}, {"id": "d1:s1"}]}),
        second_looks,
    ]

    result = ask("Why did it stop?", "a.log", explore=True, model=mock_model.settings())

    assert ([f.evidence_path for f in result.facts], len(result.placeholders)) == (["a.log:2"], 1)
    assert "Hidden words" not in str(mock_model.requests)
    assert (result.coverage.files[0].read, result.coverage.files[0].searched_for) == (
        ((2, 2),),
        ("fatal",),
    )


def test_exploring_that_never_answers_ends_as_a_gap(mock_model):
    mock_model.replies = [Reply({"tool": "size"})]

    result = ask("Why?", write("a.log", "x\n"), explore=True, model=mock_model.settings())

    assert (len(mock_model.requests), result.coverage.complete) == (12, False)


@pytest.mark.needs("llama-server")
def test_recursive_path_runs_against_a_real_model(llama_url):
    text = "Bay 1 leaks. Bay 2 is dry."

    result = ask(
        "List all bays that leak",
        write("a.md", text),
        model=factmine.ModelSettings("openai/smol", llama_url),
    )

    assert result.usage.output_tokens > 0
    assert result.outcomes
    assert all(fact.quote in text for fact in result.facts)
