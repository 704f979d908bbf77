"""What a server's error means, and its reason in words that are safe to show."""

import json
import re
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from factmine_extract.llm.replies import Failure, Fault

_LONGEST_REASON = 300
_SECRET = re.compile(r"\bsk-[\w*.-]+|(?=[\w+/=-]{0,40}\d)[\w+/=-]{40,}", re.ASCII)

# Servers share no codes for these, so their words are all there is to go by.
_UNKNOWN = re.compile(r"unsupported|not supported|unrecognized|unknown|not permitted")
_TOO_LARGE = re.compile(
    r"context(?!=)|too long|too large|too many (?:input )?tokens|reduce the length"
    r"|max(?:imum)?[ _]?(?:completion|new|output|number of)?[ _]?tokens|maximum prompt length"
)
_NO_ROUTE = re.compile(r"tool|parameter|response_format")
_FILTERED = re.compile(r"content_filter|content management policy")
_NO_CREDIT = re.compile(r"insufficient_quota")
_NEVER_FITS = re.compile(r"request too large")


@dataclass(frozen=True, slots=True)
class ServerError:
    status: int
    body: object
    headers: Mapping[str, str]

    @classmethod
    def of(cls, error: Any) -> "ServerError | None":
        """Read an SDK's exception. Return None if no server answered."""
        response = getattr(error, "response", None)
        if isinstance(response, dict) and "ResponseMetadata" in response:  # botocore
            about = response["ResponseMetadata"]
            return cls(about["HTTPStatusCode"], response.get("Error"), about["HTTPHeaders"])
        if response is not None and hasattr(error, "status_code"):
            return cls(error.status_code, error.body, error.response.headers)
        return None

    def refuses(self, parameter: str) -> bool:
        return self._is_bad_request and parameter in self._text

    def does_not_know(self, parameter: str) -> bool:
        return self.refuses(parameter) and self._says(_UNKNOWN)

    @property
    def refuses_schema(self) -> bool:
        """Whether the schema may be the cause.

        Gemini gives no reason, and OpenRouter answers that it has no such route."""
        has_no_route = self.status == 404 and self._says(_NO_ROUTE)
        return (self._is_bad_request or has_no_route) and self._fault is Fault.REJECTED

    def failure(self, secrets: Iterable[str | None]) -> Failure:
        cause = f"the model server answered HTTP {self.status}"
        if self._fault is Fault.TOO_LONG:
            cause = f"the passages do not fit the model's window (HTTP {self.status})"
        reason = safe_reason(self.body, secrets)
        return Failure(self._fault, f"{cause}: {reason}" if reason else cause, self._retry_after)

    @property
    def _fault(self) -> Fault:
        if self.status == 429 and self._says(_NO_CREDIT):
            return Fault.REJECTED
        if self.status == 413 or (self.status == 429 and self._says(_NEVER_FITS)):
            return Fault.TOO_LONG
        if self.status in (429, 529):
            return Fault.BUSY
        if self.status in (408, 409) or self.status >= 500:
            return Fault.UNAVAILABLE
        if self._is_bad_request and self._says(_FILTERED):
            return Fault.REFUSED
        return Fault.TOO_LONG if self._is_bad_request and self._says(_TOO_LARGE) else Fault.REJECTED

    @property
    def _retry_after(self) -> float:
        """The seconds to wait. The header holds either seconds or a date."""
        given = self.headers.get("retry-after", "")
        if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", given):
            return float(given)
        date = parsedate_tz(given)
        return mktime_tz(date) - time.time() if date else 0

    @property
    def _is_bad_request(self) -> bool:
        return self.status in (400, 422)

    @property
    def _text(self) -> str:
        return str(self.body).lower()

    def _says(self, words: re.Pattern[str]) -> bool:
        return bool(words.search(self._text))


def safe_reason(body: object, secrets: Iterable[str | None]) -> str:
    """Return one short line without secrets.

    A server may echo the key, and its text will reach a terminal."""
    text = _message_in(body)
    for secret in filter(None, secrets):
        text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", "***", text)
    text = _SECRET.sub("***", text[: 10 * _LONGEST_REASON])
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return line if len(line) <= _LONGEST_REASON else line[:_LONGEST_REASON] + "…"


def _message_in(body: object) -> str:
    match body:
        case {"error": inner} | {"message": inner} | {"Message": inner} | {"detail": inner}:
            return _message_in(inner)
        case [first, *_]:
            return _message_in(first)
        case str():
            return body
    return json.dumps(body, ensure_ascii=False, default=str) if body else ""
