"""Spell a serial date or a duration in the tokens of an Excel format code."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

_FIELD = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]", re.IGNORECASE)
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_DAY = 86_400
_LAST_DAY = 2_957_003
"""The end of the year 9999, counted from 1904."""
_FALSE_LEAP_DAY = 60
"""Excel counts a 29 February 1900."""
_HALVES = ("am/pm", "a/p")


def is_date_format(tokens: Sequence[str]) -> bool:
    """Letters beside places for digits, as in `0.0 mm`, are a unit that nobody quoted."""
    fields = [index for index, token in enumerate(tokens) if _FIELD.fullmatch(token)]
    return bool(fields) and not {"0", "#", "?", "General"}.intersection(tokens[: fields[0]])


def spell_date(
    serial: float, tokens: Sequence[str], literal: Callable[[str], str], *, is_1904: bool
) -> str | None:
    """Spell a serial date, or return None where Excel shows no date either."""
    codes = [token.lower() for token in tokens]
    fields = [index for index, code in enumerate(codes) if _FIELD.fullmatch(code)]
    is_elapsed = any(codes[index][0] == "[" for index in fields)
    if abs(serial) > _LAST_DAY or (serial < 0 and not is_elapsed):
        return None
    decimals = min(codes.count("0"), 3)
    seconds, rest = divmod(round(abs(serial) * _DAY * 10**decimals), 10**decimals)
    epoch = datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30 + (serial < _FALSE_LEAP_DAY))
    moment = epoch + timedelta(seconds=seconds)
    hour = (moment.hour - 1) % 12 + 1 if set(_HALVES).intersection(codes) else moment.hour
    spelled = [literal(token) for token in tokens]
    letters = ["", *(codes[index].strip("[]")[0] for index in fields), ""]
    for count, index in enumerate(fields):
        code, letter = codes[index], letters[count + 1]
        is_minute = letter == "m" and (letters[count] == "h" or letters[count + 2] == "s")
        if code[0] == "[":
            spelled[index] = str(seconds // _SECONDS[letter]).zfill(len(code) - 2)
        else:
            spelled[index] = _spell_field(code, moment, hour, is_minute=is_minute)
    digits = iter(str(rest).zfill(decimals))
    for index, code in enumerate(codes):
        if code in _HALVES:
            spelled[index] = tokens[index].split("/")[moment.hour >= 12]
        elif code == "0":
            spelled[index] = next(digits, "0")
    return ("-" if serial < 0 else "") + "".join(spelled).strip()


def _spell_field(code: str, moment: datetime, hour: int, *, is_minute: bool) -> str:
    """Spell one field, such as `yyyy` or `mm`. `hour` is on the format's 12- or 24-hour clock."""
    letter = code[0]
    if letter == "y":
        return f"{moment:%Y}" if len(code) > 2 else f"{moment:%y}"
    if len(code) > 2 and letter in "md":
        name = f"{moment:%B}" if letter == "m" else f"{moment:%A}"
        return name[: {3: 3, 5: 1}.get(len(code))]
    month = moment.minute if is_minute else moment.month
    number = {"d": moment.day, "h": hour, "m": month, "s": moment.second}[letter]
    return str(number).zfill(min(len(code), 2))
