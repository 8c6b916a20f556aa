"""The processes that `serve` looks after, and what it logs about them."""

import json

from tests.support.family import children

SPAWNED = "spawn_main"


def private_redis(server):
    (pid,) = children(server.pid, named="-server")
    return pid


def logged(server, event):
    lines = server.output().splitlines(keepends=True)
    return [json.loads(line) for line in lines if f'"event": "{event}"' in line and line.endswith("\n")]
