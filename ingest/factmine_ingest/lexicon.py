"""A word list, for the few decisions that a document's own words cannot settle."""

import gzip
import json
from collections.abc import Container
from functools import cache
from importlib.resources import files


@cache
def english_words() -> Container[str]:
    """Return lower-case words. Loading takes a tenth of a second, so ask only when in doubt."""
    # pyspellchecker's own loader takes twice as long, as it also counts and indexes them.
    packed = (files("spellchecker") / "resources" / "en.json.gz").read_bytes()
    words: dict[str, int] = json.loads(gzip.decompress(packed))
    return words
