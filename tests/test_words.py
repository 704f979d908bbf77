"""No language's words stay in Python files: they are data, in each package's `languages/`.

A word is a run of three letters or more that a spelling dictionary of one of our languages holds.
In capitals it is taken for an acronym, unless it is a function word: a stop word, a negation or a
modal. Two kinds of string decide how text is read, and so may hold no word:

- one that is built into a regular expression;
- one in a list of words: a string that is split or stemmed, or a collection with two function
  words or more. Other collections are taken for the names of keys and options.
"""

import ast
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pytest
from spellchecker import SpellChecker

from factmine_extract.text.languages import languages

ROOT = Path(__file__).parent.parent
PACKAGES = (
    "ingest/factmine_ingest",
    "extract/factmine_extract",
    "facts/factmine_facts",
    "factmine",
)

FORMATS = {
    "extract/factmine_extract/code/guards.py": "programming languages",
    "extract/factmine_extract/code/entry_points.py": "programming languages",
    "extract/factmine_extract/values/label_units.py": "symbols of units",
    "extract/factmine_extract/llm/chosen_model.py": "the paths of model servers",
    "extract/factmine_extract/llm/forms.py": "the tags of a model's reasoning",
    "extract/factmine_extract/llm/server_errors.py": "the errors of model servers",
    "extract/factmine_extract/logs/levels.py": "the levels and keys of log formats",
    "extract/factmine_extract/logs/log_records.py": "stack traces",
    "extract/factmine_extract/logs/stamps.py": "the keys of log formats",
    "extract/factmine_extract/text/unit_conversion.py": "symbols of units",
    "extract/factmine_extract/text/units.py": "symbols of units",
    "extract/factmine_extract/transcripts/actions.py": "patches",
    "extract/factmine_extract/transcripts/formats/chat.py": "the headers of a command's output",
    "extract/factmine_extract/transcripts/formats/codex.py": "Codex's scripts",
    "extract/factmine_extract/transcripts/formats/mini_swe_agent.py": "fenced commands",
    "extract/factmine_extract/transcripts/shell.py": "shell commands",
    "factmine/exports/drafts.py": "our own citations",
    "factmine/exports/workbook/updating.py": "the XML of a workbook",
    "factmine/output_marks.py": "the forms of our own outputs",
    "factmine/review/deciding.py": "our own notices",
    "factmine/review/left_behind.py": "the parts of a workbook",
    "factmine/runtime/cache.py": "the cache's file names",
    "ingest/factmine_ingest/discovery.py": "the names of our own task files",
    "ingest/factmine_ingest/file_names.py": "the names that Windows reserves",
    "ingest/factmine_ingest/formats.py": "file names",
    "ingest/factmine_ingest/locators.py": "our own addresses",
    "ingest/factmine_ingest/measuring.py": "the parts of Office files",
    "ingest/factmine_ingest/ocr/tesseract.py": "Tesseract's reports",
    "ingest/factmine_ingest/readers/html/parsing.py": "HTML",
    "ingest/factmine_ingest/readers/html/html_styles.py": "CSS",
    "ingest/factmine_ingest/readers/mail/message.py": "mail headers",
    "ingest/factmine_ingest/readers/mail/outlook.py": "mail headers",
    "ingest/factmine_ingest/readers/mail/mail_reader.py": "CSS",
    "ingest/factmine_ingest/readers/markup/asciidoc.py": "AsciiDoc",
    "ingest/factmine_ingest/readers/markup/latex_conditions.py": "LaTeX",
    "ingest/factmine_ingest/readers/markup/rst.py": "Sphinx",
    "ingest/factmine_ingest/readers/pdf/marks.py": "font names",
    "ingest/factmine_ingest/readers/pdf/damage.py": "MuPDF's warnings",
    "ingest/factmine_ingest/readers/pdf/pictures.py": "font names",
    "ingest/factmine_ingest/readers/pdf/symbols.py": "font names",
    "ingest/factmine_ingest/readers/word/word_reader.py": "Word's built-in styles",
    "ingest/factmine_ingest/readers/office/number_formats.py": "Excel's format codes",
    "ingest/factmine_ingest/readers/office/package_parts.py": "XML namespaces",
    "ingest/factmine_ingest/sniffing.py": "the signatures of files",
}
"""Files whose expressions spell the keywords of a format, with that format."""

_REGEX_SYNTAX = re.compile(
    r"\\N\{.*?\}|\\u\w{4}|\\x\w\w|\\.|\(\?P(?:<\w+>|=\w+)|\(\?\(\w+\)|\(\?[-a-z]+[:)]"
    r"|\[\^?\]?(?:\\.|[^\]])*\]"
)
_CUTTERS = ("name_of", "words", "stems", "content_stems", "compounds")


@cache
def dictionary() -> frozenset[str]:
    checkers = (SpellChecker(language=language.code) for language in languages())
    return frozenset(word for checker in checkers for word in checker.word_frequency.dictionary)


def words_in_source(source: str) -> set[str]:
    tree = ast.parse(source)
    patterns = (_REGEX_SYNTAX.sub(" ", text) for text in _patterns(tree))
    runs = re.findall(r"\b[^\W\d_]{3,}\b", " ".join([*patterns, *_word_lists(tree)]))
    spelled = {run.lower() for run in runs if not run.isupper() or _is_function_word(run.lower())}
    return spelled & dictionary()


def _patterns(tree: ast.Module) -> Iterator[str]:
    assigned: dict[str, list[ast.expr]] = {}
    for node in ast.walk(tree):
        match node:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                | ast.AugAssign(target=ast.Name(id=name), value=value)
            ):
                assigned.setdefault(name, []).append(value)
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(ast.Name("re" | "re2"), attr), [pattern, *_]):
                yield from _strings(pattern, assigned) if attr != "escape" else ()
            # An expression may reach `re` by a way that this does not follow.
            case ast.Constant(str(text)) if re.search(r"\(\?[:=!<]|\\b|\w\|\w+\|\w", text):
                yield text


def _strings(node: ast.expr, assigned: dict[str, list[ast.expr]]) -> Iterator[str]:
    """Yield the constants that an expression is put together from."""
    parts: list[ast.expr] = []
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.Constant(bytes(data)):
            yield data.decode("latin-1")
        case ast.Name(id=name):
            parts = assigned.pop(name, [])
        case ast.JoinedStr(parts) | ast.Tuple(parts) | ast.List(parts) | ast.Set(parts):
            pass
        case ast.Dict(keys):
            parts = [key for key in keys if key]
        case ast.FormattedValue(value):
            parts = [value]
        case ast.BinOp(left, _, right) | ast.IfExp(_, left, right):
            parts = [left, right]
        case ast.Call(ast.Attribute(attr="join"), arguments):
            parts = arguments
    for part in parts:
        yield from _strings(part, assigned)


def _word_lists(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(ast.Constant(str(text)), "split")):
                yield text
            case ast.Call(ast.Name(name), [ast.Constant(str(text)), *_]) if name in _CUTTERS:
                yield text
            case ast.Tuple(items) | ast.List(items) | ast.Set(items) | ast.Dict(items):
                texts = [i.value for i in items if isinstance(i, ast.Constant)]
                plain = [t.strip().lower() for t in texts if isinstance(t, str)]
                if sum(map(_is_function_word, set(plain))) > 1:
                    yield from plain


def _is_function_word(word: str) -> bool:
    return len(word) > 1 and any(
        word in language.stop_words
        or language.negations.fullmatch(word)
        or language.modals.pattern.fullmatch(word)
        for language in languages()
    )


@cache
def offenders() -> dict[str, set[str]]:
    paths = (path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    found = {p.relative_to(ROOT).as_posix(): words_in_source(p.read_text("utf-8")) for p in paths}
    return {path: words for path, words in found.items() if words}


def test_no_python_file_holds_a_languages_words() -> None:
    assert {p: words for p, words in offenders().items() if p not in FORMATS} == {}


def test_every_exempt_file_needs_to_be() -> None:
    assert FORMATS.keys() - offenders().keys() == set()


@pytest.mark.parametrize(
    "source",
    [
        r're.compile(r"\bshall\b")',
        're.match("MUST", text)',
        're.search("anforderung|exigence", text)',
        'cue = "unless"\nre.compile(rf"^{cue} ")',
        'CUES = ("minimum", "maximum")\nre.compile("|".join(CUES))',
        'CUES = {"date": r"^(?:when|deadline)"}',
        'word in ("not", "never")',
        '"mass weight".split()',
    ],
)
def test_words_are_found(source: str) -> None:
    assert words_in_source(source)


@pytest.mark.parametrize(
    "source",
    [
        r're.compile(r"(?P<number>\d+)[a-z]\s[ivx]")',
        "re.compile(rf\"{WORDS.pattern('text.months')} \")",
        're.compile("ISO|DIN")',
        'raise ValueError("the file is not there")',
        'row.get("type") in ("assistant", "user")',
    ],
)
def test_syntax_keys_and_messages_are_not_words(source: str) -> None:
    assert not words_in_source(source)
