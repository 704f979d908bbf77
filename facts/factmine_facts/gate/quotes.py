"""Find where a quote points. What stands there is then copied, so case need not agree."""

import re

from factmine_facts.gate.fingerprint import plain_style
from factmine_ingest.document import Span


def find_quote(quote: str, text: str, within: Span) -> list[Span]:
    """Return each occurrence that begins and ends at the edge of a word or number."""
    if text[within.start : within.end] == quote:
        return [within]
    wanted = _fold(quote, Span(0, len(quote)))[0].strip()
    if not any(map(str.isalnum, wanted)):
        return []
    folded, offsets = _fold(text, within)
    # "40 bar" must not be found in "140 bar" or "1.40 bar".
    pattern = rf"(?<!\w)(?<!\d[.,]){re.escape(wanted)}(?!\w)(?![.,]\d)"
    return [
        Span(offsets[m.start()], offsets[m.end() - 1] + 1) for m in re.finditer(pattern, folded)
    ]


def _fold(text: str, span: Span) -> tuple[str, list[int]]:
    """Return the span's normalised text, and the offset that each character came from."""
    characters: list[str] = []
    offsets: list[int] = []
    for offset in range(span.start, span.end):
        # A model shows the tabs between cells as bars.
        for character in plain_style(text[offset]).replace("|", " ").casefold():
            if character.isspace() and (not characters or characters[-1] == " "):
                continue
            characters.append(" " if character.isspace() else character)
            offsets.append(offset)
    return "".join(characters), offsets
