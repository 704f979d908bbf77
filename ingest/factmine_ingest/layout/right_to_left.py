"""Put Hebrew and Arabic, which layout holds as they are drawn, in the order they are read.

Unicode's bidirectional algorithm, and so every library, goes only the other way.
"""

import re
import unicodedata

from factmine_ingest.layout.page_model import TextRun, text_of

RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SHAPED = re.compile(r"[\ufb1d-\ufdff\ufe70-\ufefc]")
_ARABIC = re.compile(r"[\u0600-\u06ff\ufb50-\ufdff\ufe70-\ufefc]")
_MIRRORED = str.maketrans("()[]{}<>«»≤≥", ")(][}{><»«≥≤")
_CLOSED_FIRST = re.compile(r"[^()\[\]]*[)\]].*[(\[][^()\[\]]*")

# A letter for each character: Left, Right, Digit, a point in a number, a sign, a unit's sign.
_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "CS": ".", "ES": "-", "ET": "%"}
_MINUS = r"(?:(?<![^ ])-)?"
_LATIN = r"%?D*L(?:[^R]*L)?(?:[-. ]?D)*%*"
_HEBREW_ISLAND = re.compile(rf"{_LATIN}|{_MINUS}%?D(?:[-.]?D)*%*")
# After Arabic letters neither a hyphen nor a sign binds to a number.
_ARABIC_ISLAND = re.compile(rf"{_LATIN}|{_MINUS}D(?:\.?D)*%*")
_TURNED = re.compile(r"R(?:[^L]*R)?")
_UNIT_THEN_NUMBER = re.compile(r"(°?[A-Z]|[A-Z]?[a-zµ][a-zA-Z/]{0,3}[²³]?|[A-Z]+[a-z]) ([\d.,]+)")


def put_in_reading_order(phrases: list[TextRun]) -> None:
    text = text_of(phrases)
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return
    is_page_turned = is_mostly_right_to_left(text)
    for phrase in phrases:
        drawn = phrase.text
        if not RIGHT_TO_LEFT.search(drawn):
            continue
        if is_page_turned or is_mostly_right_to_left(drawn):
            read = _from_right(drawn)
        else:
            read = drawn
            for match in _TURNED.finditer(_classes(drawn)):
                start, end = match.span()
                read = read[:start] + _from_right(drawn[start:end]) + read[end:]
        # Fonts give the forms that letters take at the start, middle and end of a word.
        phrase.text = _SHAPED.sub(lambda form: unicodedata.normalize("NFKC", form[0]), read)


def as_drawn(text: str) -> str:
    """Turn text from the order in which it is read to the order in which it is drawn."""
    return _from_right(text) if RIGHT_TO_LEFT.search(text) else text


def is_mostly_right_to_left(text: str) -> bool:
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return False
    classes = _classes(text)
    return classes.count("R") > classes.count("L")


def _classes(text: str) -> str:
    return "".join(
        _CLASSES.get(unicodedata.bidirectional(c), " " if c == " " else "n") for c in text
    )


def _from_right(drawn: str) -> str:
    """Reverse all but numbers and Latin words."""
    islands = _ARABIC_ISLAND if _ARABIC.search(drawn) else _HEBREW_ISLAND
    parts: list[tuple[str, bool]] = []
    done = 0
    for match in islands.finditer(_classes(drawn)):
        island = drawn[match.start() : match.end()]
        # `40 kW` and `kW 40` are drawn alike, and only the first is ever meant.
        if quantity := _UNIT_THEN_NUMBER.fullmatch(island):
            island = f"{quantity[2]} {quantity[1]}"
        parts += [(drawn[done : match.start()][::-1], True), (island, False)]
        done = match.end()
    parts.append((drawn[done:][::-1], True))
    parts.reverse()
    mirrored = "".join(text.translate(_MIRRORED) if turned else text for text, turned in parts)
    # Some writers name a mirrored bracket by its shape, and others by its meaning.
    return "".join(text for text, _ in parts) if _CLOSED_FIRST.fullmatch(mirrored) else mirrored
