"""Units and currencies as they are printed."""

import re
import unicodedata
from functools import lru_cache

from factmine_extract.text.languages import WORDS

PREFIXES = "pnuµμmcdhkKMGT"
_PREFIXED = "m|g|s|A|V|W|Wh|Ah|VA|var|VAr|Hz|Pa|N|Nm|J|L|l|Ω|F|H|T|bar|B|bit|bps|b/s|lm|Sv|mol"
SYMBOLS = (
    rf"[{PREFIXES}]?(?:{_PREFIXED}|Ohms?|ohms?|Bits?|Bytes?)|[KMGT]iB|[kKMG]b|°\s?[CF]?|[℃℉]|K|%|‰|h|min"
    r"|sec|t|dB\(?[AmiC]?\)?|rpm|RPM|k?Wp|ppm|ppb|psi[ag]?|m?bar(?:[ag]| ?\([ag]\))|lx|ft|lbs?"
    r"|lbf|gal|gpm|cfm|hp|mph|kph|kn|dpi|px|fps|baud|k?V\s?[AD]C"
)
NAMES = (
    rf"{WORDS.pattern('quantities.unit_prefixes')}?{WORDS.pattern('quantities.prefixed_units')}"
    rf"|{WORDS.pattern('quantities.units')}"
)
# The longest spelling first, so that "bar (g)" is not read as "bar", nor "V DC" as "V".
_QUALIFIED = (
    r"[mµμk]?V ?(?:p-?p|rms)|m?bar ?\([ag]\)|k?V\s?(?i:[AD]C)|m?A [AD]C|[mkMG] Ω|dB\([AC]\)"
)
UNIT = (
    rf"(?:(?:{_QUALIFIED}|(?i:(?:{WORDS.pattern('quantities.powers')} )?(?:{NAMES}))|{SYMBOLS})"
    rf"[²³23]?(?:(?:/(?:(?:10{{1,3}}|24) ?(?=min|h\b|km|g\b))?"
    rf"| {WORDS.pattern('quantities.per')} )(?:{SYMBOLS}|d|(?i:{NAMES}))[²³23]?)*)"
)

# No currency sign lies beyond the second plane of Unicode.
CURRENCY_SIGNS = "".join(c for c in map(chr, range(0x1ECB1)) if unicodedata.category(c) == "Sc")
_CODES = (
    "USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|MXN|BRL|ZAR|SGD|HKD|KRW|AED|SAR|CZK"
    "|HUF|RON|ILS|THB|IDR|MYR|NGN|KES|EGP|ARS|CLP|TWD|VND"
)
CURRENCY = re.compile(
    rf"(?:US|AU|CA|NZ|HK|[ACRS])?\$|[{re.escape(CURRENCY_SIGNS)}]|{_CODES}"
    rf"|(?i:{WORDS.pattern('quantities.currencies')})"
)
PERCENT = re.compile(rf"%|{WORDS.pattern('quantities.percent')}", re.IGNORECASE)
_SIGN_OF_CODE = {"EUR": "€", "GBP": "£", "INR": "₹", "USD": "US$"}
"""The signs that belong to only one currency."""


@lru_cache(maxsize=4096)
def currency_sign(unit: str) -> str:
    """Return one spelling for a currency that has several. Any other unit stays as it is."""
    named = WORDS.table("quantities.currency_signs").items()
    signs = (sign for pattern, sign in named if re.fullmatch(pattern, unit, re.IGNORECASE))
    return _SIGN_OF_CODE.get(unit) or next(signs, unit)
