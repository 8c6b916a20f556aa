"""The SDK as it is packed: its version and its types."""

import json
import re
import shutil
import tomllib
from pathlib import Path

from president_service.transports.methods import METHODS
from tests.support.identity import KEY
from tests.support.tables import request_id
from tests.support.tools import ROOT
from tests.system.javascript.node import SDK, run_module, tsc


def test_the_package_has_the_projects_version_and_no_dependency(project):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert [each.name for each in project.glob("*.tgz")] == [f"president-client-{version}.tgz"]
    assert [each.name for each in project.glob("node_modules/[!.]*")] == ["president-client"]


def test_the_source_passes_the_type_checker():
    tsc(cwd=SDK)


def test_every_public_name_has_a_comment():
    lines = [line for path in sorted(SDK.glob("types/*.d.ts")) for line in path.read_text().splitlines()]
    declared = [number for number, line in enumerate(lines) if re.match(r"export \w|  \w", line)]
    bare = [lines[number] for number in declared if not lines[number - 1].endswith("*/")]
    assert declared
    assert bare == []


def test_the_types_fit_a_consumer_and_all_that_the_server_sends(project, app_server, provider):
    strict = ("--strict", "--module", "nodenext", "--lib", "es2022,dom")
    sources = [shutil.copy(Path(__file__).with_name(name), project) for name in ("consumer.ts", "misuse.ts")]
    tsc(*strict, *sources, cwd=project)

    arguments = [app_server.http_url, KEY, provider.token(request_id()), provider.token(request_id())]
    answers = run_module(f"(await import('./consumer.js')).makeEveryCall(...{json.dumps(arguments)})", project)
    (project / "answers.ts").write_text(answers)
    tsc(*strict, "--noEmit", "answers.ts", cwd=project)

    calls = {method.name[0].lower() + method.name[1:] for method in METHODS if not method.server_streaming}
    assert set(re.findall(r'Client\["(\w+)"\]', answers)) == calls
    assert all(f'"{field}":' in answers for field in ("moveStatus", "presence", "signal", "end"))
