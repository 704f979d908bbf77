"""Tell from the blots alone what a picture holds, before any time is spent on reading it."""

import numpy

from factmine_ingest.ocr.cleaning import Survey
from factmine_ingest.read_options import Reach

_WORD_GAP = 2.0
"""In heights of a letter. The survey drops the last letter of each word."""
_PHRASE = 16
"""The fewest letters in a phrase."""
_PHRASED_SHARE = 0.45
_PARAGRAPH = 90
"""So many letters in phrases are running text, whatever stands around them."""
_DENSE = 0.035
"""The share of a picture that a table's letters cover. A chart's or a drawing's cover less."""


def reach_needed(measures: Survey, area: int) -> Reach:
    """Sentences and tables come before the labels of a chart, a drawing or a photograph."""
    phrased = _letters_in_phrases(measures)
    covered = float((measures.boxes[:, 2] * measures.boxes[:, 3]).sum()) / area
    is_text = phrased >= min(_PARAGRAPH, _PHRASED_SHARE * measures.letters) or covered >= _DENSE
    return Reach.TEXT if is_text else Reach.ALL


def _letters_in_phrases(measures: Survey) -> int:
    left, top, width, height = measures.boxes.T
    slope = numpy.tan(
        numpy.radians(90 - measures.angle if measures.is_sideways else measures.angle)
    )
    middles = top + height / 2 - slope * left
    down = numpy.argsort(middles)
    rows = numpy.zeros(len(down), int)
    rows[down[1:]] = numpy.cumsum(numpy.diff(middles[down]) > measures.height / 2)
    order = numpy.lexsort((left, rows))
    gaps = left[order[1:]] - (left + width)[order[:-1]]
    is_break = (numpy.diff(rows[order]) != 0) | (gaps > _WORD_GAP * measures.height)
    lengths = numpy.diff([0, *(numpy.flatnonzero(is_break) + 1), len(order)])
    return int(lengths[lengths >= _PHRASE].sum())
