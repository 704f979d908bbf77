"""What a mail shows its reader is what is read from it."""

import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest

from documents import write
from packing import outlook_mail
from support.command import claims_from, result

pytestmark = pytest.mark.usefixtures("here")


def mail(body, subtype="html"):
    message = EmailMessage()
    message["Subject"], message["From"], message["To"] = "Winch", "a@x.example", "b@x.example"
    message.set_content(body, subtype=subtype)
    Path("winch.eml").write_bytes(bytes(message))
    return "winch.eml"


def rich_mail(plain, rich):
    return write("winch.msg", outlook_mail(plain, {}, rich.encode("ascii")))


def test_a_message_quoted_below_a_reply_is_not_verified():
    source = mail(
        "The winch shall lift 900 kg.\n\n-----Original Message-----\nFrom: Buyer\n"
        "Sent: Monday, 3 March 2025 09:10\nTo: Supplier\nSubject: Winch\n\n"
        "The winch shall lift 600 kg.\n",
        "plain",
    )
    facts = result("requirements", source)["facts"]
    verified = [fact["claim"] for fact in facts if fact["confidence"] == "verified"]
    assert verified == ["The winch shall lift 900 kg."]


def test_a_symbol_font_in_html_does_not_turn_micrometres_into_millimetres():
    source = mail('<p>The coat shall be 80 <span style="font-family:Symbol">m</span>m thick.</p>')
    (claim,) = claims_from("requirements", source)
    assert "80 μm" in claim.replace("\u00b5", "μ")


def test_text_in_a_wrapper_with_no_font_size_is_read():
    source = mail(
        '<div style="font-size:0px;text-align:left">'
        '<div style="font-size:14px">The winch shall lift 900 kg.</div></div><p>Regards</p>'
    )
    assert claims_from("requirements", source) == ["The winch shall lift 900 kg."]


def test_text_after_the_end_of_an_html_document_is_read():
    source = mail(
        "<html><body><p>This mail comes from outside.</p></body></html>\n"
        "<html><head></head><body><p>The winch shall lift 900 kg.</p></body></html>"
    )
    assert claims_from("requirements", source) == ["The winch shall lift 900 kg."]


@pytest.mark.needs("soffice")
def test_a_rich_text_mail_keeps_what_its_formatting_means():
    source = rich_mail(
        "The drum shall be made of tin.\r\n\r\nThe drum shall be made of steel.\r\n",
        r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fswiss Arial;}}\pard "
        r"{\strike The drum shall be made of tin.}\par\par The drum shall be made of steel.\par}",
    )
    assert claims_from("requirements", source) == ["The drum shall be made of steel."]


def test_an_outlook_mail_in_utf_8_keeps_its_letters():
    text = "Die Wände müssen 40 °C aushalten."
    escaped = "".join(chr(byte) if byte < 128 else rf"\'{byte:02x}" for byte in text.encode())
    source = rich_mail(
        text,
        r"{\rtf1\ansi\ansicpg65001\fromhtml1 \deff0{\fonttbl{\f0\fswiss\fcharset1 Arial;}}"
        r"\uc1\pard\plain\f0\fs24 {\*\htmltag19 <html>}{\*\htmltag50 <body>}{\*\htmltag64 <p>}"
        + escaped
        + r"{\*\htmltag72 </p>}{\*\htmltag58 </body>}{\*\htmltag27 </html>}}",
    )
    assert claims_from("requirements", source) == [text]


def test_a_zip_member_with_a_name_in_an_east_asian_code_page_is_read():
    with zipfile.ZipFile("annexes.zip", "w") as archive:
        archive.writestr("QQQQ.txt", "The winch shall lift 900 kg.")
        archive.writestr("rope.txt", "The rope shall be 40 m long.")
    # The second byte of the last letter is that of a backslash.
    packed = Path("annexes.zip").read_bytes().replace(b"QQQQ", "性能".encode("cp932"))
    Path("annexes.zip").write_bytes(packed)
    assert "The winch shall lift 900 kg." in claims_from("requirements", "annexes.zip")
