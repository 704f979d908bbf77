"""`diagnose` on transcripts as agents really write them."""

import json
from pathlib import Path

import pytest

from support.command import result

pytestmark = pytest.mark.usefixtures("here")


def modes(rows):
    Path("run.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return {fact["mode"] for fact in result("diagnose", "run.jsonl")["facts"]}


def says(role, text):
    return [{"type": role, "message": {"role": role, "content": [{"type": "text", "text": text}]}}]


def uses(tool, output, **given):
    call = {"type": "tool_use", "id": tool, "name": tool, "input": given}
    reply = {"type": "tool_result", "tool_use_id": tool, "content": output}
    return [
        {"type": "assistant", "message": {"role": "assistant", "content": [call]}},
        {"type": "user", "message": {"role": "user", "content": [reply]}},
    ]


READ = uses("Read", "RATE = 2", file_path="/shop/till.py")
EDIT = uses("Edit", "The file was updated.", file_path="/shop/till.py", new_string="RATE = 3")


def test_a_patch_sent_as_a_custom_tool_call_is_an_edit():
    patch = "*** Begin Patch\n*** Update File: till.py\n@@\n-RATE = 2\n+RATE = 3\n*** End Patch"
    done = [{"type": "output_text", "text": "Done. The rate is fixed."}]
    items = [
        {"type": "function_call", "name": "shell", "call_id": "a", "arguments": '{"cmd": "ls"}'},
        {"type": "function_call_output", "call_id": "a", "output": "till.py"},
        {"type": "custom_tool_call", "name": "apply_patch", "call_id": "b", "input": patch},
        {"type": "custom_tool_call_output", "call_id": "b", "output": "Success."},
        {"type": "message", "role": "assistant", "content": done},
    ]
    found = modes({"type": "response_item", "payload": item} for item in items)
    assert found == {"edit-without-read", "unverified-completion"}


def test_announcing_a_test_run_is_no_claim_to_be_done():
    rows = [
        *READ,
        *EDIT,
        *says(
            "assistant", "Now let me run the whole suite, so that we can be sure everything works:"
        ),
        *uses("Bash", "9 passed", command="pytest -q"),
    ]
    assert "unverified-completion" not in modes(rows)
    assert modes([*READ, *EDIT, *says("assistant", "Everything works.")]) == {
        "unverified-completion"
    }


def test_running_a_type_checker_counts_as_checking():
    rows = [
        *READ,
        *EDIT,
        *uses("Bash", "0 errors, 0 warnings", command="uv run pyright"),
        *says("assistant", "The type errors are fixed."),
    ]
    assert "unverified-completion" not in modes(rows)
    assert modes([*READ, *EDIT, rows[-1]]) == {"unverified-completion"}


def test_a_file_that_the_user_attached_is_not_edited_unread():
    rows = [*says("user", "Please raise the rate in @till.py to 3."), *EDIT]
    assert "edit-without-read" not in modes(rows)
    assert modes(EDIT) == {"edit-without-read"}


def test_a_trajectory_saved_as_one_json_document_is_read():
    history = [{"role": "user", "content": "Make the build pass."}]
    for turn in range(3):
        function = {"name": "bash", "arguments": json.dumps({"command": "make till"})}
        call = {"id": f"c{turn}", "type": "function", "function": function}
        history += [
            {"role": "assistant", "content": "Again.", "tool_calls": [call]},
            {"role": "tool", "content": "Error: no rule", "tool_call_ids": [f"c{turn}"]},
        ]
    Path("run.traj").write_text(json.dumps({"environment": "main", "history": history}, indent=2))
    found = result("diagnose", "run.traj")
    assert [fact["mode"] for fact in found["facts"]] == ["repeated-failing-command"]
