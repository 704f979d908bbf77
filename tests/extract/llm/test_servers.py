"""The ways of real model servers, each acted out on loopback."""

import os
from email.utils import formatdate

import pytest

import factmine
from documents import write
from factmine.runtime.cache import Cache
from factmine_extract.llm.chosen_model import Model, ModelSettingError
from factmine_extract.llm.forms import Form
from factmine_extract.llm.llm_engine import FIRST_ROOM, LlmEngine
from factmine_extract.llm.prompts import Prompt
from factmine_extract.llm.providers import all_providers
from factmine_extract.llm.replies import Fault
from factmine_extract.llm.responses import Response
from factmine_extract.llm.server_errors import ServerError, safe_reason
from servers import MockModel, Reply, prompt_of, tokens_in

PROTOCOLS = ["openai", "anthropic", "bedrock"]
SECRET = "meant-for-the-provider"


class Colour(Form):
    colour: str


BLUE = Colour(colour="blue")
ANSWER = Reply({"colour": "blue"})


def prompt(text="The door is blue."):
    return Prompt("Name the colour.", text, Colour, 100)


def cap_of(request):
    caps = request.get("inferenceConfig", request)
    return caps.get("max_tokens") or caps.get("max_completion_tokens") or caps["maxTokens"]


def thinker(tokens, most=10**6):
    def answer(request):
        if cap_of(request) > most:
            return Reply(status=400, reason=f"max_tokens is too large: the limit is {most}")
        return ANSWER if cap_of(request) > tokens else Reply(cut_off=True)

    return answer


@pytest.fixture(autouse=True)
def no_accounts(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.upper().endswith(("_PROXY", "_API_KEY")) or name.startswith(("AWS_", "AZURE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "none"))
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "none"))


@pytest.fixture
def engine(mock_model):
    def make(provider="openai", budget=None, url=mock_model.url):
        return LlmEngine(Model.parse(f"{provider}/m", url), Cache(None), budget=budget, timeout=20)

    mock_model.replies = [ANSWER]
    return make


@pytest.mark.parametrize("provider", PROTOCOLS)
def test_model_has_room_to_think(provider, engine, mock_model):
    mock_model.replies = [thinker(1500)]

    assert engine(provider).reply(prompt()) == BLUE
    assert len(mock_model.requests) == 1


@pytest.mark.parametrize("provider", PROTOCOLS)
def test_cut_off_brings_more_room_which_later_calls_keep(provider, engine, mock_model):
    mock_model.replies = [thinker(9000)]
    asked = engine(provider)

    assert [asked.reply(prompt()), asked.reply(prompt("So is the gate."))] == [BLUE, BLUE]
    assert len(mock_model.requests) == 3


@pytest.mark.parametrize(("thinks", "most"), [(50, 500), (3000, 8192)])
def test_room_shrinks_to_what_the_server_allows(thinks, most, engine, mock_model):
    mock_model.replies = [thinker(thinks, most)]

    assert engine().reply(prompt()) == BLUE


def test_room_shrinks_to_what_the_budget_leaves(engine, mock_model):
    mock_model.replies = [thinker(FIRST_ROOM)]

    assert engine(budget=1000).reply(prompt()).fault is Fault.TOO_LONG
    assert [cap_of(r) + prompt().input_estimate for r in mock_model.requests] == [1000]


@pytest.mark.parametrize("provider", PROTOCOLS)
@pytest.mark.parametrize(("sentences", "window"), [(2000, 3000), (930, 4096)], ids=["far", "just"])
def test_reply_to_a_shortened_prompt_is_not_used(sentences, window, provider, engine, mock_model):
    mock_model.replies = [Reply(ANSWER.content, window=window)]

    failure = engine(provider).reply(prompt("The door is blue. " * sentences))

    assert (failure.fault, f"{window:,} tokens" in failure.cause) == (Fault.TOO_LONG, True)
    assert len(mock_model.requests) == 1


@pytest.mark.parametrize(
    "text", ["Notwithstanding indemnification obligations. ", "1\t2\t3\n", "-" * 80, "门是蓝色的。"]
)
def test_long_prompt_that_was_read_whole_is_used(text, engine):
    assert engine().reply(prompt(text * 500)) == BLUE


@pytest.mark.usefixtures("here")
def test_job_sends_a_shortened_prompt_again_in_parts(mock_model):
    parts = [f"# Bay {n}\n\n" + f"Bay {n} is dry and it is lit. " * 15 for n in range(8)]

    def answer(request):
        is_whole = all(f"Bay {n} is" in prompt_of(request) for n in (0, 7))
        return Reply(window=600 if is_whole else None)

    mock_model.replies = [answer]
    result = factmine.requirements(write("a.md", "\n\n".join(parts)), model=mock_model.settings())

    assert result.coverage.complete
    assert all(any(f"Bay {n} is" in p for p in mock_model.prompts()[1:]) for n in range(8))


def test_refused_parameters_are_given_up_once_for_the_run(engine, mock_model):
    def answer(request):
        refused = [name for name in ("max_tokens", "temperature") if name in request]
        return Reply(status=400, reason=f"Unsupported: '{refused[0]}'") if refused else ANSWER

    mock_model.replies = [answer]
    asked = engine("azure")

    assert [asked.reply(prompt()), asked.reply(prompt("So is the gate."))] == [BLUE, BLUE]
    assert len(mock_model.requests) == 4
    assert cap_of(mock_model.requests[-1]) == 100 + FIRST_ROOM


@pytest.mark.parametrize(
    ("provider", "parameter"),
    [("openai", "response_format"), ("anthropic", "tools"), ("bedrock", "toolConfig")],
)
def test_model_that_takes_no_schema_is_shown_it(provider, parameter, engine, mock_model):
    refusal = Reply(status=400, reason=f"{parameter} is unavailable for this model")
    mock_model.replies = [lambda request: refusal if parameter in request else ANSWER]

    assert engine(provider).reply(prompt()) == BLUE
    assert "properties" in str(mock_model.requests[-1])


def test_server_that_refuses_everything_is_not_asked_for_ever(engine, mock_model):
    mock_model.replies = [Reply(status=400, reason="unknown: temperature, max_tokens, schema")]

    assert "unknown: temperature" in engine().reply(prompt()).cause
    assert len(mock_model.requests) < 12


@pytest.mark.parametrize("provider", PROTOCOLS)
def test_servers_reason_is_told_without_the_key(provider, engine, mock_model, monkeypatch):
    monkeypatch.setenv("FACTMINE_API_KEY", "open-sesame\n")
    mock_model.replies = [Reply(status=403, reason="Key open-sesame\nhas \x1bexpired.")]

    cause = engine(provider).reply(prompt()).cause

    assert cause == "the model server answered HTTP 403: Key *** has expired."


def test_reason_is_short_and_holds_no_token():
    assert safe_reason([{"error": {"message": f"bad {'A1b2' * 20}"}}], ()) == "bad ***"
    assert len(safe_reason("<p>down</p> " * 1000, ())) < 400


@pytest.mark.parametrize("provider", PROTOCOLS)
def test_rate_limit_is_waited_out(provider, engine, mock_model):
    mock_model.replies = [*[Reply(status=429)] * 5, ANSWER]

    assert engine(provider).reply(prompt()) == BLUE


def test_limit_that_lasts_for_hours_is_not_waited_for(engine, mock_model):
    mock_model.replies = [Reply(status=429, headers={"Retry-After": "7200"})]

    assert (engine().reply(prompt()).fault, len(mock_model.requests)) == (Fault.BUSY, 1)


@pytest.mark.parametrize(
    ("header", "waits"), [("1.5", True), (formatdate(2**32), True), ("x", False)]
)
def test_retry_after_is_seconds_or_a_date(header, waits):
    assert (ServerError(429, None, {"retry-after": header}).failure(()).retry_after > 0) == waits


@pytest.mark.parametrize(
    ("status", "body", "fault"),
    [
        (429, {"code": "insufficient_quota"}, Fault.REJECTED),
        (429, {"message": "Too many tokens, please wait."}, Fault.BUSY),
        (429, {"message": "Request too large for this tier."}, Fault.TOO_LONG),
        (400, {"code": "content_filter"}, Fault.REFUSED),
        (400, {"code": "context_length_exceeded"}, Fault.TOO_LONG),
        (400, {"Message": "Input is too long."}, Fault.TOO_LONG),
        (400, {"message": "Your balance is too low."}, Fault.REJECTED),
    ],
)
def test_errors_are_told_apart(status, body, fault):
    assert ServerError(status, body, {}).failure(()).fault is fault


def test_cached_and_thinking_tokens_are_counted():
    cached = Response({"usage": {"input_tokens": 5, "cache_read_input_tokens": 900}})
    thought = Response({"usage": {"prompt_tokens": 5, "completion_tokens": 9, "total_tokens": 800}})

    assert (cached.input_tokens, thought.output_tokens) == (905, 795)


@pytest.mark.parametrize("provider", PROTOCOLS)
def test_call_to_this_machine_passes_the_proxy_by(provider, engine, monkeypatch):
    with MockModel() as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)

        assert (engine(provider).reply(prompt()), proxy.requests) == (BLUE, [])


@pytest.mark.parametrize(
    ("host", "is_here"),
    [("localhost", True), ("[::1]:80", True), ("127.0.0.2", True), ("localhost.example", False)],
)
def test_addresses_of_this_machine_are_known(host, is_here):
    assert Model.parse("openai/m", f"http://{host}").is_on_this_machine == is_here


@pytest.mark.parametrize("provider", PROTOCOLS)
def test_redirect_takes_neither_text_nor_key_elsewhere(provider, engine, mock_model):
    with MockModel() as other:
        mock_model.replies = [Reply(status=307, headers={"Location": other.url})]

        assert "HTTP 307" in engine(provider).reply(prompt()).cause
        assert other.requests == []


def test_every_provider_answers_and_keeps_its_key_from_another_server(
    engine, mock_model, monkeypatch
):
    keys = [name for provider in all_providers().values() for name in provider.key_variables]
    aws = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_BEARER_TOKEN_BEDROCK"]
    for name in (*keys, *aws, "ANTHROPIC_AUTH_TOKEN", "OPENAI_ORG_ID"):
        monkeypatch.setenv(name, SECRET)
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, f"Authorization: {SECRET}\nX-Gateway: {SECRET}")
    monkeypatch.setenv("FACTMINE_API_KEY", "for-this-server")

    for name in all_providers():
        asked = engine(name)
        assert asked.reply(prompt()) == BLUE, name
        assert asked.budget.input_tokens == tokens_in(mock_model.requests[-1])

    assert all(key.endswith("for-this-server") for key in mock_model.keys)
    assert SECRET not in "".join(mock_model.headers)


def test_azure_gets_its_key_at_its_endpoint(engine, mock_model, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", f"{mock_model.url}/")
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", SECRET)

    assert engine("azure", url=None).reply(prompt()) == BLUE
    assert mock_model.paths == ["/openai/v1/chat/completions"]
    assert mock_model.keys == [f"Bearer {SECRET}"]


def test_bedrock_says_what_it_lacks_and_then_signs_its_calls(engine, mock_model, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", mock_model.url)
    assert "AWS_REGION" in engine("bedrock", url=None).reply(prompt()).cause

    monkeypatch.setenv("AWS_REGION", "eu-west-1")
    assert "credentials" in engine("bedrock", url=None).reply(prompt()).cause

    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "id")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
    assert engine("bedrock", url=None).reply(prompt()) == BLUE
    assert "/eu-west-1/bedrock/" in mock_model.keys[0]


@pytest.mark.parametrize(
    ("spelled", "url", "remedy"),
    [
        ("nobody/m", None, "gemini"),
        ("gemini/m", None, "set GEMINI_API_KEY"),
        ("azure/m", None, "set AZURE_OPENAI_ENDPOINT"),
        ("bedrock/m", None, "pip install boto3"),
        ("openai/m", "http://[::1", "name a host"),
        ("openai/m", "http://localhost:port", "name a host"),
    ],
)
def test_missing_setting_is_named(spelled, url, remedy, monkeypatch):
    monkeypatch.setattr("factmine_extract.llm.chosen_model.find_spec", lambda _: None)

    with pytest.raises(ModelSettingError, match=remedy):
        Model.parse(spelled, url).api_key()


@pytest.mark.usefixtures("here")
def test_job_that_made_no_use_of_the_model_says_so(mock_model):
    model = mock_model.settings()
    todos = factmine.mine("todos", write("a.py", "# TODO: oil the hinge\n"), model=model)
    clashes = factmine.conflicts(write("a.md", "The door is blue."), model=model)

    assert mock_model.requests == []
    assert ["--model was not used" in r.notices[0] for r in (todos, clashes)] == [True, True]
    assert factmine.requirements("a.md", model=model).notices is None
