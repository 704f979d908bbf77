"""Defaults for options, from a factmine.toml."""

from pathlib import Path
from typing import Any

from factmine.errors import UsageError
from factmine.settings import FileSettings

NAME = "factmine.toml"
_SETTINGS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("ocr", "lang", "local_models"), str),
    **dict.fromkeys(("jobs", "budget", "concurrency", "depth", "cache_megabytes"), int),
    **dict.fromkeys(("direct_bytes", "direct_lines", "one_call_files"), int),
    "timeout": (int, float),
    "no_cache": bool,
}
_HINTS = ("id_pattern", "column", "example")
_FILES, _TASKS = "files", "tasks"
_READ_APART = (*_HINTS, _FILES, _TASKS)
# A file that came with someone else's folder must not be able to send text anywhere.
_FLAGS_ONLY = ("model", "base_url", "scheduler", "password")


def config_path() -> Path | None:
    """Return the nearest settings file from the working folder up, or else the user's own."""
    import platformdirs

    folders = (Path.cwd(), *Path.cwd().parents, platformdirs.user_config_path("factmine"))
    return next((folder / NAME for folder in folders if (folder / NAME).is_file()), None)


def load_defaults() -> dict[str, Any]:
    if (path := config_path()) is None:
        return {}
    given = {key: value for key, value in _read(path).items() if key not in _READ_APART}
    for key, value in given.items():
        if key in _FLAGS_ONLY:
            raise UsageError(
                f"{path}: {key} is never taken from a file; pass --{key.replace('_', '-')}"
            )
        if key not in _SETTINGS:
            known = ", ".join((*_SETTINGS, *_READ_APART))
            raise UsageError(f"{path}: {key} is no setting; choose among {known}")
        if not isinstance(value, _SETTINGS[key]):
            raise UsageError(
                f"{path}: {key} cannot be {value!r}; see the option of that name in --help"
            )
    return given


def load_file_settings() -> tuple[FileSettings, ...]:
    """Return the hints that are set for all files, and then those for each glob."""
    if (path := config_path()) is None:
        return ()
    given = _read(path)
    globs = given.get(_FILES, {})
    if not isinstance(globs, dict) or not all(isinstance(table, dict) for table in globs.values()):
        raise UsageError(f'{path}: {_FILES} takes a table for each glob, as in [{_FILES}."*.xlsx"]')
    for_all = {key: given[key] for key in _HINTS if key in given}
    try:
        tables = [("*", for_all), *globs.items()]
        return tuple(_for_glob(glob, _keyed(table), path.parent) for glob, table in tables if table)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from error


def load_task_folder() -> Path | None:
    """Return the folder for tasks.

    It must lie below the settings file, so that a stranger's file cannot have text written
    elsewhere."""
    if (path := config_path()) is None or (given := _read(path).get(_TASKS)) is None:
        return None
    if isinstance(given, str) and "\0" not in given:
        folder = (path.parent / given).resolve()
        if folder.is_relative_to(path.parent.resolve()):
            return folder
    raise UsageError(f"{path}: {_TASKS} takes a folder below {path.parent}; or else pass --tasks")


def _for_glob(glob: str, table: dict[str, Any], folder: Path) -> FileSettings:
    for key in table.keys() - _HINTS:
        raise UsageError(f"{key} cannot be set for {glob}; choose among {', '.join(_HINTS)}")
    pattern, column = table.get("id_pattern"), table.get("column", [])
    columns = column if isinstance(column, list) else [column]
    if not isinstance(pattern, str | None) or not all(isinstance(entry, str) for entry in columns):
        raise UsageError(f'for {glob}, id_pattern takes a string, and column ["ROLE=HEADER", ...]')
    example = table.get("example", [])
    examples = example if isinstance(example, list) else [example]
    if not all(isinstance(entry, str) for entry in examples):
        raise UsageError(f'for {glob}, example takes ["ID=first words ... last words", ...]')
    return FileSettings(glob, pattern, tuple(columns), folder, tuple(examples))


def _read(path: Path) -> dict[str, Any]:
    from factmine.data_files import read_data

    return _keyed(read_data(path))


def _keyed(table: dict[Any, Any]) -> dict[str, Any]:
    from factmine.data_files import lower_keys

    return {key.replace("-", "_"): value for key, value in lower_keys(table).items()}
