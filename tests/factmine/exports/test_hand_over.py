"""Files that come from a web server, and files that go to a requirements tool."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from loopback import Quiet, serving
from support.command import claims_from, printed

pytestmark = pytest.mark.usefixtures("here")


def test_a_file_at_a_url_is_read_again_when_it_has_changed():
    versions = [b"The gate shall close within 4 s.\n"]

    class Site(Quiet):
        def do_GET(self):  # noqa: N802
            headers = {"Content-Type": "text/markdown", "ETag": f'"{len(versions)}"'}
            self.reply(200, versions[-1], headers)

        do_HEAD = do_GET  # noqa: N815

    with serving(Site) as url:
        claims_from("requirements", f"{url}/spec.md")
        versions.append(b"The gate shall stay open at all times.\n")
        assert claims_from("requirements", f"{url}/spec.md") == [
            "The gate shall stay open at all times."
        ]


def test_reqif_specifications_from_files_of_one_name_can_be_told_apart():
    """StrictDoc names a document after its specification, so one would overwrite the other."""
    for folder, text in (("gate", "The gate shall close."), ("lamp", "The lamp shall glow.")):
        Path("specs", folder).mkdir(parents=True)
        Path("specs", folder, "spec.md").write_text(text + "\n")
    printed("requirements", "specs", "-o", "out.reqif")
    specifications = ElementTree.parse("out.reqif").findall(".//{*}SPECIFICATION")
    assert len({specification.get("LONG-NAME") for specification in specifications}) == 2
