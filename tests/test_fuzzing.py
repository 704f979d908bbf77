"""Damaged copies of our samples each give a result or a gap, within caps on memory and time."""

import io
import json
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import factmine
from documents import SAMPLES, read, write
from factmine.exports.drafts import as_markdown, claims_of
from factmine_extract.local.model_store import LocalModels
from factmine_extract.matching.field_search import FieldEngine
from factmine_extract.matching.starter_fields import labelled_fields
from factmine_extract.query.asked import Query
from factmine_extract.query.from_question import queries_of
from factmine_extract.statements.statement_text import Wording
from factmine_extract.text.languages import languages
from factmine_extract.values.field import Type
from factmine_facts.gate.differences import differences, is_same_text
from support.hard_cases import CASES
from support.planted import write_log, write_transcript

pytestmark = pytest.mark.usefixtures("here")
MARKUP = Path(__file__).parent / "ingest" / "markup_samples"
ODD_BYTES = [b"", b"\0", b"-1", b"9" * 30, b"\xff\xfe", b"\n", b'"', b"<", b"[[[[", b"1e999", b"\t"]


def damaged(content, chance):
    content = bytearray(content)
    for _ in range(chance.randint(1, 6)):
        at, length = chance.randrange(len(content) or 1), chance.randint(0, 12)
        elsewhere = chance.randrange(len(content) or 1)
        content[at : at + length] = chance.choice([*ODD_BYTES, content[elsewhere : elsewhere + 60]])
    return bytes(content)


def damaged_inside(path, chance):
    """The container stays sound, so that the damage reaches our own code."""
    if path.suffix == ".pdf":
        pdf = pymupdf.open(path)
        for xref in pdf[0].get_contents():
            pdf.update_stream(xref, damaged(pdf.xref_stream(xref), chance))
        return pdf.tobytes()
    if not zipfile.is_zipfile(path):
        return damaged(path.read_bytes(), chance)
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(copy := io.BytesIO(), "w") as new:
        for name in old.namelist():
            values = old.read(name).split(b'"')
            if name.endswith(("document.xml", "numbering.xml", "sheet1.xml", "slide1.xml")):
                for _ in range(6):
                    values[chance.randrange(1, len(values), 2)] = chance.choice(
                        [b"", b"-1", b"9" * 12, b"x"]
                    )
            new.writestr(name, b'"'.join(values))
    return copy.getvalue()


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))


@pytest.mark.posix("a limit on memory")
@pytest.mark.parametrize("seed", [1])
def test_damaged_files_are_read_or_named(seed):
    chance = random.Random(seed)
    write_log(Path("a.log"), 200)
    write_transcript(Path("a.jsonl"), 40, "openai")
    write("a.csv", "Tag;Mass\nP-1;4 kg\n" * 3)
    page = "<style>b{color:red}</style><ol><li><b>It shall</b><table><tr><td rowspan=2>4 kg<td>x"
    write("a.html", page * 4)
    write("a.eml", f"Subject: Mass\nContent-Type: text/html\n\n{page * 4}")
    texts = (SAMPLES.parent / name for name in ("README.md", "content.py"))
    samples = [
        *CASES.glob("*.???x"),
        *CASES.glob("*.pdf"),
        *texts,
        *Path().glob("a.*"),
        *MARKUP.iterdir(),
    ]
    for number, path in enumerate(sorted(samples) * 5):
        write(f"in/{number}{path.suffix}", damaged_inside(path, chance))
    count = len(list(Path("in").iterdir()))
    jobs = ["requirements"], ["table", "--field", "mass:quantity", "--field", "name"], ["conflicts"]

    for job in (*jobs, ["anomalies"], ["diagnose"], ["mine", "code"], ["mine", "features"]):
        command = [
            sys.executable,
            "-m",
            "factmine",
            *job,
            "in",
            "--ocr",
            "never",
            "--local-models",
            "none",
            "-f",
            "json",
        ]
        done = subprocess.run(command, capture_output=True, text=True, preexec_fn=capped)

        assert (done.returncode in (0, 3), "Traceback" in done.stderr) == (True, False), done.stderr
        coverage = json.loads(done.stdout)["coverage"]
        assert len(coverage["files"]) == count
        assert not [
            gap
            for gap in coverage["gaps"]
            if any(cause in gap["cause"] for cause in ("crashed", "took over", "fault in"))
        ]


SCRAPS = st.lists(
    st.sampled_from(
        [
            *[
                "Mass",
                "Date",
                "date",
                "of",
                "the",
                "shall",
                "not",
                "What",
                "is",
                "and",
                "5",
                "kg",
                "%",
                "$",
                "1.234,5",
                "3/4",
                "in",
                "May",
                "2021",
                "01/02/03",
                "to",
                "TBD",
            ],
            *[
                "0",
                "⁹",
                "½",
                "1e+99",
                "±",
                "-",
                "–",
                ":",
                "|",
                ".",
                "?",
                "(",
                ")",
                "[",
                "]",
                "☐",
                "☒",
                "#",
                "**",
                ",",
                "x",
                "No",
            ],
            *("\n", "\n\n", "\n\n| a | b |\n|---|---|\n|", "9" * 400),
        ]
    ),
    min_size=1,
    max_size=25,
).flatmap(lambda parts: st.sampled_from([" ".join(parts), "".join(parts)]))


@settings(max_examples=400)
@given(SCRAPS, SCRAPS)
def test_engines_point_inside_any_text(first, second):
    path = write("a.md", f"Mass: {first}\n\n{second}")
    document = read(path)
    queries = [
        Query(factmine.Field(name="mass", type=kind, many=kind is Type.TEXT)) for kind in Type
    ]
    queries += queries_of(f"What {first}")

    for search in FieldEngine(document, queries, LocalModels("none")).search():
        assert all(p.holder.contains(p.value) and document[p.value] for p in search.found.proposals)
    labelled_fields(document)
    found = differences(Wording(first), Wording(second), languages()[0])
    assert bool(found) != is_same_text(first.strip(), second.strip(), languages()[0])
    unknown = [
        factmine.Placeholder(question=c.text, reason="unsupported", source=None)
        for c, _ in claims_of(document)
    ]
    assert as_markdown(path, document, unknown)
