import os
import re
import resource
import subprocess

import httpx
import pytest

from tests.support.ports import free_port
from tests.support.processes import PRESIDENT, with_defaults


def one_line_from(tmp_path, *flags, env=None):
    flags = with_defaults({"--http-port": 0, "--grpc-port": 0, "--data-dir": tmp_path}, flags)
    command = [PRESIDENT, "serve", *map(str, flags)]
    stopped = subprocess.run(command, capture_output=True, text=True, timeout=120, env=os.environ | (env or {}))
    assert stopped.returncode != 0
    (line,) = (stopped.stdout + stopped.stderr).splitlines()
    return line


@pytest.fixture(scope="module")
def server(serving):
    with serving(shares_redis=False) as started:
        yield started


def test_start_up_prints_the_addresses_and_where_data_is_kept(server):
    for fact in (server.http_url, server.grpc_address, str(server.data_dir)):
        assert fact in server.output()


def test_port_zero_picks_a_free_port(start_server):
    output = start_server("--http-port", "0", "--grpc-port", "0").output()
    assert httpx.get(re.search(r"http://\S+", output)[0] + "/healthz").status_code == 200


def test_a_port_in_use_stops_start_up(server, tmp_path):
    for flag, port in (("--http-port", server.http_port), ("--grpc-port", server.grpc_port)):
        line = one_line_from(tmp_path, flag, port)
        assert f"127.0.0.1:{port}: address already in use" in line
        assert flag in line


def test_a_data_folder_in_use_stops_start_up(server):
    assert "another server is using" in one_line_from(server.data_dir)


def test_an_unreachable_redis_stops_start_up_without_showing_its_password(tmp_path):
    port = free_port()
    line = one_line_from(tmp_path, "--redis-url", f"redis://:hunter2@127.0.0.1:{port}")
    assert f"cannot use Redis at redis://127.0.0.1:{port}" in line
    assert "hunter2" not in line


def test_with_no_redis_and_no_download_it_says_what_to_install(tmp_path):
    bare = {"PATH": "", "XDG_CACHE_HOME": str(tmp_path), "HOME": str(tmp_path), "PRESIDENT_NO_REDIS_DOWNLOAD": "true"}
    assert "install valkey-server or redis-server" in one_line_from(tmp_path, env=bare)


def test_a_short_key_and_too_few_open_files_get_warnings(start_server):
    long_key, short_key = "k" * 16, "s" * 15
    _, open_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    warned = start_server("--api-key", long_key, "--api-key", short_key, "--max-streams", open_files + 1).output()
    assert "can be guessed" in warned
    assert short_key not in warned
    assert f"before --max-streams {open_files + 1} is reached" in warned
    assert "warning" not in start_server("--api-key", long_key, "--max-streams", 100).output()


def test_the_open_file_limit_is_raised_to_the_hard_limit(start_server):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))
    try:
        output = start_server("--max-streams", hard + 1).output()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    assert f"The open-file limit is {hard}," in output


@pytest.mark.parametrize(
    ("flags", "env", "named"),
    [
        (["--host", "0.0.0.0"], {}, "--api-key or --public"),
        (["--redis-url", "localhost:6379"], {}, "--redis-url"),
        (["--idle-expiry", "soon"], {}, "--idle-expiry"),
        (["--cors-origin", "example.com"], {}, "--cors-origin"),
        (["--key-prefix", "{a}"], {}, "--key-prefix"),
        (["--api-key", ""], {}, "--api-key"),
        (["--tls-cert", __file__, "--tls-key", __file__], {}, "--tls-cert"),
        ([], {"PRESIDENT_WORKERS": "many"}, "PRESIDENT_WORKERS"),
    ],
)
def test_a_bad_setting_stops_start_up(tmp_path, flags, env, named):
    assert named in one_line_from(tmp_path, *flags, env=env)
