"""Files behind fsspec URLs, such as s3://bucket/specs."""

import os
import re
from pathlib import Path, PurePosixPath

from factmine_ingest.discovery import Source, is_passed_over

UNDATED = "undated"
"""The version of a file whose store gives no sure sign of change. It is fetched every time."""
_BARE_DETAILS = {"name", "size", "type"}


class StoreError(Exception):
    pass


def is_url(path: object) -> bool:
    return isinstance(path, str) and re.match(r"[a-z][a-z0-9+]+://", path) is not None


def list_url(url: str) -> list[Source]:
    from fsspec.core import url_to_fs
    from fsspec.utils import tokenize

    try:
        store, top = url_to_fs(url, skip_instance_cache=True)
        listing = store.find(top, detail=True)
    except ImportError as error:
        raise StoreError(f"{error}; for s3://, install factmine[s3]") from error
    # Each store's client raises errors of its own.
    except Exception as error:
        raise StoreError(
            f"cannot be listed ({error}); check the address and your credentials"
        ) from error
    sources = []
    for path, details in sorted(listing.items()):
        below = PurePosixPath(path).relative_to(top).parts
        if not any(map(is_passed_over, below)) and not path.endswith("/"):
            name = "/".join((url.rstrip("/"), *below))
            relative = "/".join(below) or PurePosixPath(path).name
            # A path that cannot exist, or a local file of that name would be taken for it.
            nowhere = Path(os.devnull, PurePosixPath(path).name)
            # A web server may keep a page's date and tag, or give none.
            is_dated = not url.startswith("http") and details.keys() - _BARE_DETAILS
            version = tokenize(details) if is_dated else UNDATED
            sources.append(Source(name, nowhere, relative, remote=version))
    return sources


def download(source: Source, target: Path) -> None:
    from fsspec.core import url_to_fs

    try:
        store, path = url_to_fs(source.name)
        store.get_file(path, str(target))
    except Exception as error:
        target.unlink(missing_ok=True)
        raise OSError(0, str(error) or type(error).__name__) from error
