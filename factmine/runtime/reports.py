"""What a job made of one file, and its JSON for the way from a worker and for the cache."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Generic, TypeVar, get_type_hints

import msgspec
from pydantic import BaseModel, PydanticSchemaGenerationError, TypeAdapter

from factmine_facts.coverage import Account

T = TypeVar("T")


@dataclass(frozen=True)
class Report(Generic[T]):
    payload: T
    account: Account
    is_provisional: bool = False
    hints_met: dict[str, bool] = field(default_factory=dict)
    wanted: int = 0
    """The reach with which the file is to be examined again, if any."""


class ReportCodec(Generic[T]):
    """Encodes a report as three lines of JSON: its notes, its account and its payload."""

    def __init__(self, payload: type[T]) -> None:
        self._dump: Callable[[T], bytes]
        self._load: Callable[[bytes], T]
        try:
            adapter = TypeAdapter(payload)
            self._dump, self._load = adapter.dump_json, adapter.validate_json
        # Spans and blocks are msgspec's structs, which pydantic does not know.
        except PydanticSchemaGenerationError:
            decoder = msgspec.json.Decoder(payload, dec_hook=_as_model)
            self._dump = lambda value: msgspec.json.encode(value, enc_hook=_as_plain)
            self._load = decoder.decode

    def encode(self, report: Report[T]) -> bytes:
        notes = json.dumps([report.is_provisional, report.hints_met, report.wanted]).encode()
        account = report.account.model_dump_json().encode()
        return b"%b\n%b\n%b" % (notes, account, self._dump(report.payload))

    def decode(self, encoded: bytes) -> Report[T]:
        notes, account, payload = encoded.split(b"\n", 2)
        return Report(self._load(payload), Account.model_validate_json(account), *json.loads(notes))


def wanted_by(encoded: bytes) -> int:
    """Return a report's `wanted`, without decoding the rest."""
    return int(json.loads(encoded[: encoded.index(b"\n")])[-1])


@cache
def codec_of(method: Callable[..., T]) -> ReportCodec[T]:
    """Return the codec for a job class's `examine` or `scan`, by its return annotation."""
    return ReportCodec(get_type_hints(method)["return"])


def _as_plain(model: BaseModel) -> object:
    return model.model_dump(mode="json")


def _as_model(kind: type[BaseModel], plain: object) -> BaseModel:
    return kind.model_validate(plain)
