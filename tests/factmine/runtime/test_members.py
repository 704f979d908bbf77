"""A file inside another is a source, and its evidence path can be followed."""

import io
import json
import struct
import tempfile
import tracemalloc
import zipfile
from email import message_from_bytes, policy
from pathlib import Path

import docx
import openpyxl
import pymupdf
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part

import factmine
from documents import claims, docx_of, pdf_of, save, write
from factmine.exports.context import Context
from factmine.exports.sources import open_views
from factmine.saving import save_highlights
from factmine_ingest import limits
from factmine_ingest.containers.members import Allowance, PastLimitError
from factmine_ingest.containers.unpacking import unpack
from factmine_ingest.file_names import fit_for_disk
from packing import compound, mail, outlook_mail, zipped

pytestmark = pytest.mark.usefixtures("here")

RULE = "The winch shall hold two tonnes."


def annex(text=RULE):
    return pdf_of("annex.pdf", text).read_bytes()


def workbook():
    book = openpyxl.Workbook()
    book.active.title = "No #1!"
    book.active.append(["ID", "Requirement"])
    book.active.append(["W-1", RULE])
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def attached_to_pdf(content):
    pdf = pymupdf.open(pdf_of("cover.pdf", "Cover sheet"))
    pdf.embfile_add("annex.pdf", content)
    return pdf.tobytes(use_objstms=True, deflate=True)


def attached_to_page(content):
    pdf = pymupdf.open(pdf_of("cover.pdf", "Cover sheet"))
    pdf[0].add_file_annot((72, 400), content, "annex.pdf")
    return pdf.tobytes()


def embedded_in_word(content):
    document = docx.Document(docx_of("cover.docx", "Cover sheet"))
    name, stored = PackURI("/word/embeddings/annex.bin"), compound({"CONTENTS": content})
    part = Part(name, "application/octet-stream", stored, document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.OLE_OBJECT)
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def causes(result):
    return {gap.source: gap.cause for gap in result.coverage.gaps}


def assert_followed(result):
    (fact,) = result.facts
    assert RULE in factmine.show(fact.evidence_path).passages[0].text
    assert [f.status for f in factmine.verify(result).facts] == ["current"]
    views = open_views(fact.evidence, result.coverage.files, Context(), {}, examined=False)
    assert views.pages or views.around


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.zip", lambda content: zipped({"annex.pdf": content})),
        ("a.eml", lambda content: mail(attachments={"annex.pdf": content})),
        ("a.msg", lambda content: outlook_mail("See the annex.", {"annex.pdf": content})),
        ("saved mail", lambda content: mail(attachments={"annex.pdf": content})),
        ("a.pdf", attached_to_pdf),
        ("a.pdf", attached_to_page),
        ("a.docx", embedded_in_word),
    ],
)
def test_member_is_mined_shown_verified_drawn_and_highlighted(name, pack):
    write(f"in/{name}", pack(annex()))

    result = factmine.requirements("in")

    assert [f.evidence_path for f in result.facts] == [f"in/{name}!/annex.pdf#page=1"]
    assert result.coverage.complete
    assert "attached files" not in result.coverage.unread_parts
    assert_followed(result)
    assert save_highlights(result, Path("marked")) == []
    with pymupdf.open("marked/annex.highlighted.pdf") as marked:
        assert len(marked[0].annot_xrefs()) == 1


@pytest.mark.parametrize("name", ["no #2.v#1", "wow!", "a:12", "~Größe 1", "x.pdf#page=3"])
@pytest.mark.parametrize("suffix", [".xlsx", ".txt", ""])
def test_odd_names_are_followed_at_each_depth(name, suffix):
    content = workbook() if suffix == ".xlsx" else RULE.encode()
    inner = zipped({f"{name}/{name}{suffix}": content})
    write(
        f"{fit_for_disk(name)}/{fit_for_disk(name)}.eml", mail(attachments={f"{name}.zip": inner})
    )

    assert_followed(factmine.requirements("."))


NOT_UTF8 = pytest.param("gr\udcf6\udcdfe.md", marks=pytest.mark.posix("a name of any bytes"))


@pytest.mark.parametrize("name", ["~draft.md", NOT_UTF8, "wow!/a.md"], ids=ascii)
def test_odd_names_on_disk_are_followed(name):
    write(name, RULE)

    assert_followed(factmine.requirements("."))


def test_attachments_of_one_name_stay_apart():
    write("a.zip", zipped({"a.txt": RULE, "A.txt": "The hook shall turn.", "../a.txt": "Notes"}))

    result = factmine.requirements("a.zip")
    sources = [file.source for file in result.coverage.files]

    assert len({source.casefold() for source in sources}) == 3
    assert set(claims(result)) == {RULE, "The hook shall turn."}


def test_settings_of_the_program_that_made_a_pdf_are_no_source():
    pdf = pymupdf.open(pdf_of("cover.pdf", RULE))
    pdf.embfile_add("Print.joboptions", b"<< /CompressPages true >>")

    assert len(factmine.requirements(save(pdf, "a.pdf")).coverage.files) == 1


def test_forwarded_mail_is_a_member():
    outer = message_from_bytes(mail(), policy=policy.default)
    outer.add_attachment(message_from_bytes(mail(attachments={"b.txt": RULE.encode()})))
    write("a.eml", outer.as_bytes())

    (fact,) = factmine.requirements("a.eml").facts

    assert fact.evidence_path == "a.eml!/attachment.eml!/b.txt:1"


def test_a_member_or_its_folder_can_be_named():
    write("a.zip", zipped({"x/a.txt": RULE, "y/b.txt": "The hook shall turn."}))

    assert claims(factmine.requirements("a.zip!/x")) == [RULE]
    assert claims(factmine.requirements("a.zip!/x/a.txt")) == [RULE]
    assert causes(factmine.requirements("a.zip!/z.txt")) == {"a.zip!/z.txt": "is not there"}


def test_host_does_not_call_the_value_in_its_attachment_not_stated():
    write("a.pdf", attached_to_pdf(annex("Mass: 480 kg")))

    result = factmine.table("a.pdf", fields=["mass:quantity"])

    assert [(fact.source, fact.value) for fact in result.facts] == [("a.pdf!/annex.pdf", 480)]
    assert [placeholder.reason for placeholder in result.placeholders] == ["not_examined"]


def test_fact_is_stale_when_its_member_changes_but_not_when_its_archive_is_damaged():
    write("a.zip", zipped({"a.txt": RULE}))
    result = factmine.requirements("a.zip")

    write("a.zip", zipped({"a.txt": RULE.replace("two", "six")}))
    assert [p.status for p in factmine.verify(result).placeholders] == ["stale"]
    write("a.zip", zipped({"a.txt": RULE})[:40])
    assert [p.reason for p in factmine.verify(result).placeholders] == ["unreadable"]


def test_damaged_member_costs_only_itself():
    content = zipped({"a.txt": RULE, "b.txt": "The hook shall turn."}, zipfile.ZIP_STORED)
    write("a.zip", content.replace(b"hook", b"hoop"))

    result = factmine.requirements("a.zip")

    assert (claims(result), list(causes(result))) == ([RULE], ["a.zip!/b.txt"])


def test_nothing_is_written_outside_the_temporary_folder_or_left_in_it(here, monkeypatch):
    (here / "deep/tmp").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(here / "deep/tmp"))
    link = zipfile.ZipInfo("link.txt")
    link.external_attr = 0o120777 << 16
    names = ["../../../../up.txt", "..\\..\\..\\..\\back.txt", f"{here}/absolute.txt"]
    write("a.zip", zipped(dict.fromkeys(names, RULE) | {link: str(here / "a.zip")}))

    result = factmine.requirements("a.zip")

    assert (len(result.facts), list(causes(result))) == (3, ["a.zip!/link.txt"])
    assert [path.name for path in here.rglob("*") if path.is_file()] == ["a.zip"]


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {"a.txt": RULE})


def zeros(method, megabytes=limits.UNPACKED_AT_ANY_RATIO // limits.MEGABYTE + 10):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as z, z.open("a.txt", "w") as member:
        member.writelines([bytes(limits.MEGABYTE)] * megabytes)
    return buffer.getvalue()


def multipart(depth):
    opening = "Content-Type: multipart/mixed; boundary=b{0}\n\n--b{0}\n"
    return "".join(map(opening.format, range(depth))).encode()


@pytest.mark.parametrize(
    ("name", "build", "limit"),
    [
        ("a.zip", lambda: nested(limits.CONTAINER_NESTING + 1), "nested"),
        ("a.zip", lambda: zipped({f"{n}.txt": "" for n in range(limits.MEMBERS + 1)}), "members"),
        ("a.zip", lambda: zeros(zipfile.ZIP_DEFLATED), "unpacked"),
        ("a.eml", lambda: multipart(2000), "nested parts"),
        ("a.eml", lambda: mail() + b"\n" * limits.MAIL_LINES, "lines"),
        ("a.eml", lambda: multipart(1) + b"\n--b0\n" * limits.MEMBERS * 2, "members"),
    ],
)
def test_container_past_a_limit_is_a_gap_and_the_rest_is_mined(name, build, limit):
    write(f"in/{name}", build())
    write("in/good.txt", "The hook shall turn.")

    result = factmine.requirements("in")

    (cause,) = causes(result).values()
    assert "past the limit" in cause and limit in cause
    assert claims(result) == ["The hook shall turn."]


def test_archive_that_understates_its_size_is_not_inflated_in_memory(here):
    content = bytearray(zeros(zipfile.ZIP_DEFLATED))
    struct.pack_into("<I", content, content.rindex(b"PK\1\2") + 24, 1000)
    path = write("a.zip", bytes(content))

    tracemalloc.start()
    (member,), _ = unpack(path, None, here / "out", Allowance.of(path))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert member.gap and peak < 20 * limits.MEGABYTE


def test_pdf_attachment_is_stopped_at_the_limit(here):
    pdf = pymupdf.open(pdf_of("cover.pdf", "Cover sheet"))
    pdf.embfile_add("a.txt", bytes(3 * limits.MEGABYTE))

    with pytest.raises(PastLimitError):
        unpack(save(pdf, "a.pdf"), None, here / "out", Allowance(limits.MEGABYTE, 1))


def test_convert_writes_and_prints_members(cli):
    write("a.eml", mail(attachments={"b.zip": zipped({"x/c.txt": RULE})}))

    cli("convert", "a.eml", "-o", "out")

    assert RULE in Path("out/a.eml!/b.zip!/x/c.txt.md").read_text("utf-8")
    assert f"<!-- file a.eml!/b.zip!/x/c.txt -->\n\n{RULE}" in cli("convert", "a.eml").stdout


def test_exported_reqif_is_mined_again_and_may_be_replaced(cli):
    write("in/a.md", f"# Winch\n\nW-01: {RULE}\n\nW-02: The hook should turn.\n")
    for _ in range(2):
        cli("requirements", "in", "-o", "in/out.reqif")
    write("a.reqifz", zipped({"out.reqif": Path("in/out.reqif").read_bytes()}))

    facts = json.loads(cli("requirements", "a.reqifz", "-f", "json").stdout)["facts"]

    assert [(f["label"], f["claim"]) for f in facts] == [
        ("W-01", RULE),
        ("W-02", "The hook should turn."),
    ]
