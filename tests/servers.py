"""Model servers on loopback: a real one, and a scripted one for faults."""

import json
import subprocess
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from factmine import ModelSettings
from factmine_extract.llm.confirming import CONFIRMING
from support.processes import free_port, wait_for
from tiny_model import write_gguf


@contextmanager
def llama_server(folder):
    weights, port = folder / "smol.gguf", free_port()
    if not weights.exists():
        write_gguf(folder / "draft.gguf")
        (folder / "draft.gguf").rename(weights)
    options = f"--host 127.0.0.1 --port {port} -t 1 -c 4096 -np 1 --alias smol".split()
    # So small a model repeats itself until its tokens run out, unless each repeat costs more.
    options += ["--frequency-penalty", "0.3", "--repeat-last-n", "512", "--flash-attn", "off"]
    process = subprocess.Popen(["llama-server", "-m", weights, *options], stderr=subprocess.DEVNULL)
    try:
        wait_for(f"http://127.0.0.1:{port}/health", process)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


@dataclass
class Reply:
    content: object = field(default_factory=lambda: {"findings": []})
    status: int = 200
    cut_off: bool = False
    refuses: bool = False
    delay: float = 0
    reason: str = "scripted"
    """What the server says with a status other than 200."""
    headers: dict = field(default_factory=dict)
    window: int | None = None
    """The server reads no more tokens than this, and says so only in its usage."""
    text: str | None = None
    """Written in place of the content, and never as the call of a tool."""


def findings(*texts, via=None, wrong=None, holds=True):
    """Script a model that cites these sentences, rows or cells where it is shown them.

    `holds` is what it says when it looks again."""

    def reply(request):
        if is_second_look(request):
            return second_looks(request, holds)
        cited = [{"id": name, "via": ids_in(request, via)} for name in ids_in(request, *texts)]
        disputed = [{"id": name, "reason": "only an example"} for name in ids_in(request, wrong)]
        content = {"findings": cited}
        return Reply(content | ({"wrong": disputed} if disputed else {}))

    return reply


def is_second_look(request):
    return prompt_of(request).endswith(CONFIRMING.question)


def second_looks(request, holds=True):
    """`holds` may be a function of the statement. With None, the model passes over them all."""
    verdict = holds if callable(holds) else lambda _: holds
    looks = [
        {"number": pick["number"], "objection": "scripted", "holds": verdict(pick["statement"])}
        for pick in data_in(request)
    ]
    return Reply({"looks": [] if holds is None else looks})


def data_in(request):
    return json.JSONDecoder().raw_decode(prompt_of(request))[0]


def ids_in(request, *texts):
    """Return the ids under which a request shows these texts. Spaces separate a row's cells."""
    return [name for name, text in _places(data_in(request)) if text.strip() in texts]


def _places(data):
    if isinstance(data, dict) and isinstance(data.get("text"), dict):
        for name, content in data["text"].items():
            cells = content if isinstance(content, dict) else {}
            yield name, " ".join(cells.values()) or content
            yield from ((f"{name}.{n}", cell) for n, cell in cells.items())
    elif isinstance(data, dict | list):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from _places(inner)


class MockModel(ThreadingHTTPServer):
    """Speaks OpenAI's, Anthropic's and Bedrock's protocols. The last of its `replies` repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = [Reply()]
        """Each a Reply, or a function from the request to one."""
        self.requests = []
        self.keys = []
        self.paths = []
        self.headers = []
        self.busy = self.most_busy = 0
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def settings(self, provider="openai", **options):
        return ModelSettings(f"{provider}/mock", self.url, **options)

    def prompts(self):
        return [prompt_of(request) for request in self.requests]

    def reply_to(self, request):
        with self.lock:
            self.requests.append(request)
            reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
            self.busy += 1
            self.most_busy = max(self.most_busy, self.busy)
        reply = reply(request) if callable(reply) else reply
        time.sleep(reply.delay)
        with self.lock:
            self.busy -= 1
        return reply


def prompt_of(request):
    content = request["messages"][-1]["content"]
    return content if isinstance(content, str) else content[0]["text"]


def tokens_in(request):
    return len(json.dumps([request.get("system"), request["messages"]])) // 4


def _read(reply, request):
    return min(tokens_in(request), reply.window or tokens_in(request))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.keys.append(self.headers.get("authorization") or self.headers.get("x-api-key"))
        self.server.paths.append(self.path)
        self.server.headers.append(str(self.headers))
        reply = self.server.reply_to(request)
        endpoint = self.path.rpartition("/")[2]
        write = {"messages": _anthropic, "converse": _bedrock}.get(endpoint, _openai)
        error = {"message": reply.reason}
        error = error if write is _bedrock else {"error": error}
        body = write(reply, request) if reply.status == 200 else error
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


def _openai(reply, request):
    message = {"role": "assistant", "content": json.dumps(reply.content)}
    if reply.refuses:
        message |= {"content": None, "refusal": "I cannot help with that."}
    elif reply.text:
        message["content"] = reply.text
    elif "tools" in request:
        function = {
            "name": request["tools"][0]["function"]["name"],
            "arguments": message["content"],
        }
        calls = [{"id": "1", "type": "function", "function": function}]
        message |= {"content": None, "tool_calls": calls}
    finish = "length" if reply.cut_off else "stop"
    read = _read(reply, request)
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": read, "completion_tokens": 20, "total_tokens": read + 20},
    }


def _anthropic(reply, request):
    block = {"type": "text", "text": reply.text or json.dumps(reply.content)}
    if "tools" in request and not reply.text:
        name = request["tools"][0]["name"]
        block = {"type": "tool_use", "id": "1", "name": name, "input": reply.content}
    stop = "refusal" if reply.refuses else "max_tokens" if reply.cut_off else "tool_use"
    return {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [] if reply.refuses else [block],
        "stop_reason": stop,
        "usage": {"input_tokens": _read(reply, request), "output_tokens": 20},
    }


def _bedrock(reply, request):
    block = {"text": reply.text or json.dumps(reply.content)}
    if "toolConfig" in request and not (reply.refuses or reply.text):
        name = request["toolConfig"]["tools"][0]["toolSpec"]["name"]
        block = {"toolUse": {"toolUseId": "1", "name": name, "input": reply.content}}
    stop = "content_filtered" if reply.refuses else "max_tokens" if reply.cut_off else "end_turn"
    read = _read(reply, request)
    return {
        "output": {"message": {"role": "assistant", "content": [block]}},
        "stopReason": stop,
        "usage": {"inputTokens": read, "outputTokens": 20, "totalTokens": read + 20},
    }
