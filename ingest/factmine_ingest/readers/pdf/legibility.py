"""Tell a text layer that decodes to nonsense, as a broken character map makes it."""

import re

from factmine_ingest.lexicon import english_words

_UNMAPPED = re.compile(r"[\ufffd\ue000-\uf01f\uf100-\uf8ff\x00-\x08\x0e-\x1f]")
_WORD = re.compile(r"[a-z]{3,}")
_ODD = re.compile(r"[\x80-\u024f!#&*+<=>@\\^`{|}~]")


def is_nonsense(runs: list[str]) -> bool:
    text = "".join(runs)
    if not text.isprintable() or "\ufffd" in text:
        # A lone unmapped glyph is a bullet or a tick; whole words of them are lost text.
        lost = [run for run in runs if len(_UNMAPPED.findall(run)) >= max(3, len(run) / 3)]
        if sum(map(len, lost)) >= 8:
            return True
    return _is_scrambled(" ".join(runs).lower())


def _is_scrambled(text: str) -> bool:
    """These eight letters are over half of any language in Latin script, but not of a cipher."""
    common = sum(map(text.count, "etaoinsr"))
    if common > 0.38 * len(text) or len(text) < 40:
        return False
    words = _WORD.findall(text)
    letters = sum(map(len, words))
    if len(_ODD.findall(text)) > max(0.3 * len(text), letters) and len(set(text)) > 16:
        return True
    if letters < 40 or sum(map("".join(words).count, "etaoinsr")) > 0.47 * letters:
        return False
    distinct = set(words)
    return len(distinct) > 5 and sum(w in english_words() for w in distinct) < 0.15 * len(distinct)
