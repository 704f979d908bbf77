"""Comments that mark work to do. Pygments tells them from strings."""

import re
from collections.abc import Iterator

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename

from factmine_extract.code.source import SourceFile
from factmine_extract.excerpt import Excerpt, Place
from factmine_extract.text.languages import WORDS

_PRIORITIES = {"FIXME": "high", "BUG": "high", "XXX": "medium", "HACK": "medium", "TODO": "low"}
_MARK = re.compile(rf"\b({'|'.join(_PRIORITIES)})\b|(?<![\w.])(?i:(TODO|FIXME))(?=[:(])")
_URGENT = re.compile(rf"\b{WORDS.pattern('code.urgent')}\b|!!", re.IGNORECASE)
_DELIMITERS = re.compile(r"^[\s#/*;!<%-]+|\s*(?:\*+/|-->)\s*$")


def todos(file: SourceFile) -> Iterator[Excerpt]:
    lexer = find_lexer_class_for_filename(file.name, file.text) if _MARK.search(file.text) else None
    comments = _comments(file.text, lexer()) if lexer else {}
    for number, comment in comments.items():
        if (mark := _MARK.search(comment)) is None:
            continue
        words, last = [_DELIMITERS.sub("", comment)], number
        while not words[-1].endswith((".", "?")) and _continues(file, comments, last + 1):
            words.append(_DELIMITERS.sub("", comments[last := last + 1]))
        claim, tag = " ".join(words), mark[0].upper()
        details = file.context(number) | {
            "tag": tag,
            "priority": "high" if _URGENT.search(claim) else _PRIORITIES[tag],
            "rests_on": "comments",
        }
        yield Excerpt((Place(range(number, last + 1), mark[0]),), claim, file.module, details)


def _comments(text: str, lexer: Lexer) -> dict[int, str]:
    """Map each line number to the comment on that line."""
    comments: dict[int, str] = {}
    number = 1
    for _, kind, token in lexer.get_tokens_unprocessed(text + "\n"):
        if str(kind).startswith("Token.Comment") and "Preproc" not in str(kind):
            for offset, part in enumerate(token.split("\n")):
                comments[number + offset] = comments.get(number + offset, "") + part
        number += token.count("\n")
    return comments


def _continues(file: SourceFile, comments: dict[int, str], number: int) -> bool:
    comment = comments.get(number, "")
    is_alone = bool(comment) and comment.strip() == file.lines[number - 1].strip()
    return is_alone and _DELIMITERS.sub("", comment)[:1].islower() and not _MARK.search(comment)
