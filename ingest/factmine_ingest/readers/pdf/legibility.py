"""Tell text that decodes to nonsense, as a broken character map makes it."""

import re

from factmine_ingest.layout.page_model import TextRun
from factmine_ingest.lexicon import english_words

_UNMAPPED = re.compile(r"[\ufffd\ue000-\uf8ff\x00-\x08\x0e-\x1f]")
_WORD = re.compile(r"(?<![\w+/])[a-z]{3,18}(?![\w+/])")
_ODD = re.compile(r"[\x80-\u024f!#&*+<=>@\\^`{|}~]")


def unmapped_runs(runs: list[TextRun], text: str) -> list[TextRun]:
    """Return the runs with whole words of unmapped glyphs. A lone one is a bullet or a tick."""
    if text.isprintable() and "\ufffd" not in text:
        return []
    return [run for run in runs if len(_UNMAPPED.findall(run.text)) >= max(3, len(run.text) / 3)]


def is_scrambled(text: str) -> bool:
    """These eight letters are over half of any language in Latin script, but not of a cipher."""
    text = text.lower()
    if len(text) < 40 or sum(map(text.count, "etaoinsr")) > 0.38 * len(text):
        return False
    words = _WORD.findall(text)
    letters = "".join(words)
    if len(_ODD.findall(text)) > max(0.3 * len(text), len(letters)) and len(set(text)) > 24:
        return True
    if len(letters) < max(40, 0.3 * len(text)) or sum(map(letters.count, "etaoinsr")) > 0.47 * len(
        letters
    ):
        return False
    distinct = set(words)
    return len(distinct) > 5 and sum(w in english_words() for w in distinct) < 0.15 * len(distinct)
