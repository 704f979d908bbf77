"""Names that tell files apart."""

from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath


def short_names(sources: Iterable[str]) -> dict[str, str]:
    """Return each file's name, with as many of its folders as it takes to make that unique."""
    left = {source: PurePosixPath(source).parts for source in sources}
    names: dict[str, str] = {}
    depth = 1
    while left:
        uses = Counter(parts[-depth:] for parts in left.values())
        for source, parts in list(left.items()):
            if uses[parts[-depth:]] == 1 or depth >= len(parts):
                names[source] = "/".join(left.pop(source)[-depth:])
        depth += 1
    return names
