"""The choices that all jobs share."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from factmine.errors import UsageError
from factmine_ingest.options import Ocr, ReadOptions

Progress = Callable[[str, int, int], None]
"""Told a stage's name, the steps done, and the steps known so far. Any thread may call it."""

_LAST_PAGE = 10**9


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """How files are read."""

    ocr: Literal["auto", "always", "never"] | Ocr = "auto"
    lang: str | None = None
    pages: str | None = None
    """Such as `1-5,9,20-`."""
    password: str | None = field(default=None, repr=False)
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
    """Up to both, input is read directly."""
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
    """`PROVIDER/NAME`, where the provider is `openai`, `ollama` or `anthropic`."""
    base_url: str | None = None
    budget: int | None = None
    """The most tokens to spend, input and output together."""
    concurrency: int = 4
    timeout: float = 120
    """Seconds for one call."""
    dry_run: bool = False
    depth: int = 1
    """Levels of calls that `ask` may make for one batch; a call at the last cannot delegate."""

    def __post_init__(self) -> None:
        if self.concurrency < 1 or self.timeout <= 0 or (self.budget or 0) < 0:
            raise UsageError("--concurrency, --timeout and --budget must be positive")
        if not 1 <= self.depth <= 3:
            raise UsageError("--depth is 1, 2 or 3")


def _page_range(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*(?:([-–])\s*(\d{0,9})\s*)?", text)
    if found:
        first = int(found[1])
        last = int(found[3] or _LAST_PAGE) if found[2] else first
        if 1 <= first <= last:
            return first, last
    raise UsageError(f"--pages takes pages from 1, as in 1-5,9,20-; {text!r} is not such a range")
