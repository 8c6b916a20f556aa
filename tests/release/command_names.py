"""What the `president` command promises, as lines for `names.py`: flags, variables, exit codes and `--json`."""

import json
import sys
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import click
from platformdirs import user_data_path

from president_cli import main
from tests.release.goldens import paths_in
from tests.release.python_names import show
from tests.support.identity import KEY
from tests.support.processes import Server


def command_lines(name: str, command: click.Command) -> Iterator[str]:
    context = click.Context(command, **command.context_settings)
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    required = []
    for parameter in command.get_params(context):
        if isinstance(parameter, click.Argument):
            spellings = [f"argument {arguments.index(parameter) + 1}"]
        else:
            spellings = parameter.opts + parameter.secondary_opts
        if parameter.required:
            required.append(spellings[0])
        yield from (f"command {name} {each} {fact}" for each in spellings for fact in _parameter_facts(parameter))
        variables = [parameter.envvar] if isinstance(parameter.envvar, str) else parameter.envvar or []
        yield from (f"variable {variable} sets {name} {spellings[0]}" for variable in variables)
    yield f"command {name} requires ({', '.join(sorted(required))})"

    if isinstance(command, click.Group):
        for each in command.list_commands(context):
            if subcommand := command.get_command(context, each):
                yield from command_lines(f"{name} {each}", subcommand)


def _parameter_facts(parameter: click.Parameter) -> Iterator[str]:
    info = parameter.to_info_dict()
    yield "is a switch" if info.get("is_flag") else "takes a value"
    if parameter.multiple or parameter.nargs == -1:
        yield "may be repeated"
    yield from (f"accepts {choice}" for choice in info["type"].get("choices", ()))
    default = info["default"]
    if isinstance(default, Path):
        default = str(default).replace(str(user_data_path()), "<user data>")
    if default is not None and default is not False and default != "":
        yield f"defaults to {show(default)}"


def outcome_lines(server: Server) -> Iterator[str]:
    """Runs each command in each case for which the docs give an exit code or JSON."""
    loadtest = f"loadtest --grpc {server.grpc_address} --games 1 --duration 500ms --json --api-key"
    (no_record := server.folder / "no-record.json").write_text("{}")
    cases = {
        "loadtest, when the server passes": f"{loadtest} {KEY} --quick-match".split(),
        "loadtest, with no result": f"{loadtest} a-key-that-is-wrong".split(),
        "loadtest, with a wrong option": f"{loadtest} {KEY} --players many".split(),
        "loadtest, when the server fails": f"{loadtest} {KEY} --min-rate 1000000".split(),
        "replay, at a fault": ["replay", str(no_record)],
        "simulate": ["simulate", "--games", "20", "--deals", "2", "--seed", "1", "--workers", "1", "--json"],
    }
    for case, arguments in cases.items():
        code, output = _run(arguments)
        yield f"exit president {case}: {code}"
        yield from (f"json president {arguments[0]} has {path}" for path in paths_in(json.loads(output or "{}")))


def _run(arguments: list[str]) -> tuple[object, str]:
    with patch.object(sys, "argv", ["president", *arguments]), redirect_stdout(StringIO()) as output:
        try:
            with redirect_stderr(StringIO()):
                main()
        except SystemExit as end:
            return end.code or 0, output.getvalue()
    return 0, output.getvalue()
