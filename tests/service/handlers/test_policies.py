"""What a game's settings forbid, and what still works once it is over."""

import json
import time
from datetime import timedelta

import pytest

from president.v1.game_pb2 import END_REASON_ABANDONED, GAME_STATUS_PLAYING
from tests.support.api import error_of, refusal
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.ranked import RANKED, match, person
from tests.support.replicas import Replica, moves_in
from tests.support.tables import AT_ONCE, OPEN, SHORT_HANDS, Table, play, request_id

SLOW_BOTS = timedelta(minutes=1)


@pytest.mark.parametrize(
    ("method", "setting"), [("SuggestMove", "allow_hints"), ("SetAutoplay", "allow_autoplay"), ("Rematch", "rematch")]
)
def test_a_forbidden_call_names_its_setting_and_the_others_still_work(app, method, setting):
    def attempt(**settings):
        table = match(app, **settings)
        if method == "Rematch":
            table.call("EndGame", KEY)
        return error_of(table.call, method, 1)

    error = attempt(**{setting: RANKED[setting]})
    assert (error.reason, f"`{setting}`" in error.message) == ("NOT_ALLOWED", True)
    assert attempt(**{name: value for name, value in RANKED.items() if name != setting}) is None


def test_the_settings_are_shown_and_a_rematch_inherits_them(app):
    def shown(game):
        return game.allow_hints, game.allow_autoplay, game.feed_turns

    table = match(app, allow_hints=False, allow_autoplay=False, feed_turns=True)
    table.call("EndGame", KEY)
    assert shown(table.view(1)) == shown(table.call("Rematch", 1).game) == (False, False, True)
    assert shown(match(app).view(1)) == (True, True, False)


def test_without_autoplay_a_person_who_is_away_only_ever_gets_timeout_moves(app):
    hands = ("3C 6C 9C QC", "4C 7C 10C KC", "5C 8C JC AC")
    table = match(app, *hands, turn_timeout=timedelta(milliseconds=20), **RANKED)
    wait_until(lambda: table.view(KEY).end_reason)
    assert [player.away for player in table.view(KEY).players] == [True] * 3
    plays = [move.play for move in moves_in(table.events(KEY)).values() if hasattr(move, "play")]
    # A bot would have beaten these leads.
    assert [(each.player, *each.cards) for each in plays[:4]] == [(1, card) for card in hands[0].split()]


def test_without_autoplay_a_game_in_which_nobody_moves_is_abandoned(app):
    table = match(app, turn_timeout=timedelta(milliseconds=20), end_when_abandoned=True, **RANKED)
    assert wait_until(lambda: table.view(KEY).end_reason) == END_REASON_ABANDONED


def test_without_autoplay_one_who_leaves_in_play_cannot_return_unless_a_key_seats_them(app, provider):
    table = match(app, bot_delay=SLOW_BOTS, allow_late_join=True, **RANKED)
    user = provider.token(table.ids[2])
    table.call("LeaveGame", user)
    error = refusal(table.join, token=user)
    assert (error.reason, "`allow_autoplay`" in error.message) == ("NOT_ALLOWED", True)
    table.join(token=KEY, player=2, external_id=table.ids[2])
    assert table.view(user).you.player == 2


def test_one_who_leaves_a_lobby_may_join_again_but_needs_the_code(app, provider):
    ada = person("Ada")
    table, user = Table(app, key=KEY, players=[ada, OPEN, OPEN], **RANKED), provider.token(ada["external_id"])
    table.call("LeaveGame", user)
    table.call("SeatBot", KEY, player=1)
    assert refusal(table.join, token=user, invite_code="").reason == "NOT_ALLOWED"
    assert table.join(token=user).credential.player == 2


def test_a_key_is_given_the_game_as_the_player_whom_it_seated_sees_it(app):
    table = Table(app, key=KEY, players=[person("Ada"), OPEN, OPEN], labels={"league": "spring"})
    joined = table.join(token=KEY, external_id="bo")
    assert joined.game == table.view(joined.credential.token)
    quick = app.call("QuickJoin", KEY, name="Cy", external_id="cy", pool=request_id(), game={"labels": {"a": "b"}})
    for game in (joined.game, quick.game):
        assert not game.labels
        assert not any(player.external_id for player in game.players)


@pytest.mark.parametrize("rematch", ["REMATCH_AT_ONCE", "REMATCH_BY_CONSENT"])
@pytest.mark.parametrize("is_made_first", [True, False])
def test_a_token_can_be_revoked_after_the_end_and_the_new_one_reaches_the_rematch(app, rematch, is_made_first):
    table = match(app, rematch=rematch)
    table.call("EndGame", KEY)
    if is_made_first:
        table.call("Rematch", 1)
    revoked = table.call("IssueCredential", KEY, player=2).credential.token
    token = table.call("IssueCredential", revoked, revoke_old=True).credential.token
    for old in (2, table.watch_tokens[2], revoked):
        assert refusal(table.call, "Rematch", old).reason == "BAD_CREDENTIAL"
    for _ in range(2):
        assert table.call("Rematch", token).game.you.player == 2


def test_the_host_may_start_a_rematch_by_consent_early_with_bots_for_the_rest(app):
    table = match(app, rematch="REMATCH_BY_CONSENT")
    table.call("EndGame", KEY)
    started = app.call("StartGame", KEY, game_id=table.call("Rematch", 2).game.game_id).game
    assert started.status == GAME_STATUS_PLAYING
    assert [player.external_id for player in started.players] == ["", table.ids[2], ""]


def test_a_game_is_kept_for_as_long_as_its_rematch(start):
    replica = start(Replica, "--finished-expiry", "1s")
    table, other = Table(replica.rpc, *SHORT_HANDS, deal_pause=AT_ONCE), Table(replica.rpc, *SHORT_HANDS)
    table.call("EndGame", table.host)
    rematch = table.call("Rematch", 1).game.game_id
    other.call("EndGame", other.host)
    wait_until(lambda: error_of(other.view))
    time.sleep(2)

    late = table.call("Rematch", 2).game
    assert (late.game_id, late.status, late.you.player) == (rematch, GAME_STATUS_PLAYING, 2)
    replica.call("EndGame", table.host, game_id=rematch)
    wait_until(lambda: replica.listed() == [])


def test_each_change_by_a_key_or_a_host_is_logged_once_and_games_are_counted(start):
    replica = start(Replica, "--api-key", KEY)
    table = match(replica.rpc, bot_delay=SLOW_BOTS)
    table.move(1, play("3C"))
    table.call("IssueCredential", 2, revoke_old=True)
    once = {"request_id": request_id()}
    for _ in range(2):
        table.call("SeatBot", table.host, player=3, **once)
    table.call("EndGame", KEY)
    table.call("DeleteGame", KEY)
    idle = match(replica.rpc, turn_timeout=timedelta(milliseconds=20), end_when_abandoned=True, **RANKED)
    wait_until(lambda: replica.metric("president_games_ended_total", reason="abandoned"))

    lines = [json.loads(line) for line in replica.output().splitlines() if "changed_by_authority" in line]
    assert [(line["method"], line["by"]) for line in lines if line["game_id"] == table.id] == [
        ("CreateGame", "key"),
        ("SeatBot", "host"),
        ("EndGame", "key"),
        ("DeleteGame", "key"),
    ]
    assert replica.metric("president_games_started_total") == replica.metric("president_games_ended_total") == 2
    assert replica.metric("president_games_ended_total", reason="host") == 1
    assert replica.metric("president_timeouts_total") == len(moves_in(idle.events(KEY))) > 0
