"""The Compose file's services as plain processes. Only their addresses differ from what it says."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from tests.deploy.manifests import compose_services
from tests.support.processes import Process, RedisServer, Server, free_port
from tests.support.tools import need


class Caddy(Process):
    def __init__(self, folder, service, addresses):
        self.address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self.address}"
        (caddyfile,) = (volume["source"] for volume in service["volumes"] if volume["type"] == "bind")
        env = _readdressed(service["environment"], addresses) | {
            "PROXY_SITE": self.url,
            "PROXY_BIND": "127.0.0.1",
            "XDG_CONFIG_HOME": str(folder),
            "XDG_DATA_HOME": str(folder),
        }
        super().__init__([need("caddy"), "run", "--config", caddyfile, "--adapter", "caddyfile"], folder, env)

    def is_ready(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/readyz", timeout=30, trust_env=False).is_success


class Topology:
    def __init__(self, folder):
        services = compose_services()
        self.valkey = RedisServer(folder / "valkey", *services["valkey"]["command"][1:])
        addresses = {"valkey:6379": f"127.0.0.1:{self.valkey.port}", "172.16.0.0/12": "127.0.0.1"}
        self.replicas = []
        for name in ("replica-1", "replica-2"):
            replica = Server(folder / name, env=_readdressed(services[name]["environment"], addresses))
            addresses[f"{name}:8080"] = f"127.0.0.1:{replica.http_port}"
            addresses[f"{name}:50051"] = replica.grpc_address
            self.replicas.append(replica)
        self.proxy = Caddy(folder / "proxy", services["proxy"], addresses)

    def up(self):
        """Starts whatever is not running."""
        for stage in ([self.valkey], self.replicas, [self.proxy]):
            with ThreadPoolExecutor() as pool:
                list(pool.map(Process.start, (each for each in stage if not _is_running(each))))

    def down(self):
        for each in filter(_is_running, (self.proxy, *self.replicas, self.valkey)):
            each.kill()


def _is_running(each):
    return each.process is not None and each.process.poll() is None


def _readdressed(environment, addresses):
    for old, new in addresses.items():
        environment = {name: value.replace(old, new) for name, value in environment.items()}
    return environment
