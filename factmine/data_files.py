"""Read the small files that users write: schemas, recipes and settings."""

import json
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from factmine.errors import UsageError
from factmine_ingest.gaps import UnreadableError
from factmine_ingest.readers.decoding import read_text


def read_data(path: Path) -> Any:
    """Parse a JSON, YAML or TOML file."""
    import yaml

    parsers = {
        ".json": json.loads,
        ".toml": tomllib.loads,
        ".yaml": yaml.safe_load,
        ".yml": yaml.safe_load,
    }
    parse: Any = parsers.get(path.suffix.lower())
    if parse is None:
        raise UsageError(f"{path}: its name must end in .json, .yaml or .toml")
    try:
        return parse(read_text(path))
    except OSError as error:
        raise UsageError(f"{path}: cannot be opened ({error.strerror}); check the path") from error
    except (ValueError, yaml.YAMLError, RecursionError, UnreadableError) as error:
        detail = " ".join(str(error).split())[:200]
        raise UsageError(
            f"{path}: is not valid {path.suffix[1:].upper()} ({detail}); mend it"
        ) from error


def describe(error: ValidationError) -> str:
    fault = error.errors()[0]
    where = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
    problem = "is no known key" if fault["type"] == "extra_forbidden" else fault["msg"]
    return f"{where}: {problem}" if where else problem


def lower_keys(mapping: dict[object, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in mapping.items()}
