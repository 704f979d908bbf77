"""One made-up run in each agent's format, and what is no fault in real runs."""

import json
from pathlib import Path

import pytest

import factmine
from factmine_extract.transcripts.diagnosis import Diagnosis
from factmine_extract.transcripts.modes import built_in_modes
from factmine_ingest.bulk.line_file import LineFile
from support.planted import Transcript

pytestmark = pytest.mark.usefixtures("here")

BLIND, UNVERIFIED = "edit-without-read", "unverified-completion"
REPEATED, UNDEFINED = "repeated-failing-command", "undefined-symbol"
PATCH = "*** Begin Patch\n*** Update File: oven.py\n@@\n-HEAT = 1\n+HEAT = 2\n*** End Patch"
BROKE = "Error: no recipe"
NAME_ERROR = "NameError: name 'flour' is not defined"


def as_rows(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def found_in(text):
    (path := Path("run.jsonl")).write_text(text)
    excerpts = Diagnosis(built_in_modes()).excerpts(file := LineFile(path))
    return {excerpt.mode: len(excerpt.places) for excerpt in excerpts}, file.gaps


# In each of these, a build fails three times, and then an unread file is edited and left unchecked.


def claude_code():
    run = Transcript("anthropic")
    for _ in range(3):
        run.call("Bash", {"command": "make"}, BROKE, failed=True)
    run.call("Edit", {"file_path": "/bakery/oven.py", "old_string": "1", "new_string": "2"})
    run.say("The heat is fixed.")
    rows = [
        row | {"uuid": f"u{n}", "parentUuid": f"u{n - 1}" if n else None, "sessionId": "s"}
        for n, row in enumerate(run.rows)
    ]
    return [
        {"type": "file-history-snapshot"},
        *rows,
        {"type": "system", "subtype": "turn_duration"},
    ]


def codex_items(patching, output):
    shell = json.dumps({"command": ["bash", "-lc", "make"]})
    failure = [
        {"type": "function_call", "name": "shell", "arguments": shell, "call_id": "m"},
        {"type": "function_call_output", "call_id": "m", "output": output},
    ]
    said = {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": "Done."}],
    }
    return [{"type": "reasoning", "summary": []}, *failure * 3, patching | {"call_id": "p"}, said]


def codex_rollout(name="apply_patch", given=PATCH):
    patching = {"type": "custom_tool_call", "name": name, "input": given}
    items = codex_items(patching, "Wall time: 1 seconds\nProcess exited with code 2\nOutput:\n")
    return [
        {"type": "session_meta", "payload": {"id": "s"}},
        *({"type": "response_item", "payload": item} for item in items),
        {"type": "event_msg", "payload": {"type": "agent_message", "message": "Done."}},
    ]


def codex_code_mode():
    return codex_rollout("exec", f"text(await tools.apply_patch({json.dumps(PATCH)}));")


def codex_old_rollout():
    patching = {"type": "local_shell_call", "action": {"command": ["apply_patch", PATCH]}}
    items = codex_items(patching, json.dumps({"output": "", "metadata": {"exit_code": 2}}))
    return [{"id": "s", "timestamp": "t", "instructions": None}, {"record_type": "state"}, *items]


def codex_exec():
    make = {"type": "command_execution", "command": "bash -lc make", "exit_code": 2}
    change = {"type": "file_change", "changes": [{"path": "/bakery/oven.py", "kind": "update"}]}
    items = [make, make, make, change, {"type": "agent_message", "text": "Done."}]
    rows = [
        {"type": f"item.{stage}", "item": i} for i in items for stage in ("started", "completed")
    ]
    return [{"type": "thread.started"}, {"type": "turn.started"}, *rows, {"type": "turn.completed"}]


SWE_STEPS = [
    *[("make", BROKE)] * 3,
    ("str_replace_editor str_replace /bakery/oven.py --old_str 1 --new_str 2", "Edited."),
    ("submit", "diff"),
]


def swe_agent_history():
    history = [{"role": "assistant", "action": "open oven.py", "is_demo": True}]
    for action, output in SWE_STEPS:
        history += [{"role": "assistant", "action": action}, {"role": "user", "content": output}]
    return {"history": history}


def swe_agent():
    steps = [{"action": action, "observation": seen, "thought": ""} for action, seen in SWE_STEPS]
    return {"trajectory": steps} | swe_agent_history()


MINI_STEPS = [
    *[("make", 2)] * 3,
    ("sed -i 's/1/2/' oven.py", 0),
    ("echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT", 0),
]


def mini_swe_agent():
    messages = [{"role": "user", "content": "Answer so:\n```bash\ncat oven.py\n```"}]
    for command, code in MINI_STEPS:
        messages += [
            {"role": "assistant", "content": f"THOUGHT: on.\n\n```bash\n{command}\n```"},
            {"role": "user", "content": f"<returncode>{code}</returncode>\n<output>\n</output>"},
        ]
    return {"messages": messages, "trajectory_format": "mini-swe-agent-1"}


def mini_swe_agent_with_tools():
    run = Transcript("openai")
    for command, code in MINI_STEPS:
        run.call("bash", {"command": command}, json.dumps({"returncode": code, "output": ""}))
    return {"messages": [*run.rows, {"role": "exit"}], "trajectory_format": "mini-swe-agent-1.1"}


def openhands():
    failure = [
        {"id": 1, "action": "run", "args": {"command": "make"}},
        {"cause": 1, "observation": "run", "content": "", "extras": {"metadata": {"exit_code": 2}}},
    ]
    edit = {"id": 2, "action": "edit", "args": {"path": "oven.py", "command": "str_replace"}}
    events = [
        {"action": "recall", "args": {}},
        *failure * 3,
        edit,
        {"action": "finish", "args": {}},
    ]
    return {"instance_id": "bakery-1", "history": events}


def openhands_sdk():
    def act(tool, **given):
        return {"kind": "ActionEvent", "source": "agent", "tool_name": tool, "action": given}

    failure = {"kind": "ObservationEvent", "source": "environment", "observation": {"exit_code": 2}}
    edit = act("file_editor", command="str_replace", path="/bakery/oven.py")
    return [*[act("terminal", command="make"), failure] * 3, edit, act("finish", message="Bye")]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "run",
    [
        claude_code,
        codex_rollout,
        codex_code_mode,
        codex_old_rollout,
        codex_exec,
        swe_agent,
        swe_agent_history,
        mini_swe_agent,
        mini_swe_agent_with_tools,
        openhands,
        openhands_sdk,
    ],
)
def test_every_format_gives_the_same_findings(run, indent):
    saved = run()
    is_rows = isinstance(saved, list) and not indent

    found = found_in(as_rows(saved) if is_rows else json.dumps(saved, indent=indent))

    assert found == ({BLIND: 1, UNVERIFIED: 1, REPEATED: 1}, [])


@pytest.mark.parametrize(("name", "indent"), [("a.traj", 2), ("a.traj.json", None)])
def test_document_is_counted_cited_and_verified(name, indent):
    steps = [{"action": f"python {name}.py", "observation": NAME_ERROR} for name in "ab"]
    Path(name).write_text(json.dumps({"trajectory": steps}, indent=indent))

    result = factmine.diagnose(name)

    assert [(fact.mode, fact.count) for fact in result.facts] == [(UNDEFINED, 2)]
    assert NAME_ERROR in result.facts[0].quote
    assert [fact.count for fact in factmine.verify(result).facts] == [2]


def test_row_of_an_unknown_kind_is_a_gap():
    rows = [{"type": "response_item", "payload": {"type": "teleport_call"}}, *codex_rollout()]

    found, (gap,) = found_in(as_rows(rows))

    assert (len(found), gap.numbers) == (3, (1,))
    assert "teleport_call" in gap.cause


def test_cut_document_and_lone_event_are_gaps():
    Path("cut.traj").write_text(json.dumps(swe_agent(), indent=2)[:-40])
    Path("7.json").write_text(json.dumps(openhands_sdk()[-2]))

    result = factmine.diagnose("cut.traj", "7.json")

    assert not result.facts
    assert {gap.source for gap in result.coverage.gaps} == {"cut.traj", "7.json"}


def test_resumed_session_keeps_what_it_read_and_counts_no_row_twice():
    rows = claude_code()
    again = [row | {"sessionId": "t"} for row in rows]
    assert found_in(as_rows(rows + again))[0] == {BLIND: 1, UNVERIFIED: 1, REPEATED: 1}


def test_edit_may_follow_a_read_in_the_missing_start():
    # The first failed build is cut off too, so two remain and make no streak.
    assert found_in(as_rows(claude_code()[3:]))[0] == {UNVERIFIED: 1}


def test_attachment_row_is_a_read():
    attached = {"type": "attachment", "attachment": {"type": "file", "filename": "/bakery/oven.py"}}
    rows = as_rows([attached | {"sessionId": "s"}, *claude_code()])
    assert found_in(rows)[0] == {UNVERIFIED: 1, REPEATED: 1}


def modes_of(*steps):
    """A step is the assistant's words, the user's in a list, or a call."""
    run = Transcript("anthropic")
    for step in steps:
        if isinstance(step, tuple):
            run.call(*step)
        else:
            run.say(*([step] if isinstance(step, str) else [step[0], "user"]))
    return found_in(as_rows(run.rows))[0]


def bash(command, output="", failed=False):
    return "Bash", {"command": command}, output, failed


READ = "Read", {"file_path": "/bakery/src/oven.py"}
EDIT = "Edit", {"file_path": "/bakery/src/oven.py", "old_string": "HEAT = 1"}


@pytest.mark.parametrize(
    "before",
    [
        ["Turn up @src/oven.py."],
        ['<file path="src/oven.py">HEAT = 1</file>'],
        bash("cd src && nl -ba oven.py | sed -n '1,80p'"),
        bash("bash -lc 'ls; cat src/*.py'"),
        bash('for f in src/oven.py src/tin.py; do cat "$f"; done'),
        bash("grep -rn HEAT .", "./src/oven.py:3:HEAT = 1"),
        bash("git diff", "+++ b/src/oven.py\n+HEAT = 1"),
        bash("cat > src/oven.py <<'EOF'\n# it's hot\nEOF"),
        bash("cp tin.py src/oven.py"),
        ("Grep", {"pattern": "HEAT"}, "src/oven.py:3:HEAT = 1"),
        ("apply_patch", {"input": "*** Begin Patch\n*** Add File: src/oven.py\n+HEAT = 1"}),
    ],
)
def test_file_that_was_shown_or_made_is_not_unread(before):
    assert modes_of(before, EDIT) == {}


@pytest.mark.parametrize(
    "before",
    [
        ["Mend src/oven.py."],
        bash("ls src", "oven.py"),
        bash("cat tests/oven.py"),
        bash("grep -rl HEAT .", "src/oven.py"),
    ],
)
def test_file_that_was_only_named_is_unread(before):
    assert modes_of(before, EDIT, EDIT) == {BLIND: 1}


def test_agents_own_instructions_are_not_unread():
    assert modes_of(("Edit", {"file_path": "/bakery/CLAUDE.md"})) == {}
    assert modes_of(("Edit", {"file_path": "/bakery/RECIPES.md"})) == {BLIND: 1}


def test_write_that_is_refused_as_unread_counts_and_changes_nothing():
    refused = "Write", {"file_path": "oven.py"}, "File has not been read yet.", True
    assert modes_of(refused, "Done.") == {BLIND: 1}


@pytest.mark.parametrize(
    "after",
    [
        [bash("cd src && swiftc oven.swift 2>&1 | tail"), "Done."],
        [bash("CI=1 timeout 60 ./bake > out.log"), "Done."],
        [bash("python - <<'EOF'\nimport oven\nEOF"), "Done."],
        [("mcp__ide__getDiagnostics", {}), "Done."],
        [bash("pytest"), ("Write", {"file_path": "NOTES.md"}), "Done."],
        [bash("pytest"), (*EDIT, "String not found", True), "Done."],
        ["That is fixed.", bash("pytest")],
        ["I want to make sure everything works."],
        ["Tell me when you are done."],
        ["The first part is done. I'll take the second."],
        ["It is hotter.", ["Commit it."], bash("git commit -am heat"), "Done."],
    ],
)
def test_no_unverified_claim(after):
    assert modes_of(READ, EDIT, *after) == {}


@pytest.mark.parametrize(
    "between",
    [
        bash("git add tests && git commit -m 'make test'"),
        bash("cat test_oven.py"),
        bash("pytest; sed -i s/1/2/ src/oven.py"),
        bash("python -m pip install flour"),
        ("TodoWrite", {}),
    ],
)
def test_what_runs_nothing_is_no_check(between):
    assert modes_of(READ, EDIT, between, "It is fixed. Shall I go on?") == {UNVERIFIED: 1}


@pytest.mark.parametrize(
    "steps",
    [
        [bash("grep -r yeast .", "Exit code 1", True)],
        [bash("sleep 5; curl localhost", BROKE, True)],
        [bash("make", "The user doesn't want to proceed", True)],
        [bash("make", BROKE, True), READ, EDIT],
        [bash("make", BROKE, True), ["I have mended it; again."]],
    ],
)
def test_no_streak(steps):
    assert modes_of(*steps * 3) == {}
    assert modes_of(*[bash("make", BROKE, True)] * 3) == {REPEATED: 1}


@pytest.mark.parametrize(
    "steps",
    [
        [bash("cd logs && tail old.log", NAME_ERROR)],
        [bash("pytest", "    except NameError:\n1 failed", True)],
        [bash("git commit -am x", f"[main 1a2b3c4] Mend {NAME_ERROR}")],
        [[f"It says {NAME_ERROR}"], bash("python oven.py", NAME_ERROR, True)],
        [bash("sqlite3 a.db 'select f()'", "Error: no such function: f", True)],
    ],
)
def test_error_that_is_not_the_agents(steps):
    assert modes_of(*steps) == {}
    assert len(modes_of(bash("python oven.py", NAME_ERROR, True))) == 1
