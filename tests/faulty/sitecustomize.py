"""Loaded by every Python that has this folder on its path: makes marked pages and files fail."""

import ctypes
import os

from factmine_facts.gate import admit
from factmine_ingest import limits
from factmine_ingest.readers.pdf.page import PageReader

limits.PAGE_SECONDS = 2
read = PageReader.read


def read_or_fail(self, page):
    text = page.get_text()
    if "CRASH" in text:
        os.abort()
    if "HANG" in text:
        # In native code, and holding the GIL.
        ctypes.PyDLL("kernel32").Sleep(600_000) if os.name == "nt" else ctypes.PyDLL(None).sleep(
            600
        )
    return read(self, page)


PageReader.read = read_or_fail

read_statements = admit.read_statements


def read_statements_or_trip(document, hints):
    if "TRIP" in document.text:
        raise ValueError("\x1b[2J\u202e\r\nforged")
    return read_statements(document, hints)


admit.read_statements = read_statements_or_trip
