"""What the feed and a record say about how a game was played."""

from datetime import timedelta

import pytest

from president.v1 import game_pb2 as pb
from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_GAME_ENDED, FEED_ENTRY_KIND_TURN_STARTED
from tests.support.api import refusal
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.ranked import LONG, RANKED, entries, feed, match, person
from tests.support.replicas import Replica
from tests.support.tables import AT_ONCE, BOT, OPEN, PASS, SHORT_HANDS, Table, people, play, request_id, script


def ending(table):
    wait_until(lambda: table.view(KEY).end_reason)
    return entries(table)[-1]


def verdict(entry):
    """All that it is given is the feed's entry."""
    (winner,) = (player for player in entry.players if player.place == 1)
    if winner.departure:
        return pb.Departure.Name(winner.departure)
    return "never moved" if winner.automatic_moves == winner.moves else "honest"


@pytest.mark.parametrize(
    ("act", "expected"),
    [
        (lambda table: table.move(1, play("3C")), "honest"),
        (lambda table: table.call("LeaveGame", 1), "DEPARTURE_LEFT"),
        (lambda table: table.call("SeatBot", KEY, player=1), "DEPARTURE_REMOVED"),
        (lambda table: None, "never moved"),
    ],
)
def test_the_feed_alone_tells_how_the_winner_won(app, act, expected):
    clock = timedelta(milliseconds=20) if expected == "never moved" else LONG
    table = match(app, "3C", "4C", "5C", turn_timeout=clock, **RANKED)
    act(table)
    if clock == LONG:
        wait_until(lambda: table.view(KEY).turn.player == 2)
        table.move(2, play("4C"))
    entry = ending(table)
    assert (entry.kind, entry.end_reason) == (FEED_ENTRY_KIND_GAME_ENDED, pb.END_REASON_COMPLETED)
    assert [(each.external_id, each.place) for each in entry.players] == [(table.ids[n], n) for n in (1, 2, 3)]
    assert verdict(entry) == expected


def test_an_auto_pass_is_not_counted_as_a_move(app):
    table = match(app, "AC 3C", "4C 9D", "5C QD", auto_pass=True)
    table.move(1, play("AC"))
    wait_until(lambda: table.view(KEY).turn.number == 4)
    table.call("EndGame", KEY)
    assert [(each.moves, each.automatic_moves) for each in ending(table).players] == [(1, 0), (0, 0), (0, 0)]


@pytest.mark.parametrize("preset", ["president", "presidentin_koira"])
def test_the_counts_agree_with_the_record(app, preset):
    players = [person("Ada"), OPEN, BOT, person("Bo")]
    table = Table(app, key=KEY, preset=preset, players=players, deal_count=2, deal_pause=AT_ONCE)
    table.call("StartGame", KEY)
    table.tokens = {1: table.tokens[1]}
    table.call("SetAutoplay", table.created.credentials[1].token, enabled=True)
    table.finish()
    moves = [move for deal in table.call("ExportGame", KEY).record.deals for move in deal.moves]
    made = [sum(move.player == player for move in moves) for player in (1, 2, 3)]
    counted = [(each.moves, each.automatic_moves, each.away) for each in ending(table).players]
    assert counted == [(made[0], 0, False), (made[1], made[1], False), (made[2], made[2], True)]


def test_a_departure_stays_with_the_seat_until_the_same_person_is_back(app):
    def departure_after(*returning):
        table = match(app, bot_delay=timedelta(minutes=1))
        table.call("SeatBot", KEY, player=3)
        for user in returning:
            table.join(token=KEY, player=3, external_id=table.ids.get(user, user))
            if user != 3:
                table.call("LeaveGame", 3)
        table.call("EndGame", KEY)
        return ending(table).players[2].departure

    assert departure_after("someone else") == pb.DEPARTURE_REMOVED
    assert departure_after("someone else", 3) == pb.DEPARTURE_UNSPECIFIED


def test_leaving_a_lobby_is_no_departure_and_nobody_has_a_place_before_a_deal_ends(app):
    table = Table(app, key=KEY, players=[person("Ada"), person("Bo"), OPEN])
    table.call("LeaveGame", 1)
    table.call("StartGame", KEY, bot="BOT_LEVEL_RANDOM")
    table.call("EndGame", KEY)
    assert not any(player.departure for entry in entries(table) for player in entry.players)
    assert [player.place for player in entries(table)[1].players] == [0, 0, 0]


def test_an_entry_says_where_its_game_came_from(app):
    table = match(app)
    table.call("EndGame", KEY)
    rematch = table.call("Rematch", 1).game.game_id
    pool = request_id()
    quick = app.call("QuickJoin", KEY, name="Ada", pool=pool).game.game_id
    origins = {entry.game_id: (entry.scripted, entry.previous_game_id, entry.pool) for entry in feed(app)}
    assert [origins[each] for each in (table.id, rematch, quick)] == [
        (True, "", ""),
        (False, table.id, ""),
        (False, "", pool),
    ]


def turns_in(table):
    return [entry.turn for entry in entries(table) if entry.kind == FEED_ENTRY_KIND_TURN_STARTED]


def test_the_feed_has_each_turn_that_waits_for_a_person_if_asked(app):
    players = [person("Ada"), person("Bo"), BOT]
    settings = {"players": players, "turn_timeout": timedelta(days=7), "auto_pass": True}
    tables = [match(app, "KC 3C", "4C 9D", "5C QD", feed_turns=wanted, **settings) for wanted in (True, False)]
    for table in tables:
        first = table.view(KEY).turn
        table.move(1, play("KC"))
        wait_until(lambda table=table: table.view(KEY).turn.number == 4)
        assert turns_in(table) == ([first, table.view(KEY).turn] if table is tables[0] else [])


def test_a_turn_names_the_person_who_is_in_the_seat_now(app):
    table = match(app, feed_turns=True)
    table.call("LeaveGame", 2)
    table.join(token=KEY, player=2, external_id="newcomer")
    table.move(1, play("3C"))
    first, second = entries(table)[-2:]
    assert (first.external_id, second.external_id, second.players[1].external_id) == (
        table.ids[1],
        "newcomer",
        table.ids[2],
    )


def test_only_a_key_may_ask_for_turns_but_a_server_may_for_all(app, provider, start):
    error = refusal(app.call, "CreateGame", provider.token("u"), players=people(3), feed_turns=True)
    assert (error.reason, "feed_turns" in error.message) == ("NOT_ALLOWED", True)
    replica = start(Replica, "--feed-turns", "--public", "--api-key", KEY)
    table = Table(replica.rpc, *SHORT_HANDS)
    assert table.view().feed_turns
    assert [turn.player for turn in turns_in(table)] == [1]


def test_a_record_shows_who_made_each_move(app):
    table = match(app, "3C 6H KD", "4C 7H AD", "5C 8H QD", bot_delay=timedelta(minutes=1))
    for player, cards in enumerate(("3C", "4C", "5C"), 1):
        table.move(player, play(cards))
    table.call("LeaveGame", 1)
    table.join("Eve", KEY, player=1, external_id="eve")
    table.move(1, PASS)
    table.call("EndGame", KEY)

    record = table.call("ExportGame", KEY, include_unfinished_deal=True, include_external_ids=True).record
    assert (record.names, record.scripted, record.end_reason) == (["Ada", "Bo", "Cy"], True, pb.END_REASON_HOST)
    assert [record.holders[move.holder - 1].name for move in record.unfinished_deal.moves] == ["Ada", "Bo", "Cy", "Eve"]
    ada, bot, eve = (holder for holder in record.holders if holder.player == 1)
    assert (ada.external_id, bot.external_id, eve.external_id) == (table.ids[1], "", "eve")
    assert (ada.departure, bot.kind, eve.HasField("end_time")) == (pb.DEPARTURE_LEFT, pb.PLAYER_KIND_BOT, False)
    assert (ada.start_time, ada.end_time, bot.end_time) == (record.start_time, bot.start_time, eve.start_time)
    times = [record.create_time, record.start_time, *(m.time for m in record.unfinished_deal.moves), record.end_time]
    milliseconds = [time.ToMilliseconds() for time in times]
    assert milliseconds[0] > 0
    assert milliseconds == sorted(milliseconds)


def test_an_unfinished_deal_has_its_whole_stock(app):
    deal = script("KC 6C 7C", "3D 4D 5D", "KH 8H 9H", stock="2C 2D 2H 4S")
    table = match(app, preset="presidentin_koira", scripted_deals=[deal])
    table.take_hint()
    table.call("EndGame", KEY)
    unfinished = table.call("ExportGame", KEY, include_unfinished_deal=True).record.unfinished_deal
    assert (unfinished.stock, len(unfinished.moves), unfinished.finish_order) == (deal["stock"], 1, [])


def test_only_a_key_gets_an_unfinished_deal_or_ids_and_only_by_asking_after_the_end(app):
    table = match(app)
    assert refusal(table.call, "ExportGame", KEY, include_unfinished_deal=True).reason == "GAME_NOT_OVER"
    table.call("EndGame", KEY)
    for field in ("include_unfinished_deal", "include_external_ids"):
        error = refusal(table.call, "ExportGame", table.host, **{field: True})
        assert (error.reason, field in error.message) == ("NOT_ALLOWED", True)
    record = table.call("ExportGame", KEY).record
    assert not record.HasField("unfinished_deal")
    assert [holder.external_id for holder in record.holders] == ["", "", ""]


def test_a_finished_game_has_no_unfinished_deal(app):
    table = match(app)
    table.finish()
    assert not table.call("ExportGame", KEY, include_unfinished_deal=True).record.HasField("unfinished_deal")
