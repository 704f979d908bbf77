"""The schema of a reply, and reading one as models really write it.

A schema holds no lengths or counts: hosted providers refuse them, or do not enforce them."""

import json
import re
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

_LONGEST_REMARK, _MOST_ERRORS, _MOST_IDS = 400, 3, 12
_THINKING = re.compile(r"\A(?!\s*[{\[]).*?</think(?:ing)?>", re.DOTALL)
_FENCED = re.compile(r"^ *```[^\n`]*\n(.*?)\n *``` *\r?$", re.DOTALL | re.MULTILINE)
_CALL_ARGUMENTS = ("arguments", "parameters", "input")

Remark = Annotated[
    str,
    AfterValidator(lambda t: t if len(t) <= _LONGEST_REMARK else t[: _LONGEST_REMARK - 1] + "…"),
]
"""A model's own words, which are shown and never parsed."""


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _mend(cls, given: Any) -> Any:
        """Only where the meaning is clear. A misspelled key or an unknown list is an error."""
        if not isinstance(given, dict):
            return given
        fields = cls.model_fields
        lacking = [name for name in fields if name not in given]
        mended = {}
        for name, value in given.items():
            if name not in fields:
                if not isinstance(value, str | None) or get_close_matches(name, lacking):
                    mended[name] = value
            elif value is not None or fields[name].is_required():
                mended[name] = _as_kind(value, fields[name].annotation)
        return mended


F = TypeVar("F", bound=Form)


@cache
def with_short_id_lists(form: type[F]) -> type[F]:
    """Cap the lists of strings, for llama.cpp and Ollama, which hold a model to the schema.

    A small model would otherwise count ids up until its tokens run out."""

    def schema(_: type[F], /, **options: Any) -> dict[str, Any]:
        whole = form.model_json_schema(**options)
        for entry in (whole, *whole.get("$defs", {}).values()):
            for field in entry["properties"].values():
                if field.get("items") == {"type": "string"}:
                    field["maxItems"] = _MOST_IDS
        return whole

    members = {"model_json_schema": classmethod(schema), "__doc__": form.__doc__}
    return type(form.__name__, (form,), members)


def read_reply(text: str, form: type[F]) -> F | str:
    """Return the parsed reply, or a message that says what to mend in it."""
    text = _THINKING.sub("", text).strip()
    if text.startswith("<think"):
        return "it ends before its thinking does; write only the JSON object"
    if not text.startswith(("{", "[")):
        fenced = _FENCED.findall(text)
        if len(fenced) > 1:
            return "it has several code blocks; keep one JSON object"
        text = fenced[0] if fenced else text[max(text.find("{"), 0) : text.rfind("}") + 1]
    try:
        return form.model_validate(_unwrapped(json.loads(text, strict=False), form))
    except (json.JSONDecodeError, RecursionError) as error:
        return f"Invalid JSON: {error}"
    except ValidationError as invalid:
        # The place may be a key that the reply made up, so it is quoted and kept short.
        errors = [
            f"at {json.dumps('.'.join(map(str, error['loc']))[:80])}: {error['msg']}"
            if error["loc"]
            else error["msg"]
            for error in invalid.errors()
        ]
        more = [f"and {len(errors) - _MOST_ERRORS} more"] if errors[_MOST_ERRORS:] else []
        return ", ".join([*errors[:_MOST_ERRORS], *more])
    except ValueError:
        return "it has a number that is too long"


def _unwrapped(given: Any, form: type[F]) -> Any:
    """Remove a tool call from around a reply, or put a bare list under its key."""
    first, field = next(iter(form.model_fields.items()))
    if isinstance(given, list) and get_origin(field.annotation) is list:
        return {first: given}
    if isinstance(given, dict) and first not in given:
        for key in given.keys() & {*_CALL_ARGUMENTS, form.__name__}:
            return json.loads(given[key]) if isinstance(given[key], str) else given[key]
    return given


def _as_kind(value: Any, kind: Any) -> Any:
    if get_origin(kind) is list:
        if isinstance(value, str):
            with suppress(ValueError):
                value = json.loads(value)
        if isinstance(value, list | None):
            return value
        return [] if value == "" else [value]
    if get_origin(kind) is Literal and isinstance(value, str):
        spelled = re.sub(r"[ -]", "_", value.strip().lower())
        return spelled if spelled in get_args(kind) else value
    return "" if value is None and kind is str else value
