"""Spell a number in an Excel format code (ECMA-376 part 1, 18.8.31).

IronCalc, the one kept-up library for it, drops the unit of `General" mm"` and fails on `[$EUR]`.
"""

import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from factmine_ingest.characters import SHOWN_AS
from factmine_ingest.readers.office.date_formats import is_date_format, spell_date

_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].|\[[^\]]*\]|General|AM/PM|A/P|E[+-]|y+|m+|d+|h+|s+|.', re.I | re.S
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d*\.?\d+)\]")
_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_PADDING = {"0": "0", "?": " ", "#": ""}
_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)
"""Room for every digit of the largest and the smallest float."""
_NOISE = Decimal("1e-12")
"""Arithmetic in binary leaves errors of about this share, which nobody typed."""
_DAYS_OF_A_DURATION = 366
"""A larger number that is shown as a time of day is a date."""

Tokens = tuple[str, ...]


def spell_value(value: float, code: str, *, is_1904: bool = False) -> str:
    """Spell a value as displayed.

    If that hides digits or the sign, the stored value comes first.
    """
    number = _denoised(value)
    if not number.is_finite():
        return str(value)
    if code == "General":
        return _general(number)
    tokens, is_signed = _section(_sections(code), number)
    if is_date_format(tokens):
        return _date(value, tokens, is_1904) or _general(number)
    sign = "-" if number < 0 else ""
    shown, stored = (_spell(abs(number), tokens, is_exact).strip() for is_exact in (False, True))
    if not any(map(str.isdigit, shown)):
        return shown
    # Accounting formats set the minus at the cell's edge, where it would pass for a dash.
    shown, stored = (re.sub(r"^- +", "-", text) for text in (shown, stored))
    # A negative number may be marked only by colour, by brackets, or by a minus after it.
    marks = {_literal(token).strip() for token in _extra_tokens(tokens, code)} - {""}
    if is_signed:
        stored = sign + stored
    elif sign and marks <= set("()-"):
        stored = sign + "".join(c for c in stored if c not in marks).strip()
    if is_signed and re.search("[1-9]", shown):
        shown = sign + shown
    return shown if shown == stored else _beside(stored, shown)


def spell_text(text: str, code: str) -> str:
    sections = _sections(code)
    if len(sections) < 4 and "@" not in sections[-1]:
        return text
    return "".join(text if token == "@" else _literal(token) for token in sections[-1])


def _beside(stored: str, shown: str) -> str:
    return " ".join(f"{stored} {SHOWN_AS}{shown})".split())


def _date(value: float, tokens: Tokens, is_1904: bool) -> str | None:
    shown = spell_date(value, tokens, _literal, is_1904=is_1904)
    letters = {token[0].lower() for token in tokens}
    if shown and 1 <= value < _DAYS_OF_A_DURATION and "h" in letters and not letters & {"d", "y"}:
        elapsed = spell_date(value, ("[h]", ":", "mm"), _literal, is_1904=is_1904)
        return _beside(elapsed or "", shown)
    return shown


def _extra_tokens(tokens: Tokens, code: str) -> set[str]:
    """Return the tokens that a section has and the first lacks, such as a minus or brackets."""
    return set(tokens) - set(_sections(code)[0]) - {*_PADDING, ",", "."}


def _denoised(value: float) -> Decimal:
    if isinstance(value, int):
        return Decimal(value)
    full, short = Decimal(f"{value:.15g}"), Decimal(f"{value:.10g}")
    is_noisy = full.is_finite() and full != int(full) and abs(full - short) < abs(full) * _NOISE
    return short if is_noisy else full


@lru_cache(maxsize=1024)
def _sections(code: str) -> tuple[Tokens, ...]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return tuple(map(tuple, sections))


def _section(sections: tuple[Tokens, ...], number: Decimal) -> tuple[Tokens, bool]:
    """Return the section for a number, and whether a minus goes before what it spells."""
    numeric = [tokens for tokens in sections[:3] if "@" not in tokens] or [("General",)]
    usual = (number > 0 if len(numeric) > 2 else number >= 0, number < 0, True)
    conditions = [
        next(filter(None, map(_CONDITION.fullmatch, section)), None) for section in numeric
    ]
    for index, (tokens, condition) in enumerate(zip(numeric, conditions, strict=True)):
        if condition:
            bound = Decimal(condition[2])
            if _TESTS[condition[1]](number, bound):
                return tokens, not (condition[1] in ("<", "<=") and bound <= 0)
        elif index == len(numeric) - 1 and (index != 1 or conditions[0]):
            return tokens, True
        elif usual[index]:
            return tokens, index != 1
    return ("General",), True


def _literal(token: str) -> str:
    if token[0] == '"':
        return token.strip('"')
    if token[0] == "[" and len(token) > 1:
        return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    return {"\\": token[1:], "_": " ", "*": " "}.get(token[0], token)


def _general(number: Decimal) -> str:
    number = number.normalize(_EXACT)
    if not number or -10 < number.adjusted() < 21:
        return f"{number:f}"
    return f"{number:E}"


def _spell(number: Decimal, tokens: Tokens, is_exact: bool) -> str:
    places = [index for index, token in enumerate(tokens) if token in _PADDING]
    number = number.scaleb(2 * tokens.count("%"), _EXACT)
    if not places:
        return "".join(_general(number) if t.lower() == "general" else _literal(t) for t in tokens)
    slash = tokens.index("/") if "/" in tokens else 0
    if slash - 1 in places and tokens.count("/") == 1 and "?" in tokens:
        return _as_fraction(number, tokens, slash, is_exact)
    mark = next((i for i, token in enumerate(tokens) if token.upper() in ("E+", "E-")), None)
    if mark is None:
        return _as_decimal(number, tokens, is_exact)
    return _as_scientific(number, tokens, mark, is_exact)


def _as_scientific(number: Decimal, tokens: Tokens, mark: int, is_exact: bool) -> str:
    """Spell a mantissa and an exponent. `mark` is the index of the token `E+` or `E-`."""
    mantissa = tokens[:mark]
    point = mantissa.index(".") if "." in mantissa else mark
    step = max(sum(token in _PADDING for token in mantissa[:point]), 1)
    power = number.adjusted() // step * step if number else 0
    decimals = sum(token in _PADDING for token in mantissa[point:])
    if not is_exact and _rounded(number.scaleb(-power), decimals) >= 10**step:
        power += step
    sign = "-" if power < 0 else "+" if tokens[mark].endswith("+") else ""
    exponent = _fill(str(abs(power)), tokens[mark + 1 :])
    return _as_decimal(number.scaleb(-power), mantissa, is_exact) + f"E{sign}{exponent}"


def _rounded(number: Decimal, decimals: int) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-decimals), context=_EXACT)


def _as_decimal(number: Decimal, tokens: Tokens, is_exact: bool) -> str:
    number, kept, is_grouped = _apply_commas(number, tokens)
    last = max((index for index, token in enumerate(kept) if token in _PADDING), default=-1)
    point = kept.index(".") if "." in kept[: last + 2] else last + 1
    before, after = kept[:point], kept[point:]
    slots = [index for index, token in enumerate(after) if token in _PADDING]
    digits = number if is_exact else _rounded(number, len(slots))
    whole, _, decimals = f"{digits:f}".partition(".")
    whole, decimals = whole.lstrip("0"), decimals.rstrip("0")
    if is_grouped and whole:
        whole = f"{int(whole):,}"
    if not whole and decimals and "0" not in before and not slots:
        whole = "0"
    if not any(token in _PADDING for token in before):
        before.append("#")
    return _fill(whole, tuple(before)) + _fill_decimals(decimals, after, slots)


def _apply_commas(number: Decimal, tokens: Tokens) -> tuple[Decimal, list[str], bool]:
    """Return the scaled number, the remaining tokens, and whether thousands are grouped.

    A comma between places for digits groups them, and one after them divides by a thousand.
    """
    kept: list[str] = []
    is_grouped = False
    for index, token in enumerate(tokens):
        if token != "," or not kept or kept[-1] not in (*_PADDING, "."):
            kept.append(token)
        elif index + 1 < len(tokens) and tokens[index + 1] in _PADDING:
            is_grouped = True
        else:
            number = number.scaleb(-3, _EXACT)
    return number, kept, is_grouped


def _fill_decimals(decimals: str, tokens: list[str], slots: list[int]) -> str:
    """Put decimals in their slots from the left. The last slot takes all that are left."""
    spelled = [_literal(token) for token in tokens]
    for count, index in enumerate(slots):
        digits = decimals[count:] if index == slots[-1] else decimals[count : count + 1]
        spelled[index] = digits or _PADDING[tokens[index]]
    if decimals and not slots:
        spelled[: tokens[:1] == ["."]] = ["." + decimals]
    return "".join(spelled)


def _fill(digits: str, tokens: Tokens) -> str:
    """Put digits in their places from the right. The first place takes all that are left."""
    first = next((index for index, token in enumerate(tokens) if token in _PADDING), None)
    spelled = []
    for index, token in reversed(list(enumerate(tokens))):
        if token in _PADDING:
            count = len(digits) if index == first else 1 + digits.endswith(",")
            spelled.append(digits[-count:] or _PADDING[token])
            digits = digits[:-count]
        else:
            spelled.append(_literal(token))
    return "".join(reversed(spelled))


def _as_fraction(number: Decimal, tokens: Tokens, slash: int, is_exact: bool) -> str:
    start, end = slash, slash + 1
    while start and tokens[start - 1] in _PADDING:
        start -= 1
    while end < len(tokens) and (tokens[end] in _PADDING or tokens[end].isdecimal()):
        end += 1
    first = next(index for index, token in enumerate(tokens) if token in _PADDING)
    below = "".join(tokens[slash + 1 : end])
    whole = int(number) if first < start else 0
    rest = Fraction(number - whole)
    fixed = int(below) if below.isdecimal() else 0
    denominator = fixed or rest.limit_denominator(max(10 ** len(below) - 1, 1)).denominator
    numerator = int(rest * denominator + Fraction(1, 2))
    if is_exact and abs(rest - Fraction(numerator, denominator)) > Fraction(_NOISE):
        figure = _general(number)
    elif first < start and numerator in (0, denominator):
        figure = str(whole + numerator // denominator)
    else:
        figure = f"{whole or ''} {numerator}/{denominator}".strip()
    return "".join([*map(_literal, tokens[:first]), figure, *map(_literal, tokens[end:])])
