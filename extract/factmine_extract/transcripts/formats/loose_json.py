"""JSON values whose shape nothing guarantees."""

import msgspec

from factmine_extract.transcripts.events import Json

BAD_JSON = (msgspec.DecodeError, RecursionError, UnicodeError)


def parse_object(text: object) -> Json | None:
    try:
        parsed = msgspec.json.decode(text) if isinstance(text, str | bytes) else text
    except BAD_JSON:
        return None
    return parsed if isinstance(parsed, dict) else None


def object_of(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Json]:
    return [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, dict)]


def integer(value: object) -> int | None:
    return value if isinstance(value, int) else None


def text_of(content: object) -> str:
    if isinstance(content, str):
        return content
    texts = []
    for part in content if isinstance(content, list) else (content,):
        if isinstance(part, dict) and isinstance(text := part.get("text"), str):
            texts.append(text)
    return "\n".join(texts)
