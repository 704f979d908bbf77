"""Keep Tesseract running while a file is read. Through pytesseract, which starts it for each
picture, converting files with figures takes a quarter longer."""

import hashlib
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

from factmine_ingest import limits
from factmine_ingest.gaps import Gap, UnreadableError
from factmine_ingest.programs import find_program

Table = list[list[str]]
"""The rows of Tesseract's TSV for one image, after the one that opens it."""

SECONDS = limits.OCR_PAGE_SECONDS // 4
_STREAMING = ("stdin", "stdout", "-c", "stream_filelist=1", "-c", "tessedit_create_tsv=1")
_BLANK = b"P5 8 8 255\n" + b"\xff" * 64
"""A blank image to send last, since nothing else marks the end of an image's rows."""

_running: dict[tuple[str, ...], "_Process"] = {}
_known: dict[tuple[tuple[str, ...], bytes], Table] = {}
_users = 0


@contextmanager
def kept_running() -> Iterator[None]:
    """Until the outermost of these ends, no process is started twice and no image read twice."""
    global _users
    _users += 1
    try:
        yield
    finally:
        _users -= 1
        if not _users:
            _known.clear()
            while _running:
                _running.popitem()[1].close()


def tables_of(images: Sequence[bytes], options: tuple[str, ...]) -> list[Table]:
    """Return a table for each image, which may be in any format that Tesseract opens."""
    keys = [(options, hashlib.sha256(image).digest()) for image in images]
    fresh = {key: image for key, image in zip(keys, images, strict=True) if key not in _known}
    with kept_running():
        if fresh:
            _known.update(zip(fresh, _read(list(fresh.values()), options), strict=True))
        return [_known[key] for key in keys]


def program() -> str:
    return find_program("tesseract") or os.devnull


def output_of(*arguments: str, given: bytes = b"") -> str:
    """Return the output of one run, or nothing if it fails."""
    try:
        done = subprocess.run(
            [program(), *arguments],
            input=given,
            capture_output=True,
            timeout=SECONDS,
            env=_environment(),
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace")


def _read(images: list[bytes], options: tuple[str, ...]) -> list[Table]:
    process = _running.pop(options, None) or _Process(options)
    try:
        tables = process.read(images, is_last=not _answers_at_once())
        if _answers_at_once():
            _running[options] = process
        return tables
    finally:
        if options not in _running:
            process.close()


@cache
def _answers_at_once() -> bool:
    """Before version 5, Tesseract holds its output back until it ends."""
    major = re.match(r"tesseract v?(\d+)", output_of("--version"))
    return major is not None and int(major[1]) >= 5


def _environment() -> dict[str, str]:
    # Its threads double the CPU and save little; the workers are what runs in parallel.
    environment = {"OMP_THREAD_LIMIT": "1", **os.environ}
    if languages := environment.get("TESSDATA_PREFIX"):
        environment["TESSDATA_PREFIX"] = str(Path(languages).absolute())
    return environment


class _Process:
    """A running Tesseract, which is told the name of each image and ends when its input does.

    It runs in the images' folder, because on Windows it opens no path beyond ASCII."""

    def __init__(self, options: tuple[str, ...]) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._folder = tempfile.TemporaryDirectory(prefix="factmine-", ignore_cleanup_errors=True)
        self._program = subprocess.Popen(
            [program(), *_STREAMING, *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=self._folder.name,
            env=_environment(),
        )
        assert self._program.stdin is not None
        self._names = self._program.stdin
        self._rows: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=self._listen, args=[self._program.stdout], daemon=True).start()

    def read(self, images: list[bytes], *, is_last: bool) -> list[Table]:
        with tempfile.TemporaryDirectory(dir=self._folder.name, ignore_cleanup_errors=True) as name:
            folder = Path(name)
            for number, image in enumerate([*images, _BLANK]):
                (folder / str(number)).write_bytes(image)
                # If it has died, its rows run out below.
                with suppress(OSError):
                    self._names.write(f"{folder.name}/{number}\n".encode())
            with suppress(OSError):
                (self._names.close if is_last else self._names.flush)()
            return self._collect(len(images))

    def close(self) -> None:
        with suppress(OSError):
            self._names.close()
        try:
            self._program.wait(timeout=1)
        except subprocess.TimeoutExpired:
            self._program.kill()
            self._program.wait()
        self._errors.close()
        self._folder.cleanup()

    def _listen(self, output: IO[bytes]) -> None:
        with output:
            for row in output:
                self._rows.put(row)
        self._rows.put(b"")

    def _collect(self, count: int) -> list[Table]:
        deadline = time.monotonic() + SECONDS
        tables: list[Table] = []
        while len(tables) <= count:
            try:
                row = self._rows.get(timeout=max(deadline - time.monotonic(), 0))
            except Empty:
                raise _failure(f"it took over {SECONDS} s") from None
            if not row:
                raise _failure(self._last_error())
            fields = row.decode(errors="replace").rstrip("\r\n").split("\t")
            if fields[0] == "1":
                tables.append([])
            elif tables:
                tables[-1].append(fields)
        return tables[:count]

    def _last_error(self) -> str:
        self._errors.seek(0)
        lines = self._errors.read().decode(errors="replace").splitlines()
        return next((line for line in reversed(lines) if not line.startswith("Page ")), "it ended")


def _failure(why: str) -> UnreadableError:
    """Make the error for a failed run, since returning no words would pass for a blank page."""
    cause = f"could not be read by Tesseract ({why})"
    return UnreadableError(Gap(cause, "check that `tesseract --version` runs"))
