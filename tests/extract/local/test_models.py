import json
import math
from dataclasses import asdict
from pathlib import Path

import pytest

import factmine
from documents import write
from factmine_extract.local.model_store import HUB, MODELS, LocalModels, damage, on_disk
from loopback import Quiet, serving

# Made with `transformers` and torch, by scripts/model_references.py.
REFERENCES = json.loads(Path(__file__).with_name("references.json").read_bytes())
TOLERANCE = 0.06  # In logits. Our GELU is the quick approximation with tanh.


@pytest.mark.parametrize("case", REFERENCES["reader"], ids=lambda case: case["question"])
def test_reader_agrees_with_the_reference(case):
    pointer = LocalModels().reader().read(case["question"], case["passage"])

    assert case["passage"][pointer.start : pointer.end] == case["answer"]
    assert pointer.margin == pytest.approx(case["margin"], abs=TOLERANCE)


def test_passages_read_together_do_not_affect_one_another():
    reader, cases = LocalModels().reader(), REFERENCES["reader"]
    question, passages = cases[0]["question"], [case["passage"] for case in cases]

    together = reader.read_each(question, passages)

    for pointer, passage in zip(together, passages, strict=True):
        assert asdict(pointer) == pytest.approx(asdict(reader.read(question, passage)), abs=1e-3)


@pytest.mark.parametrize("case", REFERENCES["entailment"], ids=lambda case: case["claim"])
def test_entailment_agrees_with_the_reference(case):
    odds = asdict(LocalModels().entailment().judge(case["passage"], case["claim"]))

    logs = {name: math.log(value) for name, value in odds.items()}
    assert logs == pytest.approx(case["log_odds"], abs=TOLERANCE)


def test_a_text_has_the_same_vector_in_any_company():
    embedder = LocalModels().embedder()

    alone, among = (
        embedder.embed(["rated flow"]),
        embedder.embed(["a much longer text", "rated flow"]),
    )

    assert alone[0] == pytest.approx(among[1], abs=1e-6)


@pytest.fixture
def copy(here):
    """Copy the embedder to a folder of the user's."""
    LocalModels().embedder()
    on_disk.cache_clear()  # It may have been downloaded just now.
    folder = here / "models" / MODELS["embedder"].name
    (folder / "onnx").mkdir(parents=True)
    for file in MODELS["embedder"].files:
        (folder / file).write_bytes((on_disk("embedder", HUB) / file).read_bytes())
    return folder


@pytest.mark.parametrize("footer", ["", "LOAN OFFER SHEET 2 OF 4 - LOANID#"])
def test_the_reader_takes_no_neighbouring_label_of_a_blank_form_for_a_value(footer, here):
    labels = "| APPLICANTS | LOAN TYPE LOAN ID # |\n|---|---|\n| PROPERTY | |"
    form = write("a.md", f"{labels}\n\n{footer}")

    (cell,) = factmine.table(form, fields=["loan id"]).outcomes

    assert isinstance(cell, factmine.Placeholder)
    assert cell.reason == "not_found"


def test_wrong_bytes_in_a_model_are_named_by_doctor_and_by_a_job(copy, cli):
    with (copy / "onnx/model.onnx").open("r+b") as file:
        file.seek(50_000_000)
        file.write(bytes(64))
    document = write("a.md", "Heft: 42 kg\n\nSpeed: 900 rpm")

    told = cli("doctor", "--local-models", "models").stdout
    settings = factmine.Settings(local_models="models")
    (cell,) = factmine.table(document, fields=["tare:quantity"], settings=settings).outcomes

    assert "model.onnx is damaged" in told
    assert MODELS["embedder"].revision in told
    assert cell.reason == "not_examined"
    assert "model.onnx is damaged" in cell.why


def test_windows_line_ends_are_no_damage_but_a_short_file_is(copy):
    path = copy / "tokenizer.json"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert damage("embedder", "models", copy) is None

    path.write_bytes(path.read_bytes()[:1000])
    assert "tokenizer.json is damaged" in damage("embedder", "models", copy)


@pytest.mark.processes
def test_with_no_network_a_missing_model_is_asked_for_once_and_named(here, cli, monkeypatch):
    asked = []

    class Down(Quiet):
        def do_HEAD(self):  # noqa: N802
            asked.append(self.path)
            self.reply(503, b"", {})

    write("a.md", "The recipient shall destroy all copies of the drawings when the contract ends.")
    write("d.md", "All copies of the drawings must be shredded at the end of the contract.")
    with serving(Down) as url:
        (
            monkeypatch.setenv("HF_ENDPOINT", url),
            monkeypatch.setenv("HF_HUB_CACHE", str(here / "hub")),
        )
        found = json.loads(cli("check", "d.md", "a.md", "--jobs", 1, "-f", "json").stdout)

    (placeholder,) = found["placeholders"]
    assert (placeholder["reason"], len(asked)) == ("not_examined", 1)
    assert "could not be downloaded" in placeholder["why"]
