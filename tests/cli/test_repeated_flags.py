"""No flag that is given twice loses a value silently."""

import click
import pytest
from click.testing import CliRunner

from president_cli import president
from president_cli.commands.serve import serve

CONTEXT = click.Context(president)
COMMANDS = [president.get_command(CONTEXT, name) for name in president.list_commands(CONTEXT)]


@pytest.mark.parametrize("command", [each for each in COMMANDS if len(each.params) > 1], ids=lambda each: each.name)
def test_two_values_for_a_flag_that_takes_one_are_refused(command):
    options = [each for each in command.params if isinstance(each, click.Option)]
    switches = [each.opts[0] for each in options if each.is_flag]
    for flag in (each.opts[0] for each in options if not each.is_flag and not each.multiple):
        with pytest.raises(click.UsageError, match=f"^{flag} takes one value, but was given different ones$"):
            command.make_context(command.name, [*switches, flag, "1", *switches, f"{flag}=2"])


def test_a_repeat_that_loses_nothing_is_accepted():
    flags = "--workers 2 --public --workers=2 --public --jwt-audience web --jwt-audience app"
    settings = serve.make_context("serve", flags.split()).params
    assert (settings["workers"], settings["jwt_audiences"]) == (2, ("web", "app"))


def test_the_audiences_variable_is_a_list(monkeypatch):
    monkeypatch.setenv("PRESIDENT_JWT_AUDIENCE", "web, app")
    assert serve.make_context("serve", []).params["jwt_audiences"] == ("web", "app")


@pytest.mark.parametrize(
    "line",
    [
        "simulate --games 2 --workers 1 --rule jokers=1 --rule Jokers=2",
        "loadtest --grpc 127.0.0.1:{} --duration 1ms --rule runs --rule runs=off",
        "loadtest --grpc 127.0.0.1:{} --duration 1ms --label a=1 --label a=2",
    ],
)
def test_two_values_for_one_rule_or_label_are_refused(server, line):
    refused = CliRunner().invoke(president, line.format(server.grpc_port).split())
    assert refused.exit_code != 0
    assert "two different values" in refused.output


def test_a_list_in_a_variable_that_a_flag_replaces_gets_a_warning(start_server):
    env = {"PRESIDENT_CORS_ORIGIN": "https://a.example", "PRESIDENT_TRUSTED_PROXY": "10.0.0.1"}
    output = start_server("--cors-origin", "https://b.example", env=env).output()
    assert "PRESIDENT_CORS_ORIGIN is ignored, because --cors-origin is given" in output
    assert "PRESIDENT_TRUSTED_PROXY" not in output
