"""Adds what is new in the public surface to the checked-in list: `python -m tools.surface`.

Each line is one fact that a program may rely on. A compatible change only adds lines, and a line that no longer holds
is a break. This command never removes one. A line that was never released may be deleted by hand.
"""

import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Final
from unittest.mock import Mock

import click
from google.api import annotations_pb2
from platformdirs import user_data_path
from prometheus_client.metrics import MetricWrapperBase
from starlette.routing import Route

from president_engine import Reason
from president_service import metrics
from president_service.errors import ApiError, Fault
from tools.javascript_surface import declaration_lines
from tools.python_surface import package_lines, show

ROOT: Final = Path(__file__).parent.parent
LIST: Final = ROOT / "tests/release/surface.txt"


def surface(
    packages: Iterable[str] = (
        "president_engine",
        "president_engine.bots",
        "president_client",
        "president_bridge.bots",
    ),
    cli: str = "president_cli",
    transports: str = "president_service.transports",
    declarations: Iterable[str] = ("clients/javascript/types",),
) -> set[str]:
    """The arguments name modules and folders, so that a release with another layout can be read too."""
    return {
        *(line for package in packages for line in package_lines(package)),
        *(line for folder in declarations for line in declaration_lines(ROOT / folder)),
        *_command_lines("president", import_module(cli).president),
        *_route_lines(transports),
        *_error_lines(transports),
        *_metric_lines(),
    }


def _command_lines(name: str, command: click.Command) -> Iterator[str]:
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
                yield from _command_lines(f"{name} {each}", subcommand)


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


def _route_lines(transports: str) -> Iterator[str]:
    """buf does not compare `google.api.http` options, so the protos' routes are listed too."""
    for method in import_module(f"{transports}.methods").METHODS:
        if method.route:
            body = method.descriptor.GetOptions().Extensions[annotations_pb2.http].body
            yield f"route {method.verb} {method.route} calls {method.name}" + (f" with body {body}" if body else "")
    for route in import_module(f"{transports}.pages").page_routes(Mock()):
        if isinstance(route, Route):
            yield from (f"route {verb} {route.path}" for verb in route.methods or ())


def _error_lines(transports: str) -> Iterator[str]:
    error_json = import_module(f"{transports}.http_call").error_json
    reasons: list[Reason | Fault] = [*Reason, *Fault]
    for reason in reasons:
        error = error_json(ApiError(reason, ""))["error"]
        yield f"error {error['details'][0]['reason']} is {error['status']}, HTTP {error['code']}"


def _metric_lines() -> Iterator[str]:
    for metric in vars(metrics).values():
        if isinstance(metric, MetricWrapperBase):
            (family,) = metric.describe()
            name = family.name + ("_total" if family.type == "counter" else "")
            yield f"metric {name} is a {family.type}"
            yield from (f"metric {name} has the label {label}" for label in metric._labelnames)


@click.command(help=__doc__)
@click.option("--check", is_flag=True, help="Write nothing, and fail on an addition too.")
def main(check: bool) -> None:
    listed, found = set(LIST.read_text(encoding="utf-8").splitlines()), surface()
    problems = [f"Broken: {line}" for line in sorted(listed - found)]
    if check:
        problems += [f"Not listed (run `python -m tools.surface`): {line}" for line in sorted(found - listed)]
    elif not problems:
        LIST.write_text("".join(f"{line}\n" for line in sorted(found)), encoding="utf-8")
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
