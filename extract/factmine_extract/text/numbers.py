"""A number, in figures or in words."""

import re
from functools import cache

from factmine_extract.text.languages import Language

# A figure that is grouped by commas ends at a space: "$50,000 364-day loan".
# Nor does a space join two ranges: "330-800 380-800".
_SPACE = r"(?<!\d\d,\d{3})(?:(?<!\d[-–]\d{3})|(?! \d{3}[-–]\d))[ \u00a0\u202f\u2009]"
_PLAIN = (
    r"(?:\d{1,3}(?:(?:,\d\d)*(?:[,.'’]|" + _SPACE + r")\d{3})+(?!\d)(?:[.,]\d+)?"
    r"|\d+(?:[.,]\d+)?|(?<![A-Za-z]{3})\.\d+)"
    r"(?:[eE][-+]\d\d?(?!\d))?"
)
NUMBER = _PLAIN + r"(?:(?:\s?[×x]\s?10)?(?:(?<=10)(?<!\d10) )?⁻?[⁰¹²³⁴-⁹]+)?"
_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−–", "0123456789---")


@cache
def number_words(language: Language) -> dict[str, int]:
    """Map number words to values, up to ninety-nine if they are built of tens and ones."""
    spelled = {word: value for value, word in enumerate(language.number_words)}
    for tens, value in language.lists.table("quantities.tens").items():
        spelled[tens] = value
        for ones, word in enumerate(language.number_words[1:10], start=1):
            spelled[f"{tens}-{word}"] = spelled[f"{tens} {word}"] = value + ones
    return spelled


def read_number(written: str, language: Language, decimal_mark: str | None = None) -> float:
    if (spelled := number_words(language).get(written.lower())) is not None:
        return spelled
    parts = re.fullmatch(r"(.+?)(\s?[×x]\s?10)? ?(⁻?[⁰¹²³⁴-⁹]+)?", written)
    assert parts is not None
    digits, _, exponent = re.sub(r"[\s'’]", "", parts[1].translate(_DIGITS)).lower().partition("e")
    number = _decimal(digits, decimal_mark or language.decimal_mark)
    if exponent:
        return float(f"{number:f}e{exponent}")
    if not parts[3]:
        return number
    power = max(min(int(parts[3].translate(_DIGITS)), 99), -99)
    if parts[2]:
        return float(f"{number:f}e{power}")
    # On any other base, a raised figure is more likely a note mark.
    return float(number**power) if number in (2, 10) else number


def _decimal(number: str, usual_mark: str) -> float:
    """Read a figure by its shape. Only `1,234` and `1.234` need the usual decimal mark."""
    marks = re.findall(r"[.,]", number)
    if not marks:
        return float(number[:300])
    whole, _, fraction = number.rpartition(marks[-1])
    could_group = len(fraction) == 3 and len(set(marks)) == 1 and whole.strip("0.,")
    groups = could_group and (len(marks) > 1 or marks[-1] != usual_mark)
    return float((re.sub(r"[.,]", "", whole) + ("" if groups else ".") + fraction)[:300])
