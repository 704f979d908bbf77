"""One attempt at one typed call, with each way of failing told apart."""

import logging
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

import instructor
from instructor import Mode
from instructor.core import IncompleteOutputException, InstructorError

from factmine_extract.llm.chosen_model import Model
from factmine_extract.llm.connection import connect
from factmine_extract.llm.forms import F, read_reply, with_short_id_lists
from factmine_extract.llm.prompts import Prompt
from factmine_extract.llm.replies import CUT_OFF, Attempt, Failure, Fault
from factmine_extract.llm.responses import Response
from factmine_extract.llm.server_errors import ServerError, safe_reason

# Its log of a failed call holds the prompt, and every failure is reported as a gap anyway.
logging.getLogger("instructor").addHandler(logging.NullHandler())
logging.getLogger("instructor").propagate = False
_OWN_SERVERS = ("openai/", "ollama/")


@dataclass(frozen=True, slots=True)
class _Parameters:
    """The parameters that models differ on. Only a refusal tells which ones a model takes."""

    mode: Mode
    cap_name: str
    sets_temperature: bool

    @classmethod
    def first_for(cls, model: Model) -> "_Parameters":
        is_openai = model.is_hosted and str(model).startswith("openai/")
        return cls(
            Mode[model.provider.mode],
            "max_completion_tokens" if is_openai else "max_tokens",
            # Hosted reasoning models refuse a temperature, or do worse with a low one.
            sets_temperature=model.provider.protocol == "openai" and not model.is_hosted,
        )

    def after(self, error: ServerError, protocol: str) -> "_Parameters":
        """Return the parameters to try after a refusal. No change can be made twice."""
        if self.sets_temperature and error.refuses("temperature"):
            return replace(self, sets_temperature=False)
        if protocol == "openai" and error.does_not_know("max_tokens"):
            return replace(self, cap_name="max_completion_tokens")
        if error.refuses_schema:
            # These modes put the schema in the prompt.
            return replace(self, mode=Mode.JSON if protocol == "anthropic" else Mode.MD_JSON)
        return self


class Client:
    def __init__(self, model: Model, timeout: float) -> None:
        self._model = model
        self._sdk = connect(model, timeout)
        self._secrets = model.api_key(), urlsplit(model.url).password
        self._parameters = _Parameters.first_for(model)

    def attempt(self, prompt: Prompt[F], cap: int) -> Attempt[F]:
        """Make one call. `cap` is the most tokens that the model may write, thinking included."""
        parameters, protocol = self._parameters, self._model.provider.protocol
        while True:
            responses: list[Any] = []
            is_cut_off = False
            try:
                self._create(prompt, cap, parameters, responses)
            except IncompleteOutputException:
                is_cut_off = True
            except InstructorError as error:
                cause = error.__cause__ or error
                if responses:
                    pass  # Its reply may yet be mended.
                elif (answer := ServerError.of(cause)) is None:
                    return Attempt(self._unanswered(cause))
                elif (mended := parameters.after(answer, protocol)) != parameters:
                    parameters = mended
                    continue
                else:
                    failure = answer.failure(self._secrets)
                    return Attempt(failure, was_too_large=failure.fault is Fault.TOO_LONG)
            self._parameters = parameters
            response = Response(responses[0] if responses else None)
            reply = CUT_OFF if is_cut_off else _reply_in(response, prompt.form)
            # A server that reports no usage is charged in full, or no budget would hold.
            return Attempt(
                self._objection(response, prompt) or reply,
                response.input_tokens or prompt.input_estimate,
                cap if response.output_tokens is None else response.output_tokens,
            )

    def _create(
        self, prompt: Prompt[F], cap: int, parameters: _Parameters, responses: list[Any]
    ) -> None:
        """Collect the raw responses. What instructor parses may be JSON from the thinking."""
        wrap = getattr(instructor, f"from_{self._model.provider.protocol}")
        client = wrap(self._sdk, mode=parameters.mode)
        is_own_server = not self._model.is_hosted and str(self._model).startswith(_OWN_SERVERS)
        client.on("completion:response", responses.append)
        # With no `context`, instructor does not treat the messages as templates.
        client.create(
            model=self._model.name,
            response_model=with_short_id_lists(prompt.form) if is_own_server else prompt.form,
            max_retries=0,
            messages=[
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": prompt.user},
            ],
            **{parameters.cap_name: cap},
            **({"temperature": 0} if parameters.sets_temperature else {}),
        )

    def _objection(self, response: Response, prompt: Prompt[F]) -> Failure | None:
        """Return why the reply must not be used, however well it is formed."""
        if response.error:
            reason = safe_reason(response.error, self._secrets)
            return Failure(Fault.UNAVAILABLE, f"the model server failed: {reason}")
        if response.is_short_of(prompt.system + prompt.user) or (
            response.read_one_window and not self._model.is_hosted
        ):
            cause = f"the server shortened the prompt to {response.input_tokens:,} tokens"
            return Failure(Fault.TOO_LONG, cause)
        if response.filled_window:
            return Failure(Fault.TOO_LONG, "the reply did not fit the model's window")
        return Failure(Fault.REFUSED, "the model refused") if response.is_refusal else None

    def _unanswered(self, error: BaseException) -> Failure:
        kinds = " ".join(kind.__name__ for kind in type(error).__mro__)
        if "Timeout" in kinds:
            return Failure(Fault.UNAVAILABLE, "the model server timed out")
        if "Connection" in kinds:
            return Failure(Fault.UNAVAILABLE, "the model server could not be reached")
        # The SDK's own complaint, such as that it found no credentials.
        return Failure(Fault.REJECTED, f"the call failed: {safe_reason(str(error), self._secrets)}")


def _reply_in(response: Response, form: type[F]) -> F | Failure:
    reply = read_reply(response.text, form)
    if isinstance(reply, str):
        return Failure(Fault.MALFORMED, "the model's reply did not fit the schema")
    return reply
