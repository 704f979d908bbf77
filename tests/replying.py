"""An agent that answers a task from its file alone, and finds nothing."""

import json
import re
from pathlib import Path


def least_reply(task):
    schema = re.findall(r"^```json\n(.*?)\n```$", task, re.DOTALL | re.MULTILINE)[-1]
    return least_of(json.loads(schema))


def least_of(schema):
    def least(node):
        if "$ref" in node:
            return least(schema["$defs"][node["$ref"].rpartition("/")[2]])
        if "anyOf" in node:
            return least(node["anyOf"][-1])
        if "enum" in node:
            return node["enum"][-1]
        if node["type"] == "object":
            return {key: least(node["properties"][key]) for key in node.get("required", ())}
        return {"array": [], "string": "", "boolean": False, "null": None}.get(node["type"], 0)

    return least(schema)


def reply_file(task):
    return Path(re.findall(r"^.*factmine-reply-.*$", task.read_text("utf-8"), re.MULTILINE)[-1])


def answer(task):
    reply_file(task).write_text(json.dumps(least_reply(task.read_text("utf-8"))), "utf-8")
