"""Find Tesseract and LibreOffice. Their installers for Windows and macOS leave PATH alone."""

import os
import shutil
from pathlib import Path

_FOLDERS = {"tesseract": "Tesseract-OCR", "soffice": "LibreOffice/program"}
_ON_MACOS = ("/Applications/LibreOffice.app/Contents/MacOS",)


def find_program(name: str) -> str | None:
    homes = [os.environ.get(key) for key in ("ProgramW6432", "ProgramFiles", "ProgramFiles(x86)")]
    if local := os.environ.get("LOCALAPPDATA"):
        homes += [str(Path(local, "Programs")), local]
    installed = [str(Path(home, _FOLDERS[name])) for home in homes if home]
    # A full path keeps Windows from looking in the current folder, which holds the documents.
    folders = [
        entry
        for entry in (*os.get_exec_path(), *installed, *_ON_MACOS)
        if Path(entry).is_absolute()
    ]
    suffix = ".exe" if os.name == "nt" else ""
    found = (shutil.which(str(Path(folder, name + suffix))) for folder in folders)
    return next(filter(None, found), None)
