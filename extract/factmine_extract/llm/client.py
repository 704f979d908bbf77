"""One attempt at one typed call, with each way of failing told apart."""

import logging
from dataclasses import dataclass
from typing import Any, Generic

import instructor
from instructor.core import IncompleteOutputException, InstructorError

from factmine_extract.llm.model import Model
from factmine_extract.llm.prompts import F, Prompt
from factmine_extract.llm.replies import Failure, Fault

# Its log of a failed call holds the prompt, and every failure is reported as a gap anyway.
logging.getLogger("instructor").addHandler(logging.NullHandler())
logging.getLogger("instructor").propagate = False

_LONGEST_WAIT = 60


@dataclass(frozen=True, slots=True)
class Attempt(Generic[F]):
    outcome: F | Failure
    input_tokens: int
    output_tokens: int


class Client:
    """The SDKs' and instructor's own retries are off, or they would multiply with ours."""

    def __init__(self, model: Model, timeout: float) -> None:
        self._model = model
        settings: dict[str, Any] = {
            "api_key": model.api_key(),
            "base_url": model.url,
            "timeout": timeout,
            "max_retries": 0,
        }
        self._sdk: Any
        if model.provider == "anthropic":
            import anthropic

            self._sdk = anthropic.Anthropic(**settings)
        else:
            import openai

            self._sdk = openai.OpenAI(**settings)

    def attempt(self, prompt: Prompt[F]) -> Attempt[F]:
        responses: list[Any] = []
        try:
            outcome: F | Failure = self._create(prompt, responses)
        except IncompleteOutputException:
            outcome = Failure(Fault.TOO_LONG, "the model's reply was cut off")
        except InstructorError as error:
            outcome = self._explain(error.__cause__ or error, responses)
        if not responses:
            return Attempt(outcome, 0, 0)
        usage = getattr(responses[0], "usage", None)
        spent = [getattr(usage, name, None) for name in ("prompt_tokens", "input_tokens")]
        written = [getattr(usage, name, None) for name in ("completion_tokens", "output_tokens")]
        # A server that reports no usage is charged in full, or no budget would hold.
        return Attempt(
            outcome,
            next(filter(None, spent), prompt.input_estimate),
            next((count for count in written if count is not None), prompt.most_output),
        )

    def _create(self, prompt: Prompt[F], responses: list[Any]) -> F:
        # With no `context`, instructor does not treat the messages as templates.
        settings: dict[str, Any] = {"max_tokens": prompt.most_output}
        if self._model.provider == "anthropic":
            client = instructor.from_anthropic(self._sdk, mode=instructor.Mode.TOOLS)
        else:
            client = instructor.from_openai(self._sdk, mode=instructor.Mode.JSON_SCHEMA)
            if self._model.key_variable == "OPENAI_API_KEY":
                # OpenAI's reasoning models take neither setting, and think within this limit.
                settings = {"max_completion_tokens": prompt.most_output}
            else:
                settings["temperature"] = 0
        client.on("completion:response", responses.append)
        reply: F = client.create(
            model=self._model.name,
            response_model=prompt.form,
            max_retries=0,
            messages=[
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": prompt.user},
            ],
            **settings,
        )
        return reply

    def _explain(self, error: BaseException, responses: list[Any]) -> Failure:
        if responses:
            if _is_refusal(responses[0]):
                return Failure(Fault.REFUSED, "the model refused")
            return Failure(Fault.MALFORMED, "the model's reply did not fit the schema")
        status = getattr(error, "status_code", None)
        if status is None:
            silent = "timed out" if "Timeout" in type(error).__name__ else "could not be reached"
            return Failure(Fault.UNAVAILABLE, f"the model server {silent}")
        cause = f"the model server answered HTTP {status}"
        if status in (408, 409, 429) or status >= 500:
            return Failure(Fault.UNAVAILABLE, cause, _retry_after(error))
        if status == 413 or (
            status == 400 and any(w in str(error) for w in ("context", "too long"))
        ):
            return Failure(Fault.TOO_LONG, "the passages do not fit the model's window")
        return Failure(Fault.REJECTED, cause)


def _is_refusal(response: Any) -> bool:
    choice = next(iter(getattr(response, "choices", None) or ()), None)
    return (
        getattr(response, "stop_reason", None) == "refusal"
        or getattr(choice, "finish_reason", None) == "content_filter"
        or bool(getattr(getattr(choice, "message", None), "refusal", None))
    )


def _retry_after(error: Any) -> float:
    seconds = error.response.headers.get("retry-after", "")
    return min(float(seconds), _LONGEST_WAIT) if seconds.isdecimal() else 0
