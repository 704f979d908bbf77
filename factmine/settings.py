"""The choices that all jobs share."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from factmine.errors import UsageError
from factmine_extract.statements.records.hints import ColumnRole, Example, Hints
from factmine_ingest.read_options import Ocr, ReadOptions

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

Progress = Callable[[str, int, int], None]
"""A callback that gets a stage's name, the steps done, and the steps known so far.

Any thread may call it."""

AGENT = "agent"
"""The model name which means that whoever runs the job answers its calls."""
_LAST_PAGE = 10**9


@dataclass(frozen=True, slots=True)
class FileSettings:
    """How the files that match a glob print their requirements."""

    glob: str
    """As in a .gitignore: with no slash, it matches a name in any folder."""
    id_pattern: str | None = None
    columns: Sequence[str] = ()
    folder: Path = Path()
    """Where a glob with a slash starts."""
    examples: Sequence[str] = ()

    def __post_init__(self) -> None:
        compile_glob(self.glob)
        parse_hints(self.id_pattern, self.columns, self.examples)


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """How files are read."""

    ocr: Literal["auto", "always", "never"] | Ocr = "auto"
    lang: str | None = None
    pages: str | None = None
    """Such as `1-5,9,20-`."""
    password: str | None = field(default=None, repr=False)
    id_pattern: str | None = None
    """An RE2 pattern that matches the whole of a requirement's id."""
    columns: Sequence[str] = ()
    """Each as `ROLE=HEADER`, where the role is id, text, title, condition or attribute."""
    examples: Sequence[str] = ()
    """Each as `ID=first words ... last words`: one requirement, as a document prints it."""
    files: Sequence[FileSettings] = ()
    """`id_pattern`, `columns` and `examples` for some files only.

    The last match outranks the rest."""
    aliases: Sequence[tuple[str, str]] = ()
    """For `table`: a field's name, and one more label that it goes by."""
    jobs: int | None = None
    """Worker processes; one for each core by default."""
    cache: bool = True
    local_models: str = "hub"
    """Where the small models come from: `hub`, `none` or a folder."""
    cache_megabytes: int = 4096
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers then do the reading."""
    direct_bytes: int = 256 * 1024
    direct_lines: int = 5000
    """Input within both of these limits is read directly."""
    one_call_files: int = 30
    """Up to so many small files go to a model in one call."""
    exclude: tuple[Path, ...] = ()
    """Files and folders to pass over where they lie inside the input."""
    root: Path | None = None
    """A resolved folder. Paths are relative to it, and nothing outside it is read."""
    progress: Progress | None = None

    def __post_init__(self) -> None:
        if self.ocr not in list(Ocr):
            raise UsageError(f"--ocr is auto, always or never, not {self.ocr!r}")
        if self.jobs is not None and self.jobs < 1:
            raise UsageError("--jobs must be 1 or more")
        if self.lang is not None and not re.fullmatch(r"[\w/]+(\+[\w/]+)*", self.lang):
            raise UsageError(
                f"--lang takes Tesseract's names, as in deu or eng+fra, not {self.lang!r}"
            )
        if self.local_models not in ("hub", "none") and not Path(self.local_models).is_dir():
            raise UsageError(f"--local-models is hub, none or a folder, not {self.local_models!r}")
        self.read_options()
        parse_hints(self.id_pattern, self.columns, self.examples)

    @property
    def workers(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.jobs or cores or 1

    def read_options(self) -> ReadOptions:
        ranges = tuple(map(_page_range, self.pages.split(","))) if self.pages is not None else ()
        return ReadOptions(Ocr(self.ocr), self.lang, ranges, self.password)


@dataclass(frozen=True, slots=True)
class ModelSettings:
    """A language model to ask, beside the rules. Passing one sends document text to it."""

    name: str
    """`PROVIDER/NAME`, with a provider such as `openai`, `ollama` or `anthropic`."""
    base_url: str | None = None
    budget: int | None = None
    """The most tokens to spend, input and output together."""
    concurrency: int = 4
    timeout: float = 120
    """Seconds for one call."""
    dry_run: bool = False
    depth: int = 1
    """Levels of calls that `ask` may make for one batch; a call at the last cannot delegate."""
    tasks: str | os.PathLike[str] | None = None
    """With the name `agent`: the folder for each call's task file, and for the reply to it."""

    def __post_init__(self) -> None:
        if self.concurrency < 1 or self.timeout <= 0 or (self.budget or 0) < 0:
            raise UsageError("--concurrency, --timeout and --budget must be positive")
        if not 1 <= self.depth <= 3:
            raise UsageError("--depth is 1, 2 or 3")
        if self.name.lower() != AGENT:
            if self.tasks is not None:
                raise UsageError("--tasks needs --model agent")
        elif not self.tasks:
            raise UsageError("--model agent needs --tasks DIR, a folder for tasks and replies")
        elif self.base_url:
            raise UsageError("--model agent asks no server; leave out --base-url")

    @property
    def task_folder(self) -> Path | None:
        return Path(self.tasks).expanduser() if self.tasks else None


def parse_hints(id_pattern: str | None, columns: Sequence[str], examples: Sequence[str]) -> Hints:
    if id_pattern is not None:
        from factmine_ingest.bulk.matching import PatternError, compile_regex

        if not id_pattern.strip():
            raise UsageError("--id-pattern is empty; give a pattern such as 'REQ-[0-9]+'")
        try:
            compile_regex(id_pattern)
        except PatternError as error:
            raise UsageError(f"--id-pattern: {error}") from error
    hints = Hints(
        id_pattern,
        tuple(map(_column, [columns] if isinstance(columns, str) else columns)),
        tuple(map(_example, [examples] if isinstance(examples, str) else examples)),
    )
    for role, header in hints.columns:
        if (first := hints.role_of(header)) is not role:
            raise UsageError(f"--column makes {header!r} both {first} and {role}; keep one")
    return hints


@cache
def compile_glob(glob: str) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines([glob.removeprefix(".") if glob.startswith("./") else glob])
    except (ValueError, re.error) as error:
        raise UsageError(f"{glob!r} is no glob; write one such as specs/*.xlsx") from error


def _column(text: str) -> tuple[ColumnRole, str]:
    role, _, header = (part.strip() for part in text.partition("="))
    if role.lower() not in list(ColumnRole) or not header:
        raise UsageError(
            f"--column takes ROLE=HEADER, with a role among {', '.join(ColumnRole)}; not {text!r}"
        )
    return ColumnRole(role.lower()), header


def _example(text: str) -> Example:
    label, _, words = (part.strip() for part in text.partition("="))
    parts = [part.strip() for part in re.split(r"\.{3,}|…", words)]
    if not all(re.search(r"\w", part) for part in (label, parts[0], parts[-1])):
        raise UsageError(
            f"--example takes 'ID=first words ... last words', as they are printed; not {text!r}"
        )
    return Example(label, parts[0], parts[-1] if parts[1:] else "")


def _page_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*(?:([-–])\s*(\d{0,9})\s*)?", text)
    if match:
        first = int(match[1])
        last = int(match[3] or _LAST_PAGE) if match[2] else first
        if 1 <= first <= last:
            return first, last
    raise UsageError(f"--pages takes pages from 1, as in 1-5,9,20-; {text!r} is not such a range")
