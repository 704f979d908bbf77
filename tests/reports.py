"""What is in a report, and decisions as one saves them."""

import base64
import contextlib
import json
import re
import zlib
from pathlib import Path

from documents import write


def all_text_in(report):
    """Return the report's text, together with whatever is packed in it."""
    text = Path(report).read_text("utf-8")
    for blob in re.findall(r"[A-Za-z0-9+/]{24,}={0,2}", text):
        with contextlib.suppress(ValueError, zlib.error):
            text += zlib.decompress(base64.b64decode(blob), 47).decode("utf-8", "replace")
    return text


def data_in(report):
    text = Path(report).read_text("utf-8")
    return json.loads(re.search(r'type="application/json">(.*?)</script>', text)[1])


def rejecting(facts, *words, **answers):
    """Write the decisions of a reviewer who rejects the one fact that has each of these words."""
    rows = [
        {"id": fact["id"], "sheet": "facts", "text": fact["claim"], "source": fact["source"]}
        | {"answers": {"Decision": "rejected", **answers}}
        for fact in facts
        if any(word in fact["claim"] for word in words)
    ]
    assert len(rows) == len(words)
    decisions = {"format_version": 1, "columns": ["Decision", "Comment"], "rows": rows}
    return write("decisions.json", json.dumps(decisions))
