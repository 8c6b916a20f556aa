import json
import tomllib

import httpx
import pytest

from tests.support.tools import ROOT

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


@pytest.mark.parametrize("workers", [1, 2])
def test_the_version_is_in_the_banner_the_log_and_the_metrics_once_each(start_server, workers):
    server = start_server("--workers", workers)
    lines = server.output().splitlines()
    assert lines.count(f"  Version {VERSION}") == 1
    assert [json.loads(line)["version"] for line in lines if '"event": "started"' in line] == [VERSION]
    exposed = httpx.get(f"{server.http_url}/metrics", timeout=60).text.splitlines()
    assert [line for line in exposed if line.startswith("president_build_info")] == [
        f'president_build_info{{version="{VERSION}"}} 1.0'
    ]
