import json
import re
from collections import defaultdict
from contextlib import closing

import httpx
import pytest
from google.rpc.code_pb2 import Code
from prometheus_client.parser import text_string_to_metric_families

from president_service import limits
from tests.support.api import Rest
from tests.support.processes import Server, wait_until
from tests.support.tables import BOT, SHORT_HANDS, Table
from tests.system.deploy.manifests import DEPLOY, run

DASHBOARD = json.loads((DEPLOY / "grafana" / "president.json").read_text())
TARGETS = [target for panel in DASHBOARD["panels"] for target in panel["targets"]]
SOURCE, JOB = DASHBOARD["templating"]["list"]
ADDED_BY_PROMETHEUS = {"job", "instance"}


@pytest.fixture(scope="module")
def exposed(tmp_path_factory):
    """Each metric's labels and their values. With workers, since such a server lacks the `process_` metrics."""
    server = Server(tmp_path_factory.mktemp("server"), "--workers", 2, "--search-time", "1ms").start()
    try:
        # A metric with labels appears when it is first counted.
        with closing(Rest(server)) as rest:
            rest.http.post(f"/v1/games/{'0' * 12}:move", json={})
            # No search is ready for the first move, as its process has yet to start.
            Table(rest, *SHORT_HANDS, players=[{"bot": "BOT_LEVEL_SEARCH"}, BOT, BOT])
            rest.http.get("/v1/presets", headers=[("x-many", "1")] * (limits.HEADERS + 1))
        for name in ("limited", "search_fallbacks", "games_ended"):
            wait_until(lambda name=name: server.metric(f"president_{name}_total"))
        text = httpx.get(f"{server.http_url}/metrics", timeout=60).text
    finally:
        server.stop()
    found = {}
    for sample in (sample for family in text_string_to_metric_families(text) for sample in family.samples):
        labels = found.setdefault(sample.name, defaultdict(set))
        for label, value in sample.labels.items():
            labels[label].add(value)
    return found


def selectors(query):
    return re.findall(r"(\w+){(.*?)}", query)


def test_every_query_parses(tmp_path):
    rules = [{"record": "panel", "expr": target["expr"].replace("$__rate_interval", "1m")} for target in TARGETS]
    (tmp_path / "rules.json").write_text(json.dumps({"groups": [{"name": "dashboard", "rules": rules}]}))
    assert f"{len(TARGETS)} rules found" in run("promtool", "check", "rules", "--lint=none", tmp_path / "rules.json")


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: selectors(target["expr"])[0][0])
def test_a_query_names_only_what_the_server_exposes(exposed, target):
    ((metric, matchers),) = selectors(target["expr"])
    labels = exposed[metric]
    kept = {label for group in re.findall(r"by \((.*?)\)", target["expr"]) for label in group.split(", ")}
    assert kept <= labels.keys() | ADDED_BY_PROMETHEUS
    assert set(re.findall(r"{{(\w+)}}", target["legendFormat"])) <= (kept or labels.keys() | ADDED_BY_PROMETHEUS)
    job, *others = re.findall(r'(\w+)[=!~]+"(.*?)"', matchers)
    assert job == ("job", f"${JOB['name']}")
    for label, pattern in others:
        assert label in labels
        assert set(pattern.split("|")) <= (set(Code.keys()) if label == "code" else labels[label])


def test_every_metric_has_a_panel(exposed):
    shown = {metric for target in TARGETS for metric, _ in selectors(target["expr"])}
    assert shown == {name for name in exposed if not name.endswith(("_sum", "_count"))}


def test_the_data_source_and_the_job_are_variables(exposed):
    assert (SOURCE["type"], SOURCE["query"]) == ("datasource", "prometheus")
    assert {each["datasource"]["uid"] for each in (JOB, *DASHBOARD["panels"])} == {f"${{{SOURCE['name']}}}"}
    assert re.fullmatch(r"label_values\((\w+), job\)", JOB["query"])[1] in exposed
