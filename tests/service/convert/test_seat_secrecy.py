"""Late joiners, leavers and removed users learn nothing of cards that are not theirs now."""

from contextlib import ExitStack
from datetime import timedelta

import pytest

from tests.support.api import error_of
from tests.support.identity import KEY
from tests.support.tables import BOT, OPEN, Table, play, request_id, script


def without_ids(message):
    """Less what differs between any two games."""
    for field, value in message.ListFields():
        if field.name in ("game_id", "commit_id", "create_time", "update_time", "invite_code", "time", "server_time"):
            message.ClearField(field.name)
        elif field.message_type and not field.message_type.GetOptions().map_entry:
            for each in value if field.is_repeated else [value]:
                without_ids(each)
    return message


def fetched(table, user):
    """All that a user can ask for."""
    answers = [table.call(method, user) for method in ("GetGame", "ListEvents")]
    answers += [game for game in table.api.call("ListMyGames", user).games if game.game_id == table.id]
    answers.append(table.api.call("GetInvite", user, invite_code=table.view(KEY).invite_code))
    with table.watch(user, after_sequence=0, include_game=True) as updates:
        answers.append(next(updates))
    errors = [error_of(table.move, user, play(card)) for card in ("AS", "QS")]
    errors += [error_of(table.call, method, user) for method in ("SuggestMove", "ExportGame")]
    return [*map(without_ids, answers), *(error and error.args for error in errors)]


def streamed(updates, through):
    read = [next(updates)]
    while read[-1].game.sequence < through:
        read.append(next(updates))
    return [without_ids(event) for update in read for event in update.events], without_ids(read[-1].game)


def twins(api, users, *deals):
    """Games that differ only in their deals. The users are in seats 1 and 2, and a bot that never moves is in 3."""
    settings = {"allow_late_join": True, "allow_spectators": True, "bot_delay": timedelta(minutes=1), "deal_count": 2}
    tables = [Table(api, key=KEY, players=[OPEN, OPEN, BOT], scripted_deals=each, **settings) for each in deals]
    for table in tables:
        for user in users:
            table.join(token=user)
    return tables


@pytest.fixture(params=["app", "app_rest"])
def api(request):
    return request.getfixturevalue(request.param)


def test_a_late_joiner_sees_no_hand_but_the_one_that_they_are_dealt(api, new_user):
    """The seat that Cy is promised holds the ace of spades in one game, and the queen in the other."""
    ada, bo, cy = new_user(), new_user(), new_user()
    second_deal = script("3C 6C", "4C 6H", "5C 7D")
    tables = twins(api, [ada, bo], *([script("3C", "4C", card), second_deal] for card in ("AS", "QS")))
    assert fetched(tables[0], cy) == fetched(tables[1], cy)
    joined = [without_ids(table.join(token=cy).game) for table in tables]
    assert joined[0] == joined[1]
    assert not joined[0].HasField("you")
    assert fetched(tables[0], cy) == fetched(tables[1], cy)
    for table in tables:
        table.move(ada, play("3C")), table.move(bo, play("4C"))
        assert list(table.view(cy).you.hand) == ["5C", "7D"]
        hands = [list(event.deal_started.hand) for event in table.events(cy) if event.HasField("deal_started")]
        assert hands == [[], ["5C", "7D"]]


@pytest.mark.parametrize("how", ["leaves", "is removed"])
def test_a_user_who_has_lost_a_seat_sees_no_more_of_it_even_on_an_open_stream(api, new_user, how):
    """After Bo has gone, his seat is dealt the ace of spades in one game and the queen in the other."""
    ada, bo, cy = new_user(), new_user(), new_user()
    redeals = (script("3C 6C", f"4C {mine}", f"5C {other}") for mine, other in (("AS", "QS"), ("QS", "AS")))
    tables = twins(api, [ada, bo], *([script("3C", "4C", "5C"), deal] for deal in redeals))
    with ExitStack() as stack:
        streams = [stack.enter_context(table.watch(bo, include_game=True)) for table in tables]
        for table, stream in zip(tables, streams, strict=True):
            assert next(stream).game.you.hand == ["4C"]
            table.call("LeaveGame", bo) if how == "leaves" else table.call("SeatBot", KEY, player=2)
            table.join(token=KEY, player=2)
            table.move(ada, play("3C")), table.move(2, play("4C"))
        first, second = (streamed(stream, t.view().sequence) for t, stream in zip(tables, streams, strict=True))
    assert first == second
    assert (first[1].deal_number, first[1].HasField("you")) == (2, False)
    assert fetched(tables[0], bo) == fetched(tables[1], bo) == fetched(tables[0], cy)
    assert tables[0].view(2).you.hand != tables[1].view(2).you.hand


def test_a_users_stream_is_sent_a_new_view_when_they_take_or_lose_a_seat(api, provider, new_user):
    (table,), cy = (
        twins(api, [new_user(), new_user()], [script("3C", "4C", "5C")]),
        provider.token(user := request_id()),
    )
    with table.watch(cy) as updates:
        assert not next(updates).game.HasField("you")
        table.join(token=KEY, external_id=user)
        assert next(updates).game.you.hand == ["5C"]
        table.call("LeaveGame", cy)
        game = next(updates).game
        assert (game.game_id, game.HasField("you")) == (table.id, False)


def test_so_is_one_that_resumes_from_before_the_change(api, provider, new_user):
    (table,), cy = (
        twins(api, [new_user(), new_user()], [script("3C", "4C", "5C")]),
        provider.token(user := request_id()),
    )
    before = table.view().sequence
    table.join(token=KEY, external_id=user)
    with table.watch(cy, after_sequence=before) as updates:
        assert next(updates).game.you.hand == ["5C"]


def test_losing_a_seat_ends_the_stream_if_there_may_be_no_spectators(api, new_user):
    table, bo = Table(api, key=KEY, players=[OPEN] * 3), new_user()
    table.join(token=bo)
    with table.watch(bo) as updates:
        next(updates)
        table.call("SeatBot", KEY, player=1)
        assert error_of(next, updates).reason == "NOT_ALLOWED"
