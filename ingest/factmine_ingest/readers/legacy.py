"""Older Office and OpenDocument files, saved anew by LibreOffice and read as today's formats.

Lighter converters keep tracked deletions and hidden text, which would become wrong facts.
"""

import os
import subprocess
import tempfile
import zipfile
from pathlib import Path

from factmine_ingest import limits
from factmine_ingest.document import Document
from factmine_ingest.formats import suffix_of, whole_reader
from factmine_ingest.gaps import DamagedError, Gap, UnreadableError
from factmine_ingest.programs import find_program
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.packages import check_unpacked_size, unlocked
from factmine_ingest.readers.stored_values import with_stored_values

_SUCCESSORS = {".xls": "xlsx", ".ods": "xlsx", ".ppt": "pptx", ".odp": "pptx"}
# A document must not run macros, or make LibreOffice fetch what it links to.
_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
</item></oor:items>"""


def read(path: Path, options: ReadOptions) -> Document:
    successor = _SUCCESSORS.get(suffix_of(path), "docx")
    program = find_program("soffice")
    if program is None:
        remedy = f"install LibreOffice, or save it as .{successor}"
        raise UnreadableError(Gap(f"needs LibreOffice to be read as {path.suffix}", remedy))
    content = unlocked(path, options.password)
    if suffix_of(path).startswith(".od") or zipfile.is_zipfile(content):
        check_unpacked_size(content)
    with tempfile.TemporaryDirectory(prefix="factmine-") as name:
        original = Path(name, "source" + suffix_of(path))
        original.write_bytes(with_stored_values(content.getvalue()))
        saved = _save_as(program, original, successor)
        return whole_reader(saved).read(saved, options)


def _save_as(program: str, original: Path, suffix: str) -> Path:
    # A profile of its own lets several run at once, and leaves the user's alone.
    profile = original.parent / "profile"
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(_SETTINGS, encoding="utf-8")
    command = [program, f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
    command += ["--convert-to", suffix, "--outdir", str(original.parent), str(original)]
    try:
        subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=limits.FILE_SECONDS / 2,
            env=os.environ | {"TMPDIR": str(original.parent)},  # Its copies go with the folder.
        )
    except subprocess.TimeoutExpired as error:
        cause = f"took LibreOffice over {error.timeout:.0f} s to convert"
        raise UnreadableError(Gap(cause, f"save it as .{suffix}")) from error
    saved = original.with_suffix(f".{suffix}")
    if not saved.exists():
        raise DamagedError("LibreOffice cannot open it, or it needs a password")
    return saved
