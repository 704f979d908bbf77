"""Boundaries that import-linter cannot see: tests and benchmarks are folders of scripts."""

import ast
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LOOKED_AT = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Call)
PACKAGES = {
    "factmine": "factmine",
    "facts": "facts/factmine_facts",
    "extract": "extract/factmine_extract",
    "ingest": "ingest/factmine_ingest",
}


@cache
def nodes_in(folder):
    paths = sorted((ROOT / folder).rglob("*.py"))
    return [
        (name, node)
        for path in paths
        if not (name := path.relative_to(ROOT).as_posix()).startswith("benchmarks/corpora/")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, LOOKED_AT)
    ]


def imported(node):
    if isinstance(node, ast.Import):
        return {alias.name.partition(".")[0] for alias in node.names}
    return {(node.module or "").partition(".")[0]} if isinstance(node, ast.ImportFrom) else set()


@pytest.mark.parametrize(
    ("folder", "other"),
    [
        ("tests", "benchmarks"),
        ("benchmarks", "tests"),
        ("support", "tests"),
        ("support", "benchmarks"),
    ],
)
def test_tests_and_benchmarks_share_only_the_support_package(folder, other):
    theirs = {other, *(path.stem for path in (ROOT / other).glob("*.py"))}

    assert [path for path, node in nodes_in(folder) if imported(node) & theirs] == []


@pytest.mark.parametrize("name", PACKAGES)
def test_each_folder_of_tests_is_a_folder_of_the_source(name):
    tests = ROOT / "tests" / name
    folders = {path.parent.relative_to(tests) for path in tests.rglob("test_*.py")}

    assert [folder for folder in folders if not (ROOT / PACKAGES[name] / folder).is_dir()] == []


def test_only_the_pipeline_writes_the_ledger():
    def users(*names):
        return {
            (path, function.name)
            for path, function in nodes_in("factmine")
            if isinstance(function, ast.FunctionDef) and path != "factmine/runtime/pipeline.py"
            for node in ast.walk(function)
            if getattr(node, "attr", getattr(node, "id", "")) in names
        }

    assert {path for path, _ in users("ledger", "Ledger")} == {"factmine/runtime/run.py"}
    assert users("enter") == set()


def test_each_class_has_a_name_that_no_other_has():
    homes = defaultdict(list)
    for path, node in (found for folder in PACKAGES.values() for found in nodes_in(folder)):
        if isinstance(node, ast.ClassDef):
            homes[node.name.lstrip("_")].append(path)
    shared = {name: paths for name, paths in homes.items() if len(paths) > 1}

    assert shared == {}


def test_each_module_has_a_name_that_no_other_has():
    homes = defaultdict(list)
    for path in (path for folder in PACKAGES.values() for path in (ROOT / folder).rglob("*.py")):
        homes[path.stem].append(path.relative_to(ROOT).as_posix())
    del homes["__init__"]

    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_only_the_gate_makes_a_fact_and_nothing_rewrites_what_it_says():
    nodes = [found for folder in PACKAGES.values() for found in nodes_in(folder)]
    calls = [(path, node) for path, node in nodes if isinstance(node, ast.Call)]
    makers = {path for path, call in calls if ast.unparse(call.func).partition(".")[0] == "Fact"}
    rewritten = {
        (path, node.value)
        for path, call in calls
        if ast.unparse(call.func).endswith(".model_copy")
        for node in ast.walk(call)
        if isinstance(node, ast.Constant)
        and node.value in ("claim", "confidence", "quote", "value", "evidence_path")
    }

    assert (makers, rewritten) == ({"facts/factmine_facts/gate/admit.py"}, set())
