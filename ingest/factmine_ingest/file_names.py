"""Make a name from an archive, a mail or a URL one that the disk takes."""

import os
import re

ON_WINDOWS = os.name == "nt"
_REFUSED_BY_WINDOWS = re.compile(
    r'[<>:"|?*\\\x00-\x1f]|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)).', re.IGNORECASE
)
"""Reserved characters, a final dot or space, and the first letter of a device's name."""


def fit_for_disk(name: str) -> str:
    """Percent-encode what Windows refuses, so that two names stay two."""
    return _REFUSED_BY_WINDOWS.sub(lambda m: f"%{ord(m[0]):02X}", name) if ON_WINDOWS else name
