"""The calls about people, on every transport and on a cluster."""

from functools import partial

import pytest
from google.protobuf.json_format import MessageToDict, ParseDict

from tests.service.people.persons import FLAGS, Person, ban, names, notices, table_of
from tests.support.api import METHOD, refusal
from tests.support.ranked import feed
from tests.support.replicas import Replica
from tests.support.stores import url_with_least_rights
from tests.support.tables import BOT, OPEN, request_id
from tests.support.wire import TRANSPORTS


class OverHttp:
    """A client like `Rest`, for Connect or gRPC-Web."""

    def __init__(self, transport, replica):
        self._send = partial(transport, replica.rest.http)

    def call(self, method, token="", **fields):
        (response,) = self._send(method, MessageToDict(METHOD[method].request_type(**fields)), token)
        return ParseDict(response, METHOD[method].response_type())


def check_every_call(api):
    ada, bo, cy = (Person.guest(api) for _ in range(3))
    table = table_of(api, ada, bo, cy)
    assert refusal(api.call, "ListMyGames", bo.token[:-1]).reason == "BAD_CREDENTIAL"
    table.call("ReportPlayer", ada.token, player=2, request_id=request_id())
    (report,) = notices(table, "PLAYER_REPORTED")
    assert report.external_id == bo.id
    ban(api, bo, until={"seconds": 2**33})
    assert refusal(table_of, api, bo, more=[OPEN, BOT]).reason == "BANNED"
    api.call("ForgetMe", ada.token)
    assert names(table) == ["Bot 1", "Bot 2", "P3"]
    assert [entry.external_id for entry in feed(api, include_notices=True) if not entry.game_id][-1] == ada.id
    assert table.call("EndGame", table.call("IssueCredential", cy.token).host_token).game.host == 3
    ban(api, bo, banned=False)
    assert table_of(api, bo, more=[OPEN, BOT]).created.game.host == 1


@pytest.mark.parametrize("transport", ["rpc", "rest", *TRANSPORTS], ids=str)
def test_on_every_transport(here, transport):
    check_every_call(getattr(here, transport) if isinstance(transport, str) else OverHttp(transport, here))


def test_on_a_cluster_with_only_the_documented_rights(start, cluster):
    replica = start(Replica, "--redis-url", url_with_least_rights(cluster, cluster[0].address), *FLAGS)
    for _ in range(3):
        check_every_call(replica.rpc)
    assert not any(node.send("ACL", "LOG") for node in cluster)


def test_a_guest_plays_on_a_websocket_and_their_erasure_ends_it(here):
    table = table_of(here.rpc, ada := Person.guest(here.rpc), more=[BOT, BOT], allow_spectators=False)
    with table.via(here.websocket).watch(ada.token) as updates:
        assert next(updates).game.you.hand
        here.call("ForgetMe", ada.token)
        assert refusal(list, updates).reason == "NOT_ALLOWED"
