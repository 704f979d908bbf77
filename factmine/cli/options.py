"""Groups of options that several commands share."""

import glob
import inspect
import logging
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, is_dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from factmine.cli.config import load_file_settings, load_task_folder
from factmine.errors import UsageError
from factmine.settings import AGENT, ModelSettings, Progress, Settings
from factmine_ingest.debug_log import LOGGER
from factmine_ingest.read_options import Ocr


def expanded(names: list[str]) -> list[str]:
    """Fill in `*` and `?`, which the shells of Windows leave to the program.

    A file of exactly that name comes first, and brackets are only ever part of a name."""
    paths = []
    for name in names:
        is_pattern = (
            ("*" in name or "?" in name) and "://" not in name and not os.path.lexists(name)
        )
        pattern = os.path.expanduser(name).replace("[", "[[]")  # noqa: PTH111
        paths += (is_pattern and sorted(glob.glob(pattern))) or [name]  # noqa: PTH207
    return paths


Paths = Annotated[
    list[str], Argument(help="Files, folders or URLs.", show_default=False, callback=expanded)
]
Fields = Annotated[
    list[str] | None,
    Option("--field", metavar="NAME[:TYPE[:UNIT]]", help="A column; repeat it for more."),
]
Schema = Annotated[
    Path | None, Option(help="A list of fields or a JSON Schema: JSON, YAML or TOML.")
]
FailOnChange = Annotated[bool, Option("--fail-on-change", help="Exit with 4 if anything changed.")]
_DEFAULTS = Settings()


def _start_log(wanted: bool) -> bool:
    if wanted:
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
        LOGGER.addHandler(handler)
        LOGGER.setLevel(logging.DEBUG)
        LOGGER.propagate = False  # A library may give the root logger a handler of its own.
    return wanted


@dataclass(frozen=True)
class ReadingOptions:
    ocr: Annotated[Ocr, Option(help="When to read pages by OCR.", case_sensitive=False)] = Ocr.AUTO
    lang: Annotated[str | None, Option(help="OCR language, such as deu or eng+fra.")] = None
    pages: Annotated[str | None, Option(help="Pages of PDFs and TIFFs, as in 1-5,9,20-.")] = None
    password: Annotated[
        str | None, Option(help="For locked files.", envvar="FACTMINE_PASSWORD")
    ] = None
    jobs: Annotated[int | None, Option(help="Worker processes; one per core if unset.")] = None
    scheduler: Annotated[str | None, Option(help="Work on the Dask cluster at this address.")] = (
        None
    )
    no_cache: Annotated[bool, Option("--no-cache", help="Neither read nor write the cache.")] = (
        False
    )
    local_models: Annotated[
        str,
        Option(
            help="Where the small models come from: hub, none or a folder.",
            envvar="FACTMINE_LOCAL_MODELS",
        ),
    ] = _DEFAULTS.local_models
    verbose: Annotated[
        bool,
        Option(
            "--verbose", "-v", help="Log each file, page and crash on stderr.", callback=_start_log
        ),
    ] = False
    # These are mostly set once, in factmine.toml.
    cache_megabytes: Annotated[int, Option(hidden=True, min=0)] = _DEFAULTS.cache_megabytes
    direct_bytes: Annotated[int, Option(hidden=True, min=0)] = _DEFAULTS.direct_bytes
    direct_lines: Annotated[int, Option(hidden=True, min=0)] = _DEFAULTS.direct_lines
    one_call_files: Annotated[int, Option(hidden=True, min=0)] = _DEFAULTS.one_call_files

    def settings(self, progress: Progress | None = None) -> Settings:
        given = {field.name: getattr(self, field.name) for field in fields(ReadingOptions)}
        del given["verbose"]
        return Settings(cache=not given.pop("no_cache"), progress=progress, **given)


@dataclass(frozen=True)
class RequirementOptions(ReadingOptions):
    """The reading options of the commands that read requirements."""

    example: Annotated[
        list[str] | None,
        Option(
            metavar="ID=WORDS",
            help="One requirement as it is printed: 'ID=first words ... last words'; repeatable.",
        ),
    ] = None
    id_pattern: Annotated[
        str | None, Option(metavar="REGEX", help="An RE2 pattern for a requirement's whole id.")
    ] = None
    column: Annotated[
        list[str] | None,
        Option(
            metavar="ROLE=HEADER",
            help="What a column holds: id, text, title, condition or attribute; repeatable.",
        ),
    ] = None

    def settings(self, progress: Progress | None = None) -> Settings:
        return replace(
            super().settings(progress),
            id_pattern=self.id_pattern,
            columns=tuple(self.column or ()),
            examples=tuple(self.example or ()),
            files=load_file_settings(),
        )


@dataclass(frozen=True)
class ModelOptions:
    model: Annotated[
        str | None,
        Option(
            metavar="PROVIDER/NAME",
            help="Also ask it, sending it the documents' text; or agent, with --tasks.",
        ),
    ] = None
    tasks: Annotated[
        Path | None,
        Option(metavar="DIR", help="With --model agent: write calls here, and read the replies."),
    ] = None
    base_url: Annotated[str | None, Option(help="The model server's address.")] = None
    budget: Annotated[int | None, Option(help="The most tokens to spend.")] = None
    concurrency: Annotated[int, Option(help="Calls at a time.")] = 4
    timeout: Annotated[float, Option(help="Seconds for one call.")] = 120
    dry_run: Annotated[bool, Option("--dry-run", help="Count calls and tokens; send nothing.")] = (
        False
    )

    def settings(self, depth: int = 1) -> ModelSettings | None:
        given = asdict(self)
        if name := given.pop("model"):
            if name.lower() == AGENT:
                given["tasks"] = self.tasks or load_task_folder()
            return ModelSettings(name, depth=depth, **given)
        if self.tasks:
            raise UsageError("--tasks needs --model agent")
        if self.base_url or self.dry_run:
            raise UsageError("--base-url and --dry-run need --model PROVIDER/NAME")
        return None


Force = Annotated[
    bool,
    Option("--force", help="Replace an output that factmine did not write, or that was edited."),
]


@dataclass(frozen=True)
class OutputOptions:
    format: Annotated[str | None, Option("--format", "-f", help="table or json.")] = None
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write to a file; its suffix picks the format.")
    ] = None
    force: Force = False


@dataclass(frozen=True)
class ResultOptions(OutputOptions):
    format: Annotated[
        str | None,
        Option(
            "--format", "-f", help="table, json, jsonl, markdown, csv, html, xlsx, docx or reqif."
        ),
    ] = None
    open: Annotated[bool, Option("--open", help="Open the file, or else an HTML report.")] = False
    previous: Annotated[
        Path | None, Option(help="Carry over a matrix's answers, or apply saved decisions.")
    ] = None
    all_pages: Annotated[
        bool, Option("--all-pages", help="Put uncited files and pages in a report too.")
    ] = False
    highlight: Annotated[
        Path | None,
        Option(metavar="DIR", help="Copy the PDFs here, with the evidence highlighted."),
    ] = None


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take each group as one parameter, while Typer sees the single options."""
    declared = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        n: p.annotation for n, p in declared.items() if is_dataclass(p.annotation)
    }

    @wraps(command)
    def regroup(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    flat = [p for name, p in declared.items() if name not in groups]
    flat += [p for group in groups.values() for p in inspect.signature(group).parameters.values()]
    flat = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in flat]
    regroup.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    regroup.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return regroup
