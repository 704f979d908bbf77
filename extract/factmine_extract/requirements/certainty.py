"""How likely a statement is to be a whole requirement, under its own id."""

import json
import math
import re
from functools import cache
from importlib.resources import files

from factmine_extract.statements.cues import normative_modals
from factmine_extract.statements.labels import Style
from factmine_extract.statements.records.record import IdSide
from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_ingest.document import Span

SURE = 0.9
"""The likelihood from which a fact may be `verified`."""
WEIGHTS_FILE = "certainty.json"
"""The file that benchmarks/fit_requirements.py writes."""
_CLOSED = re.compile(r"[.!;\])”\"]\s*(?:\(\w{1,2}\))?$")
_FEW_WORDS, _MANY_WORDS = 6, 120
_SURE_SCORE = 3
_NEAR = 1500
"""The number of characters after a statement that are searched for a closing id."""


def certainty_features(statement: Statement, reading: Reading) -> dict[str, float]:
    text, record = statement.wording(reading.document), statement.record
    modals = normative_modals(text, reading.language, reading.convention)
    has_verb = any(" " not in text[m.start : m.end].partition(" not")[0] for m in modals)
    is_tagged = record is not None and record.label.style is Style.TAG
    is_loose = reading.is_numbered(statement.span) and not is_tagged
    score = record.series.score if record and record.series else 0
    weakness = 1 - min(score / _SURE_SCORE, 1) if is_tagged else 0
    closes = record is not None and record.place.side is IdSide.CLOSES
    left_out = record.room[-1].start < statement.span.start if record and record.room else False
    return {
        "bias": 1,
        "has_id": record is not None,
        "its_reading_is_weak": weakness,
        "is_weak_and_has_no_verb": weakness * (not has_verb),
        "is_declared": record is not None and record.is_declared,
        "has_modal_verb": has_verb,
        "is_closed": _CLOSED.search(text) is not None,
        "only_leads_in": text.endswith(":"),
        "opens_in_lower_case": text[0].islower(),
        "has_open_bracket": text.count("[") != text.count("]"),
        "is_short": text.count(" ") < _FEW_WORDS and not (has_verb and text.endswith(".")),
        "is_long": text.count(" ") > _MANY_WORDS,
        "its_id_closes_it": closes,
        "may_begin_earlier": left_out,
        "holds_an_id_of_its_series": is_tagged and _holds_id(text, statement),
        "lacks_the_id_that_others_have": is_loose,
        "is_loose_and_has_no_verb": is_loose and not has_verb,
        "is_loose_before_a_closing_id": is_loose and _has_id_after(statement, reading),
        "is_a_cell_with_no_id": record is None and bool(statement.block.cells),
    }


def _holds_id(text: str, statement: Statement) -> bool:
    """Whether the text holds an id of its series: a reference, or a record that it ran into."""
    series = statement.record.label.series if statement.record else ""
    return any(after[:1].isdigit() for after in text.split(series)[1:]) if series else False


def _has_id_after(statement: Statement, reading: Reading) -> bool:
    """Whether a closing id follows in its section, which may be meant for it too."""
    rest = Span(
        statement.span.end, min(statement.section.blocks[-1].span.end, statement.span.end + _NEAR)
    )
    after = (later.record for later in reading.in_wholes.touching(rest))
    return any(record and record.place.side is IdSide.CLOSES for record in after)


def certainty(statement: Statement, reading: Reading) -> float:
    weights = _weights()
    score = sum(weights[name] * v for name, v in certainty_features(statement, reading).items())
    return 1 / (1 + math.exp(-score))


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads((files(__package__) / WEIGHTS_FILE).read_bytes())
    return weights
