"""The commands that look after an installation."""

from collections.abc import Iterable
from typing import Annotated, Literal

from typer import Argument, Option

from factmine.cli.options import ModelOptions, ReadingOptions
from factmine.errors import UsageError
from factmine.settings import AGENT, Settings


def doctor(
    reading: ReadingOptions,
    model: Annotated[
        str | None,
        Option(metavar="PROVIDER/NAME", help="Also make one small call of each kind to it."),
    ] = None,
    base_url: Annotated[str | None, Option(help="The model server's address.")] = None,
    timeout: Annotated[float, Option(help="Seconds for one call.")] = ModelOptions.timeout,
) -> None:
    """Check Tesseract, its languages, the local models, the cache and any --model.

    Example: factmine doctor --model ollama/qwen3
    """
    from factmine.cli.health import findings

    if model and model.lower() == AGENT:
        raise UsageError("--model agent has no server to check; name PROVIDER/NAME")
    asked = ModelOptions(model, base_url=base_url, timeout=timeout).settings()
    _print_findings(findings(reading.settings()), "note")
    if asked:
        from factmine.cli.model_check import call_findings

        if not _print_findings(call_findings(asked), "FAIL"):
            raise SystemExit(1)


def _print_findings(findings: Iterable[tuple[bool, str, str]], fault: str) -> bool:
    """Print the findings, and return whether all was well."""
    is_all_well = True
    for is_well, subject, detail in findings:
        print(f"{'ok' if is_well else fault:<4}  {subject:<12} {detail}")
        is_all_well &= is_well
    return is_all_well


def cache(
    action: Annotated[Literal["show", "prune", "clear"], Argument(help="What to do.")] = "show",
    cache_megabytes: Annotated[
        int, Option("--megabytes", min=0, help="The size to prune down to.")
    ] = Settings().cache_megabytes,
) -> None:
    """Show, prune or clear the cache.

    Example: factmine cache prune --megabytes 500
    """
    from factmine.cli.health import cache_summary
    from factmine.exports.terminal import in_bytes
    from factmine.runtime.cache import Cache, cache_folder

    store = Cache(cache_folder())
    if action != "show":
        print(f"Freed {in_bytes(store.prune(cache_megabytes if action == 'prune' else 0))}.")
    print(cache_summary(store, cache_megabytes))


def schema() -> None:
    """Print the JSON Schema of a result.

    Example: factmine schema > result.schema.json
    """
    import json

    from factmine.jobs.result import Result

    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    print(json.dumps(dialect | Result.model_json_schema(mode="serialization"), indent=1))


COMMANDS = (doctor, cache, schema)
