"""What the JavaScript SDK and the web table promise, read from their source as lines for `names.py`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final

_COMMENT: Final = re.compile(r"/\*\*.*?\*/|^//.*?$", re.DOTALL | re.MULTILINE)
_EXPORT: Final = re.compile(r"export (class|function|interface|type) (\w+)(.*)", re.DOTALL)
_BASE: Final = re.compile(r" extends (\w+)")
_MEMBER: Final = re.compile(r"^  (?:readonly )?(\w+)(\?|:|\(.*)", re.MULTILINE)
_BRACKETED: Final = re.compile(r"\([^()]*\)|\{[^{}]*\}|<[^<>]*>")


def declaration_lines(folder: Path) -> Iterator[str]:
    """Of the generated types it lists only the names and the calls, since buf guards their fields."""
    for name, kind, rest in _exports(folder / "api.d.ts"):
        yield f"javascript {name} is a type"
        if kind == "interface" and name == "Calls":
            yield from _member_lines(name, rest)
    exports = list(_exports(folder / "index.d.ts"))
    interfaces = {name: rest for name, kind, rest in exports if kind == "interface"}
    for name, kind, rest in exports:
        if kind == "function":
            yield from _function_lines(name, rest)
            continue
        yield f"javascript {name} is a {'class' if kind == 'class' else 'type'}"
        # An interface is only its members, wherever they are declared.
        while (base := _BASE.match(rest)) and base[1] in interfaces:
            rest = interfaces[base[1]] + rest
        if base:
            yield f"javascript {name} extends {base[1]}"
        if kind == "type":
            yield from (f"javascript {name} includes {value}" for value in re.findall(r'"\w+"', rest))
        yield from _member_lines(name, rest)


def web_table_lines(folder: Path) -> Iterator[str]:
    """The fields of its links, and the names under which it saves seats. A browser test opens a saved seat itself."""
    route, saved = ((folder / name).read_text(encoding="utf-8") for name in ("route.js", "saved.js"))
    yield from (f"web link has the field {field}" for field in re.findall(r'fields\.get\("(\w+)"\)', route))
    source = "".join(path.read_text(encoding="utf-8") for path in folder.rglob("*.js"))
    for prefix in re.findall(r'PREFIX = "(.*)"', saved):
        yield from (f"web storage has the key {prefix}{name}" for name in re.findall(r'recall\w*\("(\w+)"\)', source))
    yield from (f"web saved game has the field {field}" for field in re.findall(r"\bkeys\.(\w+)\b(?!\()", source))


def _exports(path: Path) -> Iterator[tuple[str, str, str]]:
    text = _COMMENT.sub("", path.read_text(encoding="utf-8"))
    for statement in re.split(r"(?m)^(?=export )", text)[1:]:
        if found := _EXPORT.match(statement):
            yield found[2], found[1], found[3]
        elif not statement.startswith('export * from "./api.js"'):
            raise ValueError(f"{path.name} has an export of a kind that is not listed: {statement}")


def _member_lines(owner: str, body: str) -> Iterator[str]:
    for name, rest in _MEMBER.findall(body):
        if rest.startswith("("):
            yield from _function_lines(f"{owner}.{name}", rest)
        else:
            yield f"javascript {owner}.{name} is {'an optional' if rest == '?' else 'a'} property"


def _function_lines(path: str, signature: str) -> Iterator[str]:
    """Each way to call it has a line, so a new required parameter takes one away. An optional one only adds one."""
    inside, replaced = signature[1:].replace("=>", ""), 1
    while replaced:
        inside, replaced = _BRACKETED.subn("", inside)
    parameters = re.findall(r"(\w+)(\??):", inside.partition(")")[0])
    for position, (name, _) in enumerate(parameters, 1):
        yield f"javascript {path}({name}) is at position {position}"
    names = [name for name, _ in parameters]
    for count in range(sum(not optional for _, optional in parameters), len(names) + 1):
        yield f"javascript {path}() takes ({', '.join(names[:count])})"
