"""Presence and signals in the SDK's sessions."""

import pytest

from president.v1.game_service_pb2 import Signal
from president_client import Client, InvalidRequest, NotAllowed, Unavailable, Update
from tests.support.proxy import Proxy
from tests.support.tables import SHORT_HANDS, Table, play, request_id


def test_only_a_session_that_asks_gets_presence_and_signals(server, rest, session_of):
    table = Table(rest, *SHORT_HANDS)
    with (
        session_of(server.grpc_address, table, 1) as ada,
        session_of(server.grpc_address, table, 2, include_signals=True) as bob,
    ):
        plain, updates = iter(ada), iter(bob)
        assert (next(plain), next(updates)) == (Update(table.view(1)), Update(table.view(2)))
        assert next(updates).presence.connected == [2]

        ada.move(play("3C"))
        next(plain)  # This opens her stream.
        next(each for each in updates if each.presence.connected == [1, 2])
        ada.send_signal("chat", "<b>hej</b>")
        update = next(each for each in updates if each.signal)
        assert update.signal == Signal(player=1, kind="chat", text="<b>hej</b>")
        assert (update.presence.connected, update.events) == ([1, 2], [])

        before = table.view().sequence
        table.move(2, play("4C"))
        assert next(plain) == Update(table.view(1), table.events(1, after=before))
        assert next(updates).signal is None


def test_a_signal_whose_reply_is_lost_arrives_once(server, rest):
    table, text = Table(rest, *SHORT_HANDS), request_id()
    with (
        Proxy(server.grpc_port) as proxy,
        Client(proxy.address, table.tokens[1]) as ada,
        Client(server.grpc_address, table.tokens[2]) as bo,
    ):
        updates = iter(bo.session(table.id, include_signals=True))
        next(each for each in updates if each.presence)
        ada.list_presets()
        proxy.replies_to_lose[text.encode()] = 1
        ada.send_signal(game_id=table.id, kind="chat", text=text)
        ada.send_signal(game_id=table.id, kind="wave")
        assert proxy.lost_replies
        assert [next(updates).signal.kind for _ in range(2)] == ["chat", "wave"]


def test_a_refused_signal_is_raised_and_the_session_goes_on(server, rest, session_of):
    table, silent = Table(rest, *SHORT_HANDS), Table(rest, *SHORT_HANDS, allow_signals=False)
    with session_of(server.grpc_address, silent, 1) as session, pytest.raises(NotAllowed, match="allow_signals"):
        session.send_signal("wave")
    with session_of(server.grpc_address, table, 1) as session:
        updates = iter(session)
        next(updates)
        with pytest.raises(InvalidRequest, match="text"):
            session.send_signal("chat", "x" * 281)
        with pytest.raises(Unavailable, match="RATE_LIMITED"):  # noqa: PT012
            for _ in range(100):
                session.send_signal("wave")
        session.move(play("3C"))
        assert next(updates).events[0].HasField("cards_played")
