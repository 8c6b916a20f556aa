"""Which server runs the private Redis. The one that starts is real; the others print what a real one would."""

import subprocess
from contextlib import closing

import pytest

from president_service.errors import StartupError
from president_service.process.redis_program import find_server
from tests.support.api import Rest
from tests.support.processes import PRESIDENT, Server, clean_environment
from tests.support.tables import Table, people


def path_with(folder, *servers):
    """A PATH with one folder for each server, named after it. None of them can load any data."""
    for server in servers:
        product, version = server.split()
        program = folder / server / "redis-server"
        program.parent.mkdir()
        program.write_text(
            "#!/bin/sh\n"
            f"[ $1 = --version ] && echo '{product} server v={version} sha=00000000:0 malloc=libc bits=64' && exit\n"
            "echo '1:M 01 Jan 2027 00:00:00.000 # Bad file format reading the append only file'; exit 1\n"
        )
        program.chmod(0o755)
    return ":".join(str(folder / server) for server in servers)


def stored_in(data_dir):
    return {path: path.read_bytes() for path in data_dir.rglob("*") if path.suffix not in ("", ".log", ".lock")}


@pytest.fixture
def no_download(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))


def test_servers_that_are_too_old_or_cannot_read_the_data_are_passed_over(tmp_path):
    server = Server(tmp_path, env={"PATH": path_with(tmp_path, "Redis 6.2.6")}).start()
    try:
        with closing(Rest(server)) as rest:
            table = Table(rest, players=people(3))
            server.stop()
            server.env["PATH"] = path_with(tmp_path, "Redis 8.8.0", "Valkey 8.1.3")
            server.start()
            assert rest.listed() == [table.id]
    finally:
        server.stop()


def test_data_that_no_server_here_can_read_stops_start_up_and_is_left_as_it_is(tmp_path):
    server = Server(tmp_path).start()
    with closing(Rest(server)) as rest:
        Table(rest, players=people(3))
    server.stop()
    (base,) = server.data_dir.glob("appendonlydir/*.base.rdb")
    base.write_bytes(b"REDIS0999" + base.read_bytes()[9:])
    before = stored_in(server.data_dir)

    command = [PRESIDENT, "serve", "--http-port", "0", "--grpc-port", "0", "--data-dir", server.data_dir]
    env = clean_environment({"PATH": path_with(tmp_path, "Redis 7.4.7")})
    stopped = subprocess.run(command, capture_output=True, text=True, timeout=120, env=env)
    assert stopped.returncode == 1
    assert "put that version on PATH, or pass another --data-dir" in stopped.stderr
    assert "Redis 7.4.7/redis-server said: Bad file format" in stopped.stderr
    assert "valkey-server said: Can't handle RDB format version 999" in stopped.stderr
    assert stored_in(server.data_dir) == before


@pytest.mark.parametrize(
    ("on_path", "chosen"),
    [
        (["Redis 6.2.6", "Redis 7.0.15", "Redis 8.8.0"], "Redis 7.0.15"),
        (["Redis unknown", "Valkey 8.1.3"], "Valkey 8.1.3"),
        (["Redis 10.0.0"], "Redis 10.0.0"),
    ],
)
def test_the_first_server_that_is_new_enough_is_chosen(tmp_path, monkeypatch, no_download, on_path, chosen):
    monkeypatch.setenv("PATH", path_with(tmp_path, *on_path))
    assert find_server(may_download=False).parent.name == chosen


def test_with_only_an_old_server_and_no_download_it_says_so(tmp_path, monkeypatch, no_download):
    monkeypatch.setenv("PATH", path_with(tmp_path, "Redis 6.2.6"))
    with pytest.raises(StartupError, match=r"no usable Redis server.*\(7 or later\)"):
        find_server(may_download=False)
