"""The manual's `console` and `python` blocks are run, page by page. `sh` blocks need more."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_examples_run(page, here, cli):
    shutil.copytree(ROOT / "corpora", "corpora")

    for line in "".join(blocks(page, "console")).splitlines():
        done = cli(*shlex.split(line.removeprefix("$ factmine ")))
        assert done.stdout or done.stderr
        assert not re.search(r"\b0 facts, 0 placeholders", done.stdout + done.stderr), line
    for script in blocks(page, "python"):
        assert subprocess.run(
            [sys.executable, "-X", "utf8", "-c", script], capture_output=True, check=True
        ).stdout


def test_other_commands_use_only_options_that_exist(cli):
    for line in (line for page in PAGES for line in "".join(blocks(page, "sh")).splitlines()):
        if line.startswith("factmine "):
            known = cli(line.split()[1], "--help").stdout
            assert all(option in known for option in re.findall(r"--[a-z-]+", line)), line


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in (*PAGES, ROOT / "CHANGELOG.md"):
        text = page.read_text(encoding="utf-8")
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {path}#{anchor}"


def test_readme_shows_real_output(here, cli):
    shutil.copytree(ROOT / "corpora", "corpora")
    examples = (blocks(ROOT / "README.md", kind) for kind in ("console", "text"))

    for command, excerpt in zip(*examples, strict=True):
        printed = " ".join(cli(*shlex.split(command.removeprefix("$ factmine "))).stdout.split())
        parts = excerpt.split("...\n")
        assert [part for part in parts if " ".join(part.split()) not in printed] == []
