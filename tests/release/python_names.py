"""What a package's `__all__` promises, as lines for `names.py`. Type annotations are left out."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable, Iterator
from enum import Enum
from importlib import import_module
from inspect import Parameter
from types import UnionType
from typing import Any, Final, Literal, Protocol, Union, get_args, get_origin

_SPECIAL_METHOD: Final = re.compile(r"__(a?enter|a?exit|a?iter|a?next|await|call|contains|eq|getitem|hash|len|lt)__")


def package_lines(package: str) -> Iterator[str]:
    module = import_module(package)
    exports = {name: getattr(module, name) for name in getattr(module, "__all__", ())}
    for name, value in exports.items():
        path = f"python {package}.{name}"
        if get_origin(value) in (Union, UnionType, Literal):
            yield from (f"{path} includes {getattr(each, '__name__', None) or show(each)}" for each in get_args(value))
        elif get_origin(value):
            yield f"{path} is an alias of {get_origin(value).__name__}"
        elif inspect.isclass(value):
            yield from _class_lines(path, value, exports)
        elif inspect.isroutine(value):
            yield from _function_lines(path, "function", value)
        else:
            yield f"{path} is {show(value)}"


def show(value: object) -> str:
    """Spells out only simple values: another's `repr` may hold an address, or gain a field."""
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if value is None or isinstance(value, int | float | str | bytes) or value == ():
        return repr(value)
    return f"a {type(value).__name__}" if isinstance(value, tuple | list | dict | set | frozenset) else "an object"


def _class_lines(path: str, cls: type, exports: dict[str, object]) -> Iterator[str]:
    if not _is_ours(cls):
        yield f"{path} is an alias of {cls.__name__}"
        return
    yield f"{path} is a class"
    for base in cls.__mro__[1:-1]:
        if base.__name__ in exports or base.__module__ == "builtins" or base is Enum:
            yield f"{path} is a subclass of {base.__name__}"

    members = _members(cls)
    if issubclass(cls, Enum):
        yield from (f"{path}.{name} is a member" for name in cls.__members__)
        yield from (f"{path}.{each.name} equals {each.value!r}" for each in cls if isinstance(each, str))
        members -= cls.__members__.keys()
    elif Protocol in cls.__bases__:
        # Callers implement a protocol, so a new member breaks them.
        yield f"{path} requires ({', '.join(sorted(members))})"
    elif any({"__init__", "__new__"} & vars(base).keys() for base in cls.__mro__ if _is_ours(base)):
        yield from _parameter_lines(path, list(inspect.signature(cls).parameters.values()))
    else:
        yield f"{path}() requires ()"

    for name in members:
        member = inspect.getattr_static(cls, name, None)
        if isinstance(member, classmethod | staticmethod):
            yield from _function_lines(f"{path}.{name}", "class method", getattr(cls, name))
        elif name.startswith("__") and name != "__call__":
            if member is not None:
                yield f"{path}.{name} is defined"
        elif inspect.isfunction(member):
            yield from _function_lines(f"{path}.{name}", "method", member.__get__(cls))
        else:
            # Fields and properties read the same, so one may become the other.
            yield f"{path}.{name} is an attribute"


def _members(cls: type) -> set[str]:
    """Public names from our own classes, with the attributes that their methods assign to `self`."""
    names: set[str] = set()
    for base in filter(_is_ours, cls.__mro__):
        names |= vars(base).keys() | inspect.get_annotations(base).keys()
        for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(base)))):
            match node:
                case ast.Attribute(value=ast.Name(id="self"), ctx=ast.Store()):
                    names.add(node.attr)
    return {name for name in names if not name.startswith("_") or _SPECIAL_METHOD.fullmatch(name)}


def _is_ours(cls: type) -> bool:
    return cls.__module__.startswith("president_")


def _function_lines(path: str, kind: str, function: Callable[..., Any]) -> Iterator[str]:
    yield f"{path} is {'an async' if inspect.iscoroutinefunction(function) else 'a'} {kind}"
    yield from _parameter_lines(path, list(inspect.signature(function).parameters.values()))


def _parameter_lines(path: str, parameters: list[Parameter]) -> Iterator[str]:
    """The required parameters share a line, so that one more changes it. An optional one only adds lines."""
    required = []
    for position, parameter in enumerate(parameters, 1):
        if parameter.kind is Parameter.VAR_POSITIONAL:
            yield f"{path}() takes any arguments from position {position}"
        elif parameter.kind is Parameter.VAR_KEYWORD:
            yield f"{path}() takes any keywords"
        else:
            if parameter.kind is not Parameter.KEYWORD_ONLY:
                yield f"{path}({parameter.name}) is at position {position}"
            if parameter.kind is not Parameter.POSITIONAL_ONLY:
                yield f"{path}({parameter.name}) is a keyword"
            if parameter.default is Parameter.empty:
                required.append(parameter.name)
            else:
                yield f"{path}({parameter.name}) defaults to {show(parameter.default)}"
    yield f"{path}() requires ({', '.join(sorted(required))})"
