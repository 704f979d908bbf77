"""Which files may hold others, and the one way in to their members."""

from importlib import import_module
from pathlib import Path

from factmine_ingest import limits, watchdog
from factmine_ingest.containers.members import Allowance, Member, PastLimitError, Unpacker
from factmine_ingest.formats import ARCHIVE, MAIL, explained, reader_name, refusal
from factmine_ingest.gaps import Gap, UnreadableError

_OFFICE = "containers.embeddings", (b"/embeddings/",)
_UNPACKERS: dict[str, tuple[str, tuple[bytes, ...]]] = {
    ARCHIVE: ("containers.archive", ()),
    MAIL: (f"readers.{MAIL}", ()),
    # The key that leads to an attached file stands in the open, or else in an object stream.
    "pdf.pdf_reader": ("containers.attachments", (b"/ObjStm", b"/EF")),
    "word.word_reader": _OFFICE,
    "excel.excel_reader": _OFFICE,
    "slides.slides_reader": _OFFICE,
}
"""For each reader, the module that unpacks, and byte strings of which a container holds one."""


def is_container(path: Path) -> bool:
    return reader_name(path) in _UNPACKERS


def may_hold_members(path: Path) -> bool:
    """Tell quickly, without parsing, whether a file may have members. It may raise `OSError`."""
    if not is_container(path) or refusal(path):
        return False
    _, signs = _UNPACKERS[reader_name(path) or ""]
    with path.open("rb") as file:
        tail = b""
        while signs and (piece := file.read(limits.MEGABYTE)):
            if any(sign in tail + piece for sign in signs):
                return True
            tail = piece[-max(map(len, signs)) :]
    return not signs


def unpack(
    path: Path, password: str | None, folder: Path, allowance: Allowance
) -> tuple[list[Member], Allowance] | Gap:
    """Return one level of members and the allowance left, or raise `PastLimitError`."""
    watchdog.allow(limits.FILE_SECONDS)
    into = Unpacker(folder, allowance)
    try:
        with explained(path):
            module, _ = _UNPACKERS[reader_name(path) or ""]
            import_module(f"factmine_ingest.{module}").unpack(path, password, into)
    except PastLimitError:
        raise
    except UnreadableError as error:
        return error.gap
    return into.members, into.left
