import asyncio
import json
import re
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml

from factmine.agents.server import build_server
from factmine.settings import Settings
from factmine_facts.assessment import Verdict
from factmine_facts.outcomes import Reason
from mcp_client import talk

ROOT = Path(__file__).parents[3]
SKILL = ROOT / "skills/factmine/SKILL.md"
TEXT = SKILL.read_text("utf-8")


def loaded(path):
    return json.loads((ROOT / path).read_text("utf-8"))


def test_skill_names_every_tool_and_only_what_the_server_has(tmp_path):
    tools = asyncio.run(build_server(tmp_path, Settings()).list_tools())
    names = {tool.name for tool in tools}
    arguments = {argument for tool in tools for argument in tool.input_schema["properties"]}
    named = set(re.findall(r"`(\w+)`", TEXT))

    assert named - arguments - {*Reason, *Verdict, "factmine"} == names - arguments
    assert names <= named


def test_command_prints_the_one_copy_and_has_what_it_names(cli):
    usage = cli("requirements", "--help").stdout

    assert cli("skill").stdout.splitlines() == TEXT.splitlines()
    assert all(option in usage for option in re.findall(r"--[a-z]+", TEXT))
    for command in re.findall(r"`factmine (\w+)", TEXT):
        cli(command, "--help")


def test_manifests_agree_with_the_package_and_lead_to_the_skill():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    front = yaml.safe_load(TEXT.split("---\n")[1])
    (listed,) = loaded(".claude-plugin/marketplace.json")["plugins"]
    claude, codex = (loaded(f".{agent}-plugin/plugin.json") for agent in ("claude", "codex"))

    assert front["name"] == SKILL.parent.name == listed["name"]
    assert len(front["description"]) <= 1024
    assert ROOT / listed["source"] / "skills" == ROOT / codex["skills"] == SKILL.parents[1]
    assert claude["mcpServers"]["factmine"]["command"] in project["scripts"]
    for key in ("name", "version", "license"):
        assert claude[key] == codex[key] == project[key]


def test_trigger_cases_are_distinct_and_of_both_kinds():
    cases = loaded("skills/factmine/evals/triggers.json")

    assert len({case["query"] for case in cases}) == len(cases)
    assert {case["should_trigger"] for case in cases} == {True, False}


@pytest.mark.processes
def test_the_server_gives_its_version(here):
    async def conversation(client, call):
        assert client.server_info.version == version("factmine")

    talk(here, conversation)
