"""Every public name has a docstring, and the examples in them run.

The docstrings are read from the source, because mypyc drops them and a dataclass generates one that says nothing.
"""

import ast
import doctest
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

import president_engine
from president_engine import bots

SOURCE = Path(__file__).parents[2] / "engine"
PUBLIC = [(package, name) for package in (president_engine, bots) for name in package.__all__]
each_public_name = pytest.mark.parametrize(("package", "name"), PUBLIC, ids=[name for _, name in PUBLIC])


@cache
def parsed(module):
    path = SOURCE.joinpath(*module.split("."))
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    return ast.parse(file.read_text(encoding="utf-8"))


def docstrings(module, name):
    """The docstring of `name` and of each of its public methods and properties, with None for a missing one."""
    for node, following in pairwise([*module.body, None]):
        match node:
            case ast.ImportFrom() if name in (alias.name for alias in node.names):
                return docstrings(parsed(node.module), name)
            case ast.FunctionDef() | ast.ClassDef() if node.name == name:
                members = node.body if isinstance(node, ast.ClassDef) else []
                return {name: ast.get_docstring(node)} | {
                    f"{name}.{member.name}": ast.get_docstring(member)
                    for member in members
                    if isinstance(member, ast.FunctionDef) and not member.name.startswith("_")
                }
            case ast.AnnAssign(target=ast.Name(id=target)) | ast.Assign(targets=[ast.Name(id=target)]) if (
                target == name
            ):
                # The docstring of a constant or a type alias is the string after it.
                return {name: ast.get_docstring(ast.Module([following], []))}
    raise LookupError(f"found no definition of {name}")


@each_public_name
def test_a_public_name_and_its_members_have_docstrings(package, name):
    found = docstrings(parsed(package.__name__), name)
    assert [each for each, text in found.items() if not text] == []


def test_the_examples_in_docstrings_run():
    names = {name: getattr(package, name) for package, name in PUBLIC} | {"Random": Random}
    runner = doctest.DocTestRunner(verbose=False)
    for package, name in PUBLIC:
        for member, text in docstrings(parsed(package.__name__), name).items():
            runner.run(doctest.DocTestParser().get_doctest(text or "", names, member, None, 0))
    assert runner.tries > 0
    assert runner.failures == 0


@pytest.mark.parametrize(
    ("source", "missing"),
    [
        ("def thing(): pass", ["thing"]),
        ("thing: int = 1\nother = 2", ["thing"]),
        ("thing = 1", ["thing"]),
        ("@dataclass\nclass thing:\n size: int", ["thing"]),
        ("class thing:\n 'Text.'\n @property\n def size(self): pass\n def _private(self): pass", ["thing.size"]),
    ],
)
def test_a_missing_docstring_is_noticed(source, missing):
    assert [each for each, text in docstrings(ast.parse(source), "thing").items() if not text] == missing
