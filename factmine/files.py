"""Write files safely."""

import tempfile
from pathlib import Path


def write_whole(path: Path, content: bytes, *, private: bool = False) -> None:
    """Write a file completely or not at all."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".factmine-") as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600 if private else 0o666)
        draft.write_bytes(content)
        draft.replace(path)
