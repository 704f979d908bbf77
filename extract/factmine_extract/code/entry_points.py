"""The routes, commands and options that code declares to the usual frameworks."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from factmine_extract.code.nodes import (
    CALLS,
    CLOSURES,
    SCOPES,
    arguments,
    callee,
    code_of,
    field,
    member,
    parts,
    place_of,
    words_of,
)
from factmine_extract.code.source import SourceFile
from factmine_extract.excerpt import Excerpt
from factmine_ingest.syntax import lines_of, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_METHODS = ("get", "post", "put", "patch", "delete", "head", "options")
_ANY_METHOD = ("route", "apiroute", "request", "websocket", "handle", "handlefunc", "all")
_ROUTERS = ("app", "router", "routes", "mux", "bp", "blueprint", "fastify")
_MARKS = ("decorator", "annotation", "marker_annotation", "attribute_item", "attribute_list")
_OPTIONS = ("add_argument", "add_option", "option", "requiredOption")
_GO_FLAGS = re.compile(r"(?:String|Bool|Int|Int64|Uint|Float64|Duration)(Var)?(P)?")


def entry_points(file: SourceFile) -> Iterator[Excerpt]:
    for node in walk(file.root) if file.root else ():
        if node.type in _MARKS:
            yield from _marked(node, file)
        elif node.type in (*CALLS, "composite_literal") and (
            found := _route(node) or _command(node) or _option(node)
        ):
            kind, declared = found
            claim = f"{file.subject(_decorated(node) or node)} declares the {kind} {declared}."
            yield file.excerpt(node, claim, kind, (place_of(node),))


def _marked(mark: "Node", file: SourceFile) -> Iterator[Excerpt]:
    """Describe a function under `@app.get("/x")`, `@GetMapping`, `#[get("/x")]` or the like."""
    function, inner = _function_under(mark), parts(mark)
    if function is None or not inner:
        return
    call = inner[0]
    receiver, name = callee(call) if call.type in CALLS else member((parts(call) or [call])[0])
    if call.type == "attribute" and field(call, "object"):
        receiver, name = member(call)
    verb = name.lower().replace("_", "").removeprefix("http").removesuffix("mapping")
    path = next(filter(None, map(_string, walk(mark))), "")
    # `@patch("os.getcwd")` is no route, but `@Get("id")` is one.
    is_path = path.startswith("/") or name[:1].isupper() or _is_router(receiver)
    if verb in (*_METHODS, *_ANY_METHOD) and is_path:
        kind = "route"
    elif name in ("command", "group"):
        kind = "command"
    else:
        return
    body = field(function, "body") or function
    lines = range(lines_of(mark).start, max(lines_of(body).start, lines_of(mark).stop - 1) + 1)
    claim = f"{file.subject(body)} handles the {kind} `{code_of(mark)}`."
    if kind == "route" and verb in _METHODS and path.startswith("/") and not field(mark, "name"):
        claim = f"{file.subject(body)} handles the route `{verb.upper()} {path}`."
    yield file.excerpt(body, claim, kind, (place_of(mark, lines),))


def _function_under(mark: "Node") -> "Node | None":
    outer = mark.parent.parent if mark.parent and mark.parent.type == "modifiers" else mark.parent
    if outer and outer.type in SCOPES:
        return outer
    following = mark.next_named_sibling
    while following and (following.type in _MARKS or "comment" in following.type):
        following = following.next_named_sibling
    return following if following and following.type in SCOPES else None


def _decorated(call: "Node") -> "Node | None":
    is_mark = call.parent is not None and call.parent.type == "decorator"
    return field(_function_under(call.parent), "body") if call.parent and is_mark else None


def _route(call: "Node") -> tuple[str, str] | None:
    (receiver, name), given = callee(call), arguments(call)
    verb = name.lower().removeprefix("map")
    if verb not in (*_METHODS, *_ANY_METHOD) or not given or _decorated(call):
        return None
    path, handler = _string(given[0]), field(call, "block") or given[-1]
    is_inline = handler.type in (*CLOSURES, "do_block", "block")
    # A client's `get("/x", options)` has the same shape, so the receiver must be a router.
    is_served = (
        _is_router(receiver)
        or name in (verb.upper(), "HandleFunc", "Handle")
        or name.startswith("Map")
        or (is_inline and len(receiver) < 2)
    )
    if not re.match(r"(?:[A-Z]+ )?/", path) or handler == given[0] or not is_served:
        return None
    route = f"`{verb.upper()} {path}`" if verb in _METHODS else f"`{path}`"
    return "route", route if is_inline else f"{route}, handled by `{code_of(handler)}`"


def _is_router(receiver: str) -> bool:
    return "(" not in receiver and any(word in _ROUTERS for word in words_of(receiver)[-1:])


def _command(node: "Node") -> tuple[str, str] | None:
    name = ""
    if text_of(field(node, "type")) in ("cobra.Command", "cli.Command"):
        pairs = (parts(element) for element in parts(field(node, "body")))
        named = (p[-1] for p in pairs if p and text_of(p[0]) in ("Use", "Name"))
        name = next((_string(inner) for value in named for inner in parts(value)), "")
    elif (given := arguments(node)) and not _decorated(node):
        receiver, method = callee(node)
        is_cli = words_of(receiver)[:1] in (["program"], ["yargs"], ["cli"], ["commander"])
        if method == "add_parser" or (method == "command" and is_cli):
            name = _string(given[0])
    return ("command", f"`{name}`") if name else None


def _option(call: "Node") -> tuple[str, str] | None:
    (receiver, method), given = callee(call), arguments(call)
    if method in _OPTIONS:
        names = [text for text in map(_string, given[:2]) if text.startswith("-")]
        keywords = (field(a, "value") for a in given if text_of(field(a, "name")) == "default")
        default = next(keywords, None)
    elif (flag := _GO_FLAGS.fullmatch(method)) and words_of(receiver)[-1:] in (["flag"], ["flags"]):
        given = given[1:] if flag[1] else given
        if len(given) != (4 if flag[2] else 3):
            return None
        names, default = list(filter(None, [_string(given[0])])), given[-2]
    else:
        return None
    told = f", which defaults to `{code_of(default)}`" if default else ""
    return ("option", f"`{', '.join(names)}`{told}") if names else None


def _string(node: "Node") -> str:
    """Return the text of a plain string literal, or "" for any other node."""
    is_string = node.type in ("string", "string_literal", "interpreted_string_literal")
    text = text_of(node) if is_string else ""
    return text[1:-1] if text.startswith(("'", '"')) else ""
