from contextlib import ExitStack

import pytest
from click.testing import CliRunner

from president_cli.commands.play import play as play_command
from tests.cli.terminal import Terminal, folders_in


@pytest.fixture
def play(server, tmp_path):
    with ExitStack() as terminals:

        def start(*arguments, at=server.grpc_address, env=None, piped=True):
            terminal = Terminal([*arguments, *(("--grpc", at) if at else ())], tmp_path, env or {}, piped=piped)
            terminals.callback(terminal.close)
            return terminal

        yield start


@pytest.fixture
def turned_away(server, tmp_path):
    """The error of a command that gets no seat. It needs no process of its own."""

    def run(*arguments, at=server.grpc_address):
        env = folders_in(tmp_path) | {"PRESIDENT_API_KEY": None, "PRESIDENT_TOKEN": None}
        result = CliRunner().invoke(play_command, [*(("--grpc", at) if at else ()), *arguments], env=env)
        assert result.exit_code != 0
        return result.stderr.splitlines()[-1]

    return run
