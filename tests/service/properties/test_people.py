"""Random calls on two replicas, alone and in races. `witness.py` has the checks. `PROPERTY_SCALE=20` runs more seeds.

A seed fixes the choices, but not the deals or who wins a race, so a failure prints the calls that led to it.
"""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from president.v1.game_pb2 import GAME_STATUS_WAITING
from tests.service.properties.town import QUEUES, WAIT_MS, Town
from tests.service.properties.witness import Witness
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.replicas import two_replicas

pytestmark = pytest.mark.long

SEEDS = range(2 * int(os.environ.get("PROPERTY_SCALE", "1")))
STEPS = 300
CHANGES = (
    *("CreateGame", "JoinGame", "QuickJoin", "LeaveGame", "MakeMove", "Rematch", "IssueCredential"),
    *("SeatBot", "EndGame", "DeleteGame", "SetBanned"),
)


@pytest.fixture(scope="module")
def replicas(tmp_path_factory, provider):
    (queues := tmp_path_factory.mktemp("queues") / "queues.toml").write_text(QUEUES)
    flags = (*provider.flags, "--api-key", KEY, "--public", "--queues", queues)
    unlimited = ("--create-rate", "0", "--join-rate", "0", "--lookup-rate", "0")
    waits = {"party_ms": WAIT_MS, "consent_ms": WAIT_MS}
    with two_replicas(tmp_path_factory, *flags, *unlimited, waits=waits) as (_, *replicas):
        yield replicas


@pytest.fixture
def witness(replicas):
    witness = Witness()
    yield witness
    print(*witness.history[-60:], sep="\n")
    for game in replicas[0].call("ListGames", KEY, page_size=200).games:
        replicas[0].call("DeleteGame", KEY, game_id=game.game_id)


def send_late(send, client, delay):
    """The delay is in round trips, so that either call may win a race, however fast the machine is."""
    for _ in range(delay):
        client.call("ListQueues")
    send(client)


@pytest.mark.parametrize("seed", SEEDS)
def test_what_holds_whatever_the_order(replicas, witness, provider, seed):
    clients = [replica.rpc for replica in replicas]
    town = Town(seed, witness, provider, clients[0])
    with ThreadPoolExecutor(2) as threads:
        for _ in range(STEPS):
            town.rng.shuffle(clients)
            witness.history.append("")
            calls = town.next_step()
            list(threads.map(send_late, calls, clients, town.rng.choices(range(3 * len(calls) - 2), k=2)))
            town.after_step()
            for game in witness.check_step(clients[0]):
                town.look_around(clients[1], game)

    for game_id in witness.games:
        witness.call(clients[0], "ExportGame", KEY, game_id=game_id)
    wait_until(lambda: not clients[0].call("ListGames", KEY, status=GAME_STATUS_WAITING).games, timeout=20)
    wait_until(lambda: not any(queue.waiting for queue in clients[0].call("ListQueues").queues), timeout=20)
    assert witness.answered.keys() >= set(CHANGES)
    assert witness.erased_names
    assert witness.ended
