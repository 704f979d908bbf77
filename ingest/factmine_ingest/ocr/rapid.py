"""The second reader: slower and surer of digits, with its models inside its wheel."""

import os
from functools import cache
from typing import Any

from factmine_ingest.ocr.picture import Pixels, Word


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.max_side_len": 2400,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )


def read_words(pixels: Pixels) -> list[Word]:
    """Return each phrase as one word. An upside-down page must read badly, not be corrected."""
    result = _engine()(pixels, use_det=True, use_cls=False, use_rec=True)
    if result.txts is None:
        return []
    words = []
    for box, text, score in zip(result.boxes, result.txts, result.scores, strict=True):
        (x0, top), (x1, bottom) = box.min(axis=0).tolist(), box.max(axis=0).tolist()
        pad = 0.15 * (bottom - top)
        confidence = _confidence(score)
        words.append(Word(text.strip(), x0 + pad, top + pad, x1 - pad, bottom - pad, confidence))
    return [word for word in words if word.text]


def read_line(pixels: Pixels) -> str:
    return rate_line(pixels)[0]


def rate_line(pixels: Pixels) -> tuple[str, float]:
    """Return the text of one line, and the confidence in it."""
    result = _engine()(pixels, use_det=False, use_cls=False, use_rec=True)
    return "".join(result.txts or ()), _confidence(min(result.scores or (0,)))


def _confidence(score: float) -> float:
    """Rescale a score, since rapidocr's run higher than Tesseract's for equally clear print."""
    return 100 - 300 * (1 - float(score))
