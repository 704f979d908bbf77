"""From a name, as a user or a result gives it, to the file on disk."""

import os
from pathlib import Path

from factmine.errors import UsageError
from factmine_ingest.discovery import unspelled
from factmine_ingest.locators import INSIDE
from factmine_ingest.remote import is_url

PathLike = str | os.PathLike[str]


def local_path(path: PathLike, root: Path | None) -> Path:
    if root is None:
        return _on_disk(os.fspath(path), None)
    inside = Path(os.path.normpath(_on_disk(os.fspath(path), root)))
    if "\0" in str(path) or not (
        inside.is_relative_to(root) and inside.resolve().is_relative_to(root)
    ):
        raise UsageError(f"{path}: lies outside the root; give a path within it")
    return inside


def outermost(name: str, root: Path | None = None) -> str:
    """Return the file on disk or in a store that holds a member, or any other name as it is."""
    if is_url(name):
        return name.partition(INSIDE)[0]
    parts = name.split(INSIDE)
    if len(parts) == 1 or os.path.lexists(_on_disk(name, root)):
        return name
    outers = (INSIDE.join(parts[:end]) for end in range(1, len(parts)))
    return next((outer for outer in outers if _is_file(outer, root)), name)


def is_present(name: str, root: Path | None = None) -> bool:
    """Whether the file that a result names, or its container, is still there."""
    return is_url(name) or _is_file(outermost(name, root), root)


def lies_in(name: str, container: str) -> bool:
    """`a.pdf!/*` stands for all that is attached to a file."""
    return name.startswith(container.removesuffix(INSIDE + "*") + INSIDE)


def _is_file(name: str, root: Path | None) -> bool:
    return os.path.isfile(_on_disk(name, root))  # noqa: PTH113


def _on_disk(name: str, root: Path | None) -> Path:
    """A file of exactly this name comes before a home folder, or bytes that are spelled out."""
    path = root / name if root else Path(name)
    if os.path.lexists(path):
        return path
    if os.path.lexists(raw := unspelled(str(path))):
        return Path(raw)
    return path if root else Path(os.path.expanduser(name))  # noqa: PTH111
