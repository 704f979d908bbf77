"""The priority, status and quarter that words give a feature."""

import re

from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Document, Span

CUES = {
    "priority": WORDS.regex("features.priority"),
    "status": WORDS.regex("features.status"),
    "quarter": WORDS.regex("features.quarter", re.NOFLAG),
}
ATTRIBUTE_LINE = WORDS.phrases("features.attribute_labels")
LISTS_FEATURES = WORDS.phrases("features.list_titles")
MANY = WORDS.phrases("features.many")
_LABELLED = {key: WORDS.regex(f"features.labelled_{key}") for key in ("priority", "status")}


def attributes_in(document: Document, span: Span) -> dict[str, Span]:
    """Find each attribute. A labelled value wins over a word that only looks like one."""
    attributes = {}
    for key, cue in (*CUES.items(), *_LABELLED.items()):
        if match := cue.search(document.text, span.start, span.end):
            attributes[key] = Span(*match.span(match.lastindex or 0))
    return attributes
