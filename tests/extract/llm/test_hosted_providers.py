"""Hosted providers refuse and answer in forms of their own. Each is acted out on loopback."""

import json
import re

import pytest

import factmine
from documents import write
from factmine.cli.model_check import _prompts
from factmine.runtime.cache import Cache
from factmine_extract.llm.assessing import OfferReplies
from factmine_extract.llm.chosen_model import Model
from factmine_extract.llm.forms import Form, read_reply
from factmine_extract.llm.listing import Amendment, Listing, listing
from factmine_extract.llm.llm_engine import LlmEngine
from replying import least_of
from servers import Reply, findings

pytestmark = pytest.mark.usefixtures("here")
FOUND = '{"findings": [{"id": "s1"}]}'
REFUSALS = {
    "azure": ("response_format", 400, "In context=('properties', 'id'), 'anyOf' is not permitted."),
    "gemini": ("response_format", 400, "Request contains an invalid argument."),
    "openrouter": ("tool_choice", 404, "No endpoints found that support this 'tool_choice'."),
}


@pytest.mark.parametrize("provider", REFUSALS)
def test_a_provider_that_refuses_the_schema_is_asked_in_another_form(provider, mock_model):
    parameter, status, reason = REFUSALS[provider]
    refusal = Reply(status=status, reason=reason)
    mock_model.replies = [lambda request: refusal if parameter in request else Reply()]

    found = factmine.requirements(
        write("spec.md", "The pump shall start on demand."), model=mock_model.settings(provider)
    )

    assert (len(found.facts), found.coverage.gaps, len(mock_model.requests)) == (1, (), 2)


def test_a_reply_is_not_thrown_away_because_a_remark_in_it_runs_long(mock_model):
    reply = {"findings": [], "wrong": [{"id": "s1", "reason": "It binds nobody. " * 200}]}
    mock_model.replies = [Reply(reply), findings()]

    found = factmine.requirements(
        write("spec.md", "The reader shall note that this page is a draft."),
        model=mock_model.settings("openrouter"),
    )

    assert found.coverage.gaps == ()
    assert len(read_reply(json.dumps(reply), Amendment).wrong[0].reason) == 400


@pytest.mark.parametrize("provider", ["openai", "openrouter", "anthropic", "bedrock"])
@pytest.mark.parametrize(
    "text",
    [
        f'<think>Or ```json\n{{"findings": []}}\n``` perhaps?</think>\n{FOUND}',
        f"None, {{or one}}.</think>```json\n{FOUND}\n```",
        f"Here it is: {FOUND} That is all.",
        f'<tool_call>{{"name": "Listing", "arguments": {FOUND}}}</tool_call>',
        json.dumps({"name": "Listing", "arguments": FOUND}),
        json.dumps({"findings": '[{"id": "s1"}]'}),
        '[{"id": "s1", "via": null}]',
        '{"findings": {"id": "s1", "via": ""}, "reasoning": "It says so."}',
    ],
)
def test_a_reply_is_mended_where_its_meaning_is_clear(text, provider, mock_model):
    mock_model.replies = [Reply(text=text)]
    engine = LlmEngine(
        Model.parse(f"{provider}/m", mock_model.url), Cache(None), budget=None, timeout=20
    )

    assert engine.reply(listing("Why?").prompt({})) == Listing.model_validate_json(FOUND)
    assert len(mock_model.requests) == 1


def test_a_verdict_may_be_spelled_as_in_prose():
    reply = '{"verdicts": [{"number": "1", "cites": "s2", "note": null, "verdict": "Not met"}]}'

    assert read_reply(reply, OfferReplies).verdicts[0].model_dump() == {
        "number": 1,
        "cites": ["s2"],
        "note": "",
        "verdict": "not_met",
    }


@pytest.mark.parametrize(
    "text",
    [
        '<think>It may be {"findings": []}',
        FOUND + FOUND,
        '{"findings": null}',
        '{"findings": "none that I can see"}',
        '{"findings": [], "disputed": [{"id": "s1"}]}',
        '{"findings": [], "rows": [{"first": "s1", "last": "s1", "from_word": "The"}]}',
        '{"error": "overloaded"}',
        "I found nothing.",
    ],
)
def test_a_reply_whose_meaning_is_unclear_is_not_guessed_at(text):
    assert isinstance(read_reply(text, Amendment), str)


@pytest.mark.parametrize(
    ("provider", "pasted", "url"),
    [
        ("azure", "/openai/deployments/gpt/chat/completions?api-version=2025", "/openai/v1"),
        ("azure", "/team/openai/responses?api-version=2025", "/team/openai/v1"),
        ("databricks", "/?o=123#job", "/serving-endpoints"),
        ("databricks", "/serving-endpoints/llama/invocations", "/serving-endpoints"),
        ("openai", "/api/v1/chat/completions", "/api/v1"),
        ("anthropic", "/v1/messages", ""),
    ],
)
def test_a_pasted_address_is_cut_to_the_server(provider, pasted, url):
    assert Model.parse(f"{provider}/m", f"http://localhost{pasted}").url == f"http://localhost{url}"


def test_doctor_makes_one_call_of_each_kind_and_says_what_works(cli, mock_model):
    def answer(request):
        schema = request["response_format"]["json_schema"]
        return Reply({} if schema["name"] == "Filling" else least_of(schema["schema"]))

    mock_model.replies = [answer]

    said = cli("doctor", "--model", "gemini/m", "--base-url", mock_model.url, status=1).stdout

    assert re.findall(r"^FAIL +(\w+) +(.*?);", said, re.MULTILINE) == [
        ("table", "the model's reply did not fit the schema")
    ]
    assert said.count("its reply fits the schema") == len(_prompts()) - 1
    assert not re.search("(max|min)(Length|Items)", json.dumps(mock_model.requests))


def test_a_server_of_ones_own_is_held_to_short_lists_of_ids_and_to_no_other_bound(mock_model):
    factmine.requirements(write("spec.md", "The pump shall start."), model=mock_model.settings())

    schema = mock_model.requests[0]["response_format"]["json_schema"]["schema"]

    assert schema["$defs"]["Finding"]["properties"]["via"]["maxItems"] == 12
    assert len(re.findall("(max|min)(Length|Items)", json.dumps(schema))) == 1


def test_a_server_of_ones_own_is_held_to_a_short_list_of_narrower_questions(mock_model):
    factmine.ask(
        "List all bays that leak", write("a.md", "Bay 1 leaks."), model=mock_model.settings()
    )

    schema = mock_model.requests[0]["response_format"]["json_schema"]["schema"]

    assert schema["properties"]["delegate"]["maxItems"] == 12


def test_doctor_knows_every_kind_of_reply():
    def forms(kind):
        return {form for child in kind.__subclasses__() for form in (child, *forms(child))}

    ours = {form.__name__ for form in forms(Form) if form.__module__.startswith("factmine")}
    schemas = [prompt.form.model_json_schema() for prompt in _prompts().values()]

    assert ours == {
        name for schema in schemas for name in (schema["title"], *schema.get("$defs", ()))
    }


@pytest.mark.needs("llama-server")
def test_doctor_reaches_a_real_server(cli, llama_url, monkeypatch):
    monkeypatch.setattr(
        "factmine.cli.model_check._prompts", lambda: {"conflicts": _prompts()["conflicts"]}
    )

    said = cli("doctor", "--model", "openai/smol", "--base-url", llama_url).stdout

    assert "conflicts    its reply fits the schema" in said
