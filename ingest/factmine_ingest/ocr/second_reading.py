"""Read printed lines again with the other engine, because Tesseract is sure of wrong digits."""

from collections.abc import Callable
from math import cos, hypot, radians, sin

from factmine_ingest import limits, watchdog
from factmine_ingest.locators import Box, PageBox
from factmine_ingest.ocr import rapid, tesseract
from factmine_ingest.ocr.other_scripts import is_rapids_script
from factmine_ingest.ocr.picture import Picture, Pixels


def read_again(line: PageBox, render: Callable[[int, Box], Picture]) -> str | None:
    if not tesseract.installed_languages():
        return None
    watchdog.allow(limits.OCR_PAGE_SECONDS, line.number)
    x0, y0, x1, y1 = line.box
    margin = 0.4 * _thickness(line)
    picture = render(line.number, (x0 - margin, y0 - margin, x1 + margin, y1 + margin))
    text = " ".join(rapid.read_line(_strip(picture, line)).split())
    # Such a line may have had its first reading from this same engine.
    return None if is_rapids_script(text) else text


def _thickness(line: PageBox) -> float:
    """Return the height of the line itself, which is less than its box's if it is skewed."""
    x0, y0, x1, y1 = line.box
    length, across = sorted((x1 - x0, y1 - y0), reverse=True)
    turn = radians(line.ocr_angle or 0)
    slope, level = sorted((abs(sin(turn)), abs(cos(turn))))
    return max((across * level - length * slope) / (level**2 - slope**2), across / 8)


def _strip(picture: Picture, line: PageBox) -> Pixels:
    upright = picture.turned(line.ocr_angle or 0)
    half = 0.62 * _thickness(line) / hypot(*upright.to_page[:2])
    middle = upright.pixels.shape[0] / 2
    return upright.pixels[max(round(middle - half), 0) : round(middle + half) + 1]
