"""Turn what LibreOffice would work out afresh into the plain values that the file stores.

It would put in today's date, and the name of our temporary copy.
"""

import io
import re
import struct
import zipfile

import olefile
from lxml import etree

_REFRESHED_FIELDS = {
    "INFO": 14,
    "TITLE": 15,
    "SUBJECT": 16,
    "AUTHOR": 17,
    "LASTSAVEDBY": 20,
    "CREATEDATE": 21,
    "SAVEDATE": 22,
    "PRINTDATE": 23,
    "REVNUM": 24,
    "EDITTIME": 25,
    "FILENAME": 29,
    "TEMPLATE": 30,
    "DATE": 31,
    "TIME": 32,
    "USERNAME": 60,
    "USERINITIALS": 61,
    "USERADDRESS": 62,
    "FILESIZE": 69,
    "DOCPROPERTY": 85,
}
"""The fields, with their types in [MS-DOC].

LibreOffice keeps a QUOTE's or unknown field's result.
"""
_NAMES = "|".join(_REFRESHED_FIELDS).encode()
_RTF_FIELD = re.compile(rb"(\\fldinst(?:[\s{}]|\\[a-z]+-?\d*+)*+)(%b)\b" % _NAMES, re.IGNORECASE)

_WORD_97 = b"\xec\xa5"
_FLAGS, _USES_SECOND_TABLE, _IS_ENCRYPTED = 0x0A, 0x0200, 0x0100
_FIELD_LISTS = (0x11A, 0x122, 0x12A, 0x132, 0x21A, 0x262, 0x272)
"""Where a DOC file's header points to the fields of its body, margins, notes and text boxes."""
_FIELD_START, _QUOTE = 0x13, 35

_ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}%s"
_ODF_FIELDS = (
    *("author-initials", "author-name", "creation-date", "creation-time", "creator", "date"),
    *("editing-cycles", "editing-duration", "file-name", "modification-date"),
    *("modification-time", "print-date", "print-time", "template-name", "time"),
)

_FORMULA, _NUMBER = 0x0006, 0x0203
"""Record types of [MS-XLS]. A number is laid out as the start of a formula is."""


def with_stored_values(content: bytes) -> bytes:
    if content.lstrip().startswith(b"{\\rtf"):
        return _RTF_FIELD.sub(rb"\1Q\2", content)
    if content.startswith(olefile.MAGIC):
        return _edit_compound_file(content)
    return _edit_open_document(content) if zipfile.is_zipfile(io.BytesIO(content)) else content


def _edit_compound_file(content: bytes) -> bytes:
    copy = io.BytesIO(content)
    file = olefile.OleFileIO(copy, write_mode=True)
    if file.exists("Workbook"):
        file.write_stream("Workbook", _without_formulas(file.openstream("Workbook").read()))
    elif file.exists("WordDocument"):
        header = file.openstream("WordDocument").read()
        (flags,) = struct.unpack_from("<H", header, _FLAGS)
        if header.startswith(_WORD_97) and not flags & _IS_ENCRYPTED:
            name = "1Table" if flags & _USES_SECOND_TABLE else "0Table"
            file.write_stream(name, _with_quoted_fields(file.openstream(name).read(), header))
    return copy.getvalue()


def _with_quoted_fields(table: bytes, header: bytes) -> bytes:
    """Turn the fields that would be refreshed into QUOTE fields.

    A list of n marks holds n + 1 positions of four bytes, then each mark's kind and type.
    """
    edited = bytearray(table)
    for pointer in _FIELD_LISTS:
        start, size = struct.unpack_from("<II", header, pointer)
        first = start + 4 * ((size - 4) // 6 + 1)
        for mark in range(first, min(start + size, len(table) - 1), 2):
            if table[mark] & 0x1F == _FIELD_START and table[mark + 1] in _REFRESHED_FIELDS.values():
                edited[mark + 1] = _QUOTE
    return bytes(edited)


def _without_formulas(stream: bytes) -> bytes:
    """Replace formulas by their numeric results, except 0, which may mean "not calculated"."""
    edited = bytearray(stream)
    numbers, needed = [], set()
    position = 0
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        record = stream[position + 4 : position + 4 + size]
        if kind == _FORMULA:
            if record[12:14] != b"\xff\xff" and any(record[6:14]):
                numbers.append((position, record[:4]))
            elif record[22:23] == b"\x01":  # It shares the formula of the cell that it names.
                needed.add(record[23:27])
        position += 4 + size
    for position, cell in numbers:
        if cell not in needed:
            struct.pack_into("<H", edited, position, _NUMBER)
    return bytes(edited)


def _edit_open_document(content: bytes) -> bytes:
    edited = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(edited, "w") as copy:
        if "META-INF/manifest.xml" not in source.namelist():
            return content
        if b"encryption-data" in source.read("META-INF/manifest.xml"):
            return content
        for name in dict.fromkeys(source.namelist()):
            part = source.read(name)
            copy.writestr(name, _as_plain(part) if name in ("content.xml", "styles.xml") else part)
    return edited.getvalue()


def _as_plain(part: bytes) -> bytes:
    root = etree.fromstring(part, etree.XMLParser(resolve_entities=False, huge_tree=True))
    # The fields in the header of a sheet store only stand-ins, and stay fields in the copy.
    if root.find(f".//{_ODF % ('style', 'region-left')}") is None:
        etree.strip_tags(root, *(_ODF % ("text", name) for name in _ODF_FIELDS))
    for cell in root.iter(_ODF % ("table", "table-cell")):
        if len(cell) and cell.get(_ODF % ("office", "value")) != "0":
            cell.attrib.pop(_ODF % ("table", "formula"), "")
    return etree.tostring(root, encoding="utf-8", xml_declaration=True)
