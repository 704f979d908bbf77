"""Groups of options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from factmine.errors import UsageError
from factmine.settings import ModelSettings, Progress, Settings
from factmine_ingest.options import Ocr

Paths = Annotated[list[Path], Argument(help="Files and folders.", show_default=False)]


def _option(panel: str, text: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=text, rich_help_panel=panel, **more)


@dataclass(frozen=True)
class ReadingOptions:
    ocr: Annotated[Ocr, _option("Reading", "When to read pages by OCR.", case_sensitive=False)] = (
        Ocr.AUTO
    )
    lang: Annotated[str | None, _option("Reading", "OCR language, such as deu or eng+fra.")] = None
    pages: Annotated[
        str | None, _option("Reading", "Pages of PDFs and TIFFs, as in 1-5,9,20-.")
    ] = None
    password: Annotated[
        str | None, _option("Reading", "For locked files.", envvar="FACTMINE_PASSWORD")
    ] = None
    jobs: Annotated[int | None, _option("Reading", "Worker processes; one per core if unset.")] = (
        None
    )
    no_cache: Annotated[
        bool, _option("Reading", "Neither read nor write the cache.", "--no-cache")
    ] = False

    def settings(self, progress: Progress) -> Settings:
        return Settings(
            ocr=self.ocr,
            lang=self.lang,
            pages=self.pages,
            password=self.password,
            jobs=self.jobs,
            cache=not self.no_cache,
            progress=progress,
        )


@dataclass(frozen=True)
class ModelOptions:
    model: Annotated[
        str | None, _option("Model", "Also ask PROVIDER/NAME, sending it the documents' text.")
    ] = None
    base_url: Annotated[str | None, _option("Model", "The model server's address.")] = None
    budget: Annotated[int | None, _option("Model", "The most tokens to spend.")] = None
    concurrency: Annotated[int, _option("Model", "Calls at a time.")] = 4
    timeout: Annotated[float, _option("Model", "Seconds for one call.")] = 120
    dry_run: Annotated[
        bool, _option("Model", "Count calls and tokens; send nothing.", "--dry-run")
    ] = False

    def settings(self) -> ModelSettings | None:
        if self.model is not None:
            return ModelSettings(
                self.model, self.base_url, self.budget, self.concurrency, self.timeout, self.dry_run
            )
        if self != ModelOptions():
            raise UsageError(
                "--base-url, --budget, --dry-run and the like need --model PROVIDER/NAME"
            )
        return None


@dataclass(frozen=True)
class OutputOptions:
    format: Annotated[
        str | None,
        _option("Output", "table or json; facts also as jsonl, markdown or csv.", "--format", "-f"),
    ] = None
    output: Annotated[
        Path | None,
        _option("Output", "Write to a file; its suffix picks the format.", "--output", "-o"),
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
