"""Tell that Tesseract or its languages have changed, without running it."""

import os
from functools import cache
from pathlib import Path

from factmine_ingest.programs import find_program

_SYSTEM_PREFIXES = ("/usr", "/usr/local")
_DATA_FOLDERS = ("share/tessdata", "share/tesseract*/**/tessdata")


@cache
def tesseract_fingerprint() -> str:
    """List the program, and the language files wherever its builds look, with their times."""
    location = find_program("tesseract")
    if location is None:
        return ""
    programs = Path(location), Path(location).resolve()
    prefixes = {*(program.parent.parent for program in programs), *map(Path, _SYSTEM_PREFIXES)}
    folders = {folder for prefix in prefixes for p in _DATA_FOLDERS for folder in prefix.glob(p)}
    folders.add(programs[1].parent / "tessdata")
    if chosen := os.environ.get("TESSDATA_PREFIX"):
        folders = {Path(chosen)}
    languages = [file for folder in folders for file in folder.glob("*.traineddata")]
    files = sorted(file for file in (programs[1], *languages) if file.exists())
    return repr([(str(file), file.stat().st_mtime_ns) for file in files])
