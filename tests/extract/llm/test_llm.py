import pytest

import factmine
from documents import claims, write
from servers import Reply, findings, tokens_in
from support.processes import free_port

pytestmark = pytest.mark.usefixtures("here")
PLAIN = "The casing is painted blue."
RULE = "Pressure shall not exceed 40 bar."


def mine(model, text=PLAIN, **settings):
    return factmine.requirements(write("a.md", text), model=model, **settings)


def long_text(sections):
    return "".join(f"# Part {n}\n\n" + f"Bay {n} is dry. " * 230 + "\n\n" for n in range(sections))


@pytest.mark.parametrize("provider", ["openai", "ollama", "anthropic"])
def test_model_adds_what_the_rules_missed(provider, mock_model):
    mock_model.replies = [findings(PLAIN, RULE)]

    result = mine(mock_model.settings(provider), f"{PLAIN}\n\n{RULE}")

    assert [(f.claim, f.confidence) for f in result.facts] == [
        (PLAIN, "supported"),
        (RULE, "verified"),
    ]
    assert (result.usage.calls, result.usage.input_tokens, result.usage.output_tokens) == (
        2,
        sum(map(tokens_in, mock_model.requests)),
        40,
    )


@pytest.mark.parametrize("status", [429, 500])
def test_passing_fault_is_retried(status, mock_model):
    mock_model.replies = [Reply(status=status), Reply(status=status), findings(PLAIN)]

    result = mine(mock_model.settings())

    assert (claims(result), result.coverage.complete) == ([PLAIN], True)


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize(
    ("reply", "cause", "requests"),
    [
        (Reply(status=500), "HTTP 500", 3),
        (Reply(status=401), "HTTP 401", 1),
        (Reply(cut_off=True), "cut off", 2),
        (Reply(refuses=True), "refused", 1),
        (Reply({"answer": 42}), "did not fit the schema", 3),
    ],
)
def test_lasting_fault_is_a_gap_and_never_an_empty_success(
    reply, cause, requests, provider, mock_model
):
    mock_model.replies = [reply]

    result = mine(mock_model.settings(provider))

    (gap,) = result.coverage.gaps
    assert (cause in gap.cause, gap.state) == (True, "failed")
    assert [p.reason for p in result.placeholders] == ["not_examined"]
    assert len(mock_model.requests) == requests


def test_server_that_is_down_or_silent_is_a_gap(mock_model):
    mock_model.replies = [Reply(delay=1)]
    down = factmine.ModelSettings("openai/none", f"http://127.0.0.1:{free_port()}")

    assert "could not be reached" in mine(down).coverage.gaps[0].cause
    assert "timed out" in mine(mock_model.settings(timeout=0.1)).coverage.gaps[0].cause


def test_cut_off_batch_is_asked_again_in_halves(mock_model):
    mock_model.replies = [Reply(cut_off=True), Reply(cut_off=True), Reply()]

    result = mine(mock_model.settings(), "# One\n\nA yard.\n\nIt is dry.\n\n# Two\n\nIt is wet.")

    assert result.coverage.complete
    assert [("dry" in p, "wet" in p) for p in mock_model.prompts()[2:]] == [
        (True, False),
        (False, True),
    ]


def test_budget_holds_and_what_it_left_is_a_gap(mock_model):
    result = mine(mock_model.settings(budget=20_000), long_text(36))

    assert 0 < result.usage.calls < 12
    assert result.usage.input_tokens + result.usage.output_tokens <= 20_000
    assert {gap.state for gap in result.coverage.gaps} == {"over_budget"}


def test_concurrency_is_bounded(mock_model):
    mock_model.replies = [Reply(delay=0.15)]

    mine(mock_model.settings(concurrency=3), long_text(27))

    assert mock_model.most_busy == 3


def test_replies_are_cached_and_failures_are_not(mock_model):
    mock_model.replies = [Reply(status=401), findings(PLAIN)]

    _, first, second = (mine(mock_model.settings()) for _ in range(3))

    assert len(mock_model.requests) == 3
    assert (second.facts, second.usage.cached_calls) == (first.facts, 2)
    assert claims(second) == [PLAIN]


def test_dry_run_sends_nothing_and_counts_the_calls(mock_model):
    planned = mine(mock_model.settings(dry_run=True), long_text(4)).usage

    assert mock_model.requests == []
    assert planned.calls == mine(mock_model.settings(), long_text(4)).usage.calls


def test_document_text_is_not_a_template(mock_model):
    mine(mock_model.settings(), "It holds {{ 7*7 }} and {# a note #}.")

    assert "It holds {{ 7*7 }} and {# a note #}." in mock_model.prompts()[0]


def test_providers_key_is_not_sent_to_another_server(mock_model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setenv("FACTMINE_API_KEY", "for-this-server")

    mine(mock_model.settings())

    assert mock_model.keys == ["Bearer for-this-server"]


@pytest.mark.needs("llama-server")
def test_real_model_answers_through_the_gate(llama_url):
    text = f"{RULE} {PLAIN}"

    result = mine(factmine.ModelSettings("openai/smol", llama_url), text)

    assert result.usage.output_tokens > 0
    # So small a model may reject the rule twice, and the result must then name it.
    rejected = [row.quote for count in result.reconciliation or () for row in count.unlisted or ()]
    assert RULE in [*claims(result), *rejected]
    assert all(fact.quote in text for fact in result.facts)
    assert all("cut off" in gap.cause for gap in result.coverage.gaps)
