import re
from pathlib import Path

import httpx
import yaml
from google.rpc.code_pb2 import Code
from prometheus_client.parser import text_string_to_metric_families

from tests.system.deploy.manifests import DEPLOY, run

RULES_FILE = DEPLOY / "prometheus" / "alerts.yaml"
CASES_FILE = Path(__file__).with_name("alert_cases.yaml")
RULES = [rule for group in yaml.safe_load(RULES_FILE.read_text())["groups"] for rule in group["rules"]]


def test_each_alert_fires_on_its_fault_and_none_on_a_healthy_service():
    run("promtool", "test", "rules", CASES_FILE)
    assert set(re.findall(r'alertname="(\w+)"', CASES_FILE.read_text())) == {rule["alert"] for rule in RULES}


def test_the_rules_name_only_what_the_server_exports(server):
    with httpx.Client(base_url=server.http_url, timeout=60) as http:
        http.post(f"/v1/games/{'0' * 12}:move", json={})
        families = text_string_to_metric_families(http.get("/metrics").text)
    samples = [sample for family in families for sample in family.samples]

    selectors = [found for rule in RULES for found in re.findall(r"(president_\w+)(?:{(.*?)})?", rule["expr"])]
    assert selectors
    for name, matchers in selectors:
        exported = [sample.labels for sample in samples if sample.name == name]
        assert exported, name
        for label, pattern in re.findall(r'(\w+)=~?"(.*?)"', matchers):
            values = {labels[label] for labels in exported}
            assert set(pattern.split("|")) <= (set(Code.keys()) if label == "code" else values)
