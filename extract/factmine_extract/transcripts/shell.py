"""What a shell command does to files, as far as its words tell."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

_LOOKING = re.compile(
    r"cat|head|tail|less|more|nl|bat|sed|awk|[ef]?grep|rg|ag|ack|jq|yq|diff|xxd|od|cut|strings|gh"
    r"|type|gc|get-content|select-string|git (?:show|diff|log|blame|grep)"
)
_CREATING = re.compile(r"cp|mv|touch|git mv")
_IDLE = re.compile(
    r"cd|pushd|popd|pwd|ls|dir|tree|find|fd|wc|sort|uniq|tr|stat|file|du|df|which|whoami|date|echo|printf"
    r"|mkdir|rmdir|rm|ln|chmod|chown|export|set|unset|source|\.|sleep|true|false|test|\[\[?|kill|pkill|ps"
    r"|for|done|fi|\}|exit|tee|patch|apply_?patch|get-childitem|git(?: .*)?"
    r"|(?:python3?|pip3?|npm|pnpm|yarn|uv|poetry|apt|apt-get|brew|conda)"
    r" (?:install|i|add|sync|list|show|pip|activate)"
)
"""Any other program is taken to test, build or run something: no list of those could be whole."""
_WRAPPER = re.compile(
    r"\w+=.*|sudo|env|time|timeout|nohup|xargs|do|then|else|if|while|until|[!{]|-.*|\d+[smh]?"
)
_SHELL = re.compile(r"(?:ba|z|da)?sh|pwsh|powershell")
_HEREDOC = re.compile(r"<<-? *(['\"]?)(\w+)\1([^\n]*)\n.*?^\s*\2$", re.DOTALL | re.MULTILINE)
_NOISE = re.compile(r"\\\n|\d?>&\d|[\d&]?> */dev/null|^ *#.*", re.MULTILINE)
_IN_PLACE = re.compile(r"-[a-zA-Z]{0,3}i.*|--in-place.*")
_SCRIPT = re.compile(r"\b(?:python[\d.]*|node|ruby|perl) +(?:-[ce]\b|-? *<<)")
_SCRIPT_WRITES = re.compile(r"write_text\(|writeFile|open\([^()\n]*, *['\"][wa]")
_NEEDS_CHECK = re.compile(r"\.(?!log|txt|out|diff|patch)\w+$")
"""The suffix of a written file that is more than saved output."""
QUOTED_PATH = re.compile(r"['\"]([\w./-]+\.\w+)['\"]")
_SEPARATORS = "();|&\n"


@dataclass(slots=True)
class Effects:
    read: list[str] = field(default_factory=list)
    """Paths or globs."""
    written: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    looks: bool = False
    checks: bool = False
    """Whether it runs a check after its last change to a file."""
    waits: bool = False


@lru_cache(maxsize=256)
def effects_of(command: str) -> Effects:
    effects = Effects()
    try:
        for words in _simple_commands(command):
            _add(effects, words, command)
    except ValueError:
        # Quoting that only a real shell follows. The agent gets the benefit of the doubt.
        return Effects(read=re.findall(r"[\w./-]+", command), checks=True)
    return effects


def _simple_commands(command: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(
        _NOISE.sub(" ", _HEREDOC.sub(r"\3", command)),
        posix=True,
        punctuation_chars=_SEPARATORS + ">",
    )
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    words: list[str] = []
    for word in (*lexer, ";"):
        if word and not word.strip(_SEPARATORS):
            if words:
                yield words
            words = []
        elif words or not _WRAPPER.fullmatch(word):
            words.append(word)


def _add(effects: Effects, words: list[str], command: str) -> None:
    program = re.split(r"[/\\]", words[0])[-1].lower().removesuffix(".exe")
    if _SHELL.fullmatch(program) and len(words) > 2 and re.fullmatch(r"-l?c|-Command", words[-2]):
        for inner in _simple_commands(words[-1]):
            _add(effects, inner, words[-1])
        return
    end = next((n for n, word in enumerate(words) if word in (">", ">>")), len(words))
    operands = [word for word in words[1:end] if word and not word.startswith("-")]
    names = [
        program,
        *(f"{program} {operand}" for operand in operands[: 2 if program == "git" else 1]),
    ]
    targets = words[end + 1 : end + 2] + (operands if program == "tee" else [])
    effects.waits |= program == "sleep"
    if program in ("sed", "perl") and any(map(_IN_PLACE.fullmatch, words[1:end])):
        _add_in_place_edit(effects, operands[1:])
    elif any(map(_LOOKING.fullmatch, names)):
        effects.looks = True
        effects.read += [operand.rpartition(":")[2] for operand in operands]
    elif any(map(_CREATING.fullmatch, names)) or program == "for":
        effects.read += operands
    elif not any(map(_IDLE.fullmatch, names)):
        _add_run(effects, command)
        return
    effects.written += targets
    effects.checks &= not any(map(_NEEDS_CHECK.search, targets))


def _add_in_place_edit(effects: Effects, paths: list[str]) -> None:
    # One change to many files is made without reading them on purpose.
    is_single = len(paths) == 1 and not re.search(r"[*${]", paths[0])
    (effects.edited if is_single else effects.written).extend(paths)
    effects.checks = False


def _add_run(effects: Effects, command: str) -> None:
    paths = QUOTED_PATH.findall(command) if _SCRIPT.search(command) else []
    # A script that rewrites a file is an edit. Any run after it is a check.
    if paths and _SCRIPT_WRITES.search(command) and paths[0] not in effects.written:
        effects.written += paths
        effects.checks = False
    else:
        effects.read += paths
        effects.checks = True
