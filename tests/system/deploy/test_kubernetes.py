import httpx
import kubernetes_validate
import pytest
import yaml

from president_service.auth.headers import client_address
from tests.service.auth.verifier import settings_from
from tests.support.processes import wait_until
from tests.support.tools import ROOT
from tests.system.deploy.manifests import DEPLOY, KEY, run


@pytest.fixture(scope="module")
def resources():
    return list(yaml.safe_load_all(run("kustomize", "build", DEPLOY / "kubernetes")))


def the(kind, resources):
    (resource,) = (each for each in resources if each["kind"] == kind)
    return resource


def test_every_resource_fits_its_schema(resources):
    assert len(resources) == 6
    for resource in resources:
        kubernetes_validate.validate(resource, "1.37", strict=True)


def test_the_resources_refer_to_each_other(resources):
    deployment = the("Deployment", resources)
    pod = deployment["spec"]["template"]
    (container,) = pod["spec"]["containers"]
    labels = pod["metadata"]["labels"]
    for service in (each["spec"] for each in resources if each["kind"] == "Service"):
        assert service["selector"] == labels
        assert {port["targetPort"] for port in service["ports"]} <= {port["name"] for port in container["ports"]}
    assert the("PodDisruptionBudget", resources)["spec"]["selector"]["matchLabels"] == labels
    assert the("HorizontalPodAutoscaler", resources)["spec"]["scaleTargetRef"]["name"] == deployment["metadata"]["name"]
    assert container["envFrom"] == [{"configMapRef": {"name": the("ConfigMap", resources)["metadata"]["name"]}}]


def test_pods_get_no_variables_from_services(resources):
    assert the("Deployment", resources)["spec"]["template"]["spec"]["enableServiceLinks"] is False


def test_the_base_tells_an_ingresss_clients_apart(resources, monkeypatch):
    for name, value in the("ConfigMap", resources)["data"].items():
        monkeypatch.setenv(name, value)
    for ingress in "10.4.0.7", "172.20.0.7", "192.168.4.7", "100.96.0.7", "fd00::7":
        assert client_address(settings_from(), {"x-forwarded-for": "203.0.113.7"}, ingress) == "203.0.113.7"


def test_the_overlay_in_the_docs_builds(tmp_path):
    (block,) = (
        part for part in (ROOT / "docs" / "deploy.md").read_text().split("```") if "kind: Kustomization" in part
    )
    (tmp_path / "kubernetes").symlink_to(DEPLOY / "kubernetes")
    (tmp_path / "production").mkdir()
    (tmp_path / "production" / "kustomization.yaml").write_text(block.removeprefix("yaml"))
    built = list(yaml.safe_load_all(run("kustomize", "build", tmp_path / "production")))
    assert the("ConfigMap", built)["data"].keys() == {"PRESIDENT_DRAIN_DELAY", "PRESIDENT_TRUSTED_PROXY"}
    (container,) = the("Deployment", built)["spec"]["template"]["spec"]["containers"]
    assert container["image"] == "registry.example.com/president:0.2.0"


def test_without_redis_a_pod_is_unready_but_not_restarted(resources, start_server, redis_server, tmp_path):
    (container,) = the("Deployment", resources)["spec"]["template"]["spec"]["containers"]
    (mount,) = (each["mountPath"] for each in container["volumeMounts"] if each["name"] == "secrets")
    (tmp_path / "api-key").write_text(KEY)
    (tmp_path / "redis-url").write_text(redis_server.url)
    env = {each["name"]: each["value"].replace(mount, str(tmp_path)) for each in container["env"]}
    server = start_server(env=the("ConfigMap", resources)["data"] | env, shares_redis=False)
    assert "Access  API key" in server.output()

    def passing():
        paths = {probe: container[f"{probe}Probe"]["httpGet"]["path"] for probe in ("startup", "readiness", "liveness")}
        return {probe for probe, path in paths.items() if httpx.get(server.http_url + path, timeout=30).is_success}

    assert passing() == {"startup", "readiness", "liveness"}
    redis_server.kill()
    wait_until(lambda: passing() == {"startup", "liveness"})
    server.kill()  # A stop would wait out the drain delay.
