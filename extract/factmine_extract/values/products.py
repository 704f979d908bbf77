"""What a document calls its product or its company, and which words of a sentence name it."""

import re
from itertools import pairwise, takewhile

from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Block, Document, Kind

FRONT = 1500
"""Characters in which a document says what it is about."""
_FIRST_BLOCKS, _LONGEST_TITLE = 3, 100
_SHORTEST_ORDER_CODE = 6
_WORD = re.compile(r"[^\W_]+(?:[-./][^\W_]+)*")
_SPELLINGS: dict[str, str] = WORDS.table("fields.abbreviations")
_ABBREVIATION = re.compile(r"\b[A-Z]{3}\b")
_POSSESSIVE = re.compile(rf"{WORDS.pattern('fields.owner_ending')}$")
_CODE = re.compile(r"(?=.*[^\W\d_].*\d)[^\W_][\w./‐‑–-]*")
_NAMED = re.compile(
    rf"^\W*(?:\w+ )?{WORDS.pattern('fields.own_name')}[ \t]*[:\t\n][\s:]*([^\n]{{2,100}})",
    re.IGNORECASE | re.MULTILINE,
)


def name_words(text: str) -> list[str]:
    """Return the words in lower case. KX-20-5 is one word, so KX-20-6 shares nothing with it."""
    found: list[str] = []
    for word in _WORD.findall(text.casefold()):
        if any(map(str.isdigit, word)):
            parts = re.split(r"/(?=[^\W\d]+\d)", word)
            found += (re.sub(r"(?<!\d)[-./]|[-./](?!\d)", "", part) for part in parts)
        else:
            found += (_SPELLINGS.get(part, part) for part in re.split(r"[-./]", word))
    return found


def is_code(word: str) -> bool:
    return any(map(str.isdigit, word))


def is_part_code(word: str) -> bool:
    """Whether it is a code such as a part number. A figure with its unit is not."""
    return _CODE.fullmatch(word) is not None


def codes_in(text: str) -> list[str]:
    return [word for word in map(bare_word, text.split()) if is_part_code(word)]


def is_spelled_in(name: str, text: str) -> bool:
    """Whether the text has the name as whole words, whatever its case, hyphens and spaces."""
    body = r"[-_ ./‐‑–]?".join(re.escape(sign) for sign in name if sign.isalnum())
    return bool(body and re.search(rf"(?<![^\W_]){body}(?![^\W_])", text, re.IGNORECASE))


def bare_word(word: str) -> str:
    owner = _POSSESSIVE.sub(lambda end: end[0][:-1] if end[0][0].isalpha() else "", word)
    return owner.strip(',.:;()"“”®™')


def file_stem(source: str) -> str:
    return re.split(r"[/\\]", source)[-1].rpartition(".")[0]


def front_blocks(document: Document) -> list[Block]:
    return list(takewhile(lambda block: block.span.start < FRONT, document.blocks))


class ProductNames:
    """The names in a file's name, in its titles, and beside a label such as "Product name"."""

    def __init__(self, document: Document, source: str) -> None:
        stem, front = file_stem(source), front_blocks(document)
        titles = [
            document[block.span]
            for position, block in enumerate(front)
            if block.kind is Kind.HEADING or (position < _FIRST_BLOCKS and not block.cells)
            if block.span.end - block.span.start < _LONGEST_TITLE
        ]
        stated = [found[1] for found in _NAMED.finditer(document.text, 0, 2 * FRONT)]
        self.opening = frozenset(name_words(document.text[:FRONT]))
        # A file is often named by the order code, which adds the packing to the part's number.
        ordered = "".join(filter(str.isalnum, stem.casefold()))
        codes = [
            word
            for word in self.opening
            if is_code(word) and len(word) >= _SHORTEST_ORDER_CODE
            if ordered.startswith("".join(filter(str.isalnum, word)))
        ]
        names = [name_words(name) for name in (stem, *titles, *stated, *codes)]
        self.words = {word for name in names for word in name}
        self.stated = frozenset(name_words(" ".join(stated)))
        """The words beside such a label."""
        self._shortened = [
            re.compile(".*".join(word.lower())) for word in _ABBREVIATION.findall(" ".join(stated))
        ]
        self._pairs = {pair for name in names for pair in pairwise(name)}

    def opening_name(self, phrase: str) -> list[str]:
        """Return the first words of a phrase, as far as they are those of a name."""
        name: list[str] = []
        words = name_words(phrase)
        is_long = len(self.stated.intersection(words)) > 1
        for word in words:
            # A bare number is a name only after the word that it follows in the document.
            if word[0].isdigit() and not any(map(str.isalpha, word)):
                is_known = bool(name) and (name[-1], word) in self._pairs
            else:
                is_known = word in self.words or (is_long and self._spells_out(word))
            if not is_known:
                break
            name.append(word)
        return name

    def _spells_out(self, word: str) -> bool:
        """Whether the word spells out an abbreviation in a name, as "flavor" does FLV."""
        return any(short.match(word) for short in self._shortened)
