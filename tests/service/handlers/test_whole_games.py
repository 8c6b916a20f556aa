from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from queue import SimpleQueue
from random import Random

import pytest

from president.v1.game_pb2 import GAME_STATUS_FINISHED, Game
from president.v1.game_service_pb2 import PlayGameRequest
from president_client._view import apply_event
from president_engine import PRESETS
from tests.support.api import TIMEOUT, bearer
from tests.support.tables import BOT, OPEN, Table, people, random_move


def follow(updates, player, answer):
    """Plays from events alone, and checks the view so rebuilt against each one that the server sends."""
    game, rng, compared = Game(), Random(player), 0
    for update in updates:
        rebuild(game, update.events, player)
        if update.HasField("game"):
            assert game == update.game
            compared += 1
            if game.you.choices:
                answer(game.turn.number, random_move(game.you.choices, rng))
    assert compared > 10
    return game


def rebuild(game, events, player):
    for event in events:
        if event.HasField("game_created"):
            game.CopyFrom(event.game_created.game)
            game.MergeFrom(Game(sequence=1, you={"player": player} if player else None))
        else:
            assert apply_event(game, event)
    return game


def over_rest(table, token, player=0):
    with table.watch(token, after_sequence=0, include_game=True) as updates:
        return follow(updates, player, lambda turn, move: table.move(player, move, turn))


def over_grpc(rpc, table, player):
    outbox = SimpleQueue()
    outbox.put(PlayGameRequest(watch={"game_id": table.id, "after_sequence": 0, "include_game": True}))
    updates = rpc.games.PlayGame(iter(outbox.get, None), metadata=bearer(table.tokens[player]), timeout=TIMEOUT)
    try:
        return follow(
            updates, player, lambda n, move: outbox.put(PlayGameRequest(move={"turn_number": n, "move": move}))
        )
    finally:
        outbox.put(None)


@pytest.mark.parametrize("preset", [each.name for each in PRESETS])
def test_clients_with_no_rules_play_one_game_over_grpc_and_http(rest, rpc, preset):
    # Where a person may jump in, bots wait for seconds after most plays.
    players = people(5) if preset == "american" else [*people(2), BOT, {"bot": "BOT_LEVEL_RANDOM"}, BOT]
    table = Table(rest, preset=preset, players=players, deal_count=2, turn_timeout=timedelta(hours=1))
    with ThreadPoolExecutor(7) as pool:
        clients = [
            *(pool.submit(over_rest, table, player, player) for player in table.tokens if player != 2),
            pool.submit(over_grpc, rpc, table, 2),
            pool.submit(over_rest, table, table.host),
            pool.submit(over_rest, table, ""),
        ]
    for client in clients:
        game = client.result()
        assert game.status == GAME_STATUS_FINISHED
        assert [sorted(result.finish_order) for result in game.results] == [[1, 2, 3, 4, 5]] * 2


def test_events_rebuild_the_view_through_all_that_can_happen_to_seats(rest):
    table = Table(rest, players=[OPEN] * 6, labels={"league": "north"}, rules={"reseat": True})
    table.join("Leaver")
    table.call("LeaveGame", 1)
    table.join("Ada", player=3, external_id="user-1")
    table.join("Removed", player=4)
    table.join("Bo", player=6)
    table.call("SeatBot", table.host, player=4)
    table.call("StartGame", table.host)
    table.call("SetAutoplay", 6, enabled=True)
    table.call("IssueCredential", table.host, player=3)
    table.call("EndGame", table.host)
    table.call("Rematch", 3)

    for token, lobby_number in ((3, 3), (table.host, 0), ("", 0)):
        assert rebuild(Game(), table.events(token), lobby_number) == table.view(token)


def test_events_rebuild_the_view_through_changes_of_host_and_promised_seats(rest):
    ada, bo, cy = (rest.call("CreateGuest").token for _ in range(3))
    players = [{"name": "Ada"}, OPEN, OPEN, OPEN, BOT, BOT]
    table = Table(rest, key=ada, players=players, allow_late_join=True, bot_delay=timedelta(minutes=1))
    for step in (
        lambda: table.join("Bo", token=bo, player=3),
        lambda: table.join("Cy", token=cy, player=4),
        lambda: table.call("LeaveGame", ada),
        lambda: table.call("StartGame", bo),
        lambda: table.join("Ada", token=ada, metadata={"avatar": "fox"}),
        lambda: table.join("Eve"),
        lambda: table.call("SeatBot", bo, player=4),
        lambda: table.call("SetPaused", bo, paused=True),
        lambda: table.call("LeaveGame", bo),
        lambda: rest.call("ForgetMe", cy),
        lambda: table.call("JoinGame", bo),
    ):
        step()
        assert rebuild(Game(), table.events(), 0) == table.view()


def test_search_bots_play_and_advise(server, rest):
    hands = ("3C 7H 9D KS", "4C 8H JD 2S", "5C 10H QD AS")
    table = Table(rest, *hands, players=[{"name": "Ada"}, *[{"bot": "BOT_LEVEL_SEARCH"}] * 2])
    hint = table.call("SuggestMove", 1, bot="BOT_LEVEL_SEARCH")
    table.move(1, hint.move, hint.turn_number)
    assert table.finish().status == GAME_STATUS_FINISHED
    assert "search_failed" not in server.output()
