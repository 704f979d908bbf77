"""What holds for every MCP call: known arguments, progress, cancelling, and a bounded reply."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import count
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool

from factmine.errors import FactmineError
from factmine.jobs.tool_replies import ToolReply, page
from factmine.runtime.watching import WATCHER, Watcher

_SECONDS_BETWEEN_REPORTS = 0.5
_LONGEST_ERROR = 400
Told = ToolReply | list[str]


class StrictServer(MCPServer):
    """The SDK drops an unknown argument, so a misspelt `path` would mean all of the root."""

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            tool.input_schema["additionalProperties"] = False
        return tools

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> Any:
        for tool in (tool for tool in await self.list_tools() if tool.name == name):
            known = tool.input_schema["properties"]
            if unknown := ", ".join(sorted(arguments.keys() - known.keys())):
                raise ToolError(
                    f"unknown argument {unknown[:_LONGEST_ERROR]}; {name} takes {', '.join(known)}"
                )
        return await super().call_tool(name, arguments, context)


def served(tool: Callable[..., Told]) -> Callable[..., Awaitable[str]]:
    """Wrap a tool so that it takes a `cursor` and, if it replies with entries, a `filter`."""

    async def call(
        context: Context[Any, Any], cursor: int = 0, filter: str = "", **arguments: Any
    ) -> str:
        try:
            reply = await _watched(partial(tool, **arguments), context)
            return page(reply if isinstance(reply, ToolReply) else ToolReply(reply), cursor, filter)
        except FactmineError as error:
            raise ToolError(str(error)[:_LONGEST_ERROR]) from error

    signature, shared = inspect.signature(tool), inspect.signature(call).parameters
    names = ["context", "cursor", *(["filter"] if signature.return_annotation is ToolReply else [])]
    added = [shared[name].replace(kind=inspect.Parameter.KEYWORD_ONLY) for name in names]
    call.__name__, call.__doc__ = tool.__name__, inspect.getdoc(tool)
    call.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [*signature.parameters.values(), *added], return_annotation=str
    )
    return call


async def _watched(work: Callable[[], Told], context: Context[Any, Any]) -> Told:
    watcher = Watcher()

    def watched_work() -> Told:
        WATCHER.set(watcher)
        return work()

    running = asyncio.ensure_future(asyncio.to_thread(watched_work))
    # Progress must only rise, and a job's stages each count anew, so the reports are numbered.
    reports = count(1)
    try:
        while not running.done():
            await context.report_progress(next(reports), message=watcher.status)
            await asyncio.wait([running], timeout=_SECONDS_BETWEEN_REPORTS)
    finally:
        if running.cancel():
            watcher.cancel()
    return running.result()
