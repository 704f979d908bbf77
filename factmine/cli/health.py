"""What `factmine doctor` looks at. It changes nothing and downloads nothing."""

import os
import subprocess
from collections.abc import Iterator

from factmine.cli.config import config_path
from factmine.exports.terminal import in_bytes
from factmine.runtime.cache import Cache, cache_folder
from factmine.settings import Settings
from factmine.wording import counted
from factmine_extract.local.model_store import HUB, MODELS, damage, on_disk
from factmine_ingest.programs import find_program


def findings(settings: Settings) -> Iterator[tuple[bool, str, str]]:
    yield from _ocr_findings(settings)
    office = find_program("soffice")
    yield bool(office), "LibreOffice", office or "not installed; DOC, XLS, PPT, RTF and ODF need it"
    for role, model in MODELS.items():
        folder = on_disk(role, settings.local_models)
        lack = "is downloaded on first need" if settings.local_models == HUB else "is not available"
        fault = damage(role, settings.local_models, folder) if folder else f"{model.name} {lack}"
        yield not fault, role, fault or f"{model.name} is on disk, at revision {model.revision[:7]}"
    folder = cache_folder()
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    is_writable = nearest.is_dir() and os.access(nearest, os.W_OK)
    summary = cache_summary(Cache(folder), settings.cache_megabytes)
    if not is_writable:
        summary += "; it cannot be written, so set FACTMINE_CACHE"
    yield is_writable, "cache", summary
    yield True, "settings", str(config_path() or "no factmine.toml")


def _ocr_findings(settings: Settings) -> Iterator[tuple[bool, str, str]]:
    if not (program := find_program("tesseract")):
        yield False, "Tesseract", "not installed; the slower built-in OCR reads scans"
        return
    version, listed = (_output(program, flag) for flag in ("--version", "--list-langs"))
    languages = [name for name in listed[1:] if name != "osd"]
    missing = [name for name in (settings.lang or "").split("+") if name and name not in languages]
    yield bool(version), "Tesseract", version[0] if version else "does not run; install it again"
    lack = f"; install {', '.join(missing)}" if missing else ""
    yield bool(languages) and not missing, "languages", (", ".join(languages) or "none") + lack


def cache_summary(store: Cache, cap: int) -> str:
    sizes = [status.st_size for _, status in store.entries()]
    files = counted(len(sizes), "file")
    return f"{store.folder}: {files}, {in_bytes(sum(sizes))} of at most {cap:,} MB"


def _output(*command: str) -> list[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()
