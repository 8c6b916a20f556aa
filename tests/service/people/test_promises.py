"""A newcomer's promise lapses if their stream has closed by the next deal."""

from president.v1.events_pb2 import SEAT_CHANGE_JOINED, SEAT_CHANGE_PROMISE_ENDED
from president_service.store.keys import Keys
from tests.service.people.persons import SLOW_BOTS, names
from tests.support.api import refusal
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.tables import AT_ONCE, BOT, Table, people, play, script


def test_only_a_newcomer_who_had_a_stream_and_has_none_loses_the_seat(people_service, listen):
    store, here, there = people_service
    deal = script("3C", "4C", "5C", "6C", "7C", "8C")
    settings = {"allow_late_join": True, "scripted_deals": [deal], "deal_pause": AT_ONCE, "bot_delay": AT_ONCE}
    table = Table(here.rpc, players=[*people(2), *[BOT] * 4], **settings)
    for name in ("Stays", "Goes", "Polls", "Returns"):
        table.join(name)

    def await_streams(count):
        wait_until(lambda: len(store.send("HGET", Keys("president").game(table.id), "presence").split()) == 1 + count)

    _, goes, returns = (listen(there, table, *each) for each in ((3, "play"), (4, "sse"), (6, "grpc")))
    await_streams(3)
    goes.close(), returns.close()
    await_streams(1)
    listen(there, table, 6)
    await_streams(2)
    before = table.view().sequence
    table.move(1, play("3C")), table.move(2, play("4C"))
    wait_until(lambda: table.view().deal_number == 2)

    assert names(table)[2:] == ["Stays", "Bot 4", "Polls", "Returns"]
    changes = [event.seat_changed.change for event in table.events("", before) if event.HasField("seat_changed")]
    assert changes == [SEAT_CHANGE_JOINED, SEAT_CHANGE_PROMISE_ENDED, SEAT_CHANGE_JOINED, SEAT_CHANGE_JOINED]
    assert refusal(table.view, 4).reason == "BAD_CREDENTIAL"
    assert table.join("Goes").game.players[3].newcomer.name == "Goes"


def test_a_newcomer_has_no_part_in_the_results_or_the_rematch_of_a_game_that_ends_first(api, user):
    table, cy = Table(api, key=KEY, players=[*people(2), BOT], allow_late_join=True, bot_delay=SLOW_BOTS), user()
    table.join(token=cy.token)
    assert not api.call("ListMyGames", cy.token, my_turn=True).games
    table.call("EndGame", KEY)
    assert refusal(table.call, "Rematch", cy.token).reason == "NOT_ALLOWED"
    seat = table.call("Rematch", 1).game.players[2]
    assert (seat.name, seat.HasField("newcomer"), table.view(KEY).players[2].external_id) == ("Bot 3", False, "")
