"""A rematch among strangers is an offer, which each player accepts or declines."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest

from president.v1 import game_pb2 as pb
from president_service import limits
from tests.service.matching.pools import Pool
from tests.support.api import Grpc, error_of, refusal
from tests.support.identity import KEY
from tests.support.tables import BOT, OPEN, Table, people, request_id


class Ended(Pool):
    """Ada's listed game, which Bo and Cy joined, and which is over."""

    def __init__(self, service, provider, **settings):
        super().__init__(service, provider)
        settings = {"listed": True, "allow_spectators": False, "bot_delay": timedelta(minutes=1)} | settings
        created = self.call("CreateGame", "ada", players=[{"name": "Ada"}, OPEN, OPEN], **settings)
        self.id, self.host_token = created.game.game_id, created.host_token
        self.seat_tokens = {who: self.ask("JoinGame", who, name=who.title()).credential.token for who in ("bo", "cy")}
        self.ask("EndGame", "ada")

    def ask(self, method, who, **fields):
        return self.call(method, who, game_id=self.id, **fields)

    def accept(self, who, **fields):
        return self.ask("Rematch", who, **fields).game

    @property
    def offered(self):
        return self.view(self.id).next_game_id


@pytest.fixture
def ended(service, provider):
    return Ended(service, provider)


def names(game):
    return [player.name for player in game.players]


def test_a_host_cannot_drag_a_stranger_into_game_after_game(service, provider):
    ended = Ended(service, provider, rematch="REMATCH_AT_ONCE")
    for _ in range(3):
        game = ended.accept("ada")
        assert (names(game), ended.games_of("bo")) == (["Ada", "", ""], [])
        ended.call("EndGame", "ada", game_id=game.game_id)
    started = ended.call("StartGame", "ada", game_id=ended.accept("ada").game_id).game
    assert (names(started), ended.games_of("bo")) == (["Ada", "Bot 2", "Bot 3"], [])


@pytest.mark.parametrize("declines_first", [True, False])
def test_nobody_waits_for_a_player_who_declines_and_they_may_still_come(ended, declines_first):
    steps = [lambda: ended.ask("LeaveGame", "cy"), lambda: ended.accept("ada")]
    for step in steps if declines_first else reversed(steps):
        step()
    game = ended.accept("bo")
    assert (game.status, names(game), ended.games_of("cy")) == (pb.GAME_STATUS_PLAYING, ["Ada", "Bo", "Bot 3"], [])
    late = ended.accept("cy")
    assert (late.game_id, late.you.player, bool(late.you.hand)) == (game.game_id, 3, True)


@pytest.mark.parametrize("leaves", ["the game that is over", "the lobby", "by removal"])
def test_an_offer_that_all_have_left_is_withdrawn_and_can_be_made_afresh(ended, leaves):
    first = ended.accept("bo").game_id
    if leaves == "by removal":
        ended.call("SeatBot", "ada", game_id=first, player=2)
    else:
        ended.call("LeaveGame", "bo", game_id=first if leaves == "the lobby" else ended.id)
    assert (ended.offered, ended.view(first).end_reason) == ("", pb.END_REASON_ABANDONED)
    second = ended.accept("cy").game_id
    assert ended.accept("bo").game_id == second != first
    told = [
        e.rematch_created.next_game_id for e in ended.ask("ListEvents", "ada").events if e.HasField("rematch_created")
    ]
    assert told == [first, "", second]


def test_an_offer_whose_only_player_was_banned_is_made_afresh(ended):
    first = ended.accept("bo").game_id
    ended.call("SetBanned", KEY, external_id=ended.user("bo"), banned=True)
    assert refusal(ended.accept, "bo").reason == "BANNED"
    second = ended.accept("cy")
    assert (second.game_id == first, names(second)) == (False, ["", "Bot 2", "Cy"])


@pytest.mark.parametrize("offerer", ["bo", "cy"])
def test_a_repeat_of_an_acceptance_does_not_undo_leaving(ended, offerer):
    used = request_id()
    if offerer == "cy":
        ended.accept("cy")
    first = ended.ask("Rematch", "bo", request_id=used)
    assert ended.ask("Rematch", "bo", request_id=used) == first
    ended.ask("LeaveGame", "bo")
    before = ended.offered
    assert refusal(ended.accept, "bo", request_id=used).reason == "BAD_CREDENTIAL"
    assert (ended.games_of("bo"), ended.offered) == ([], before)


def test_a_repeat_of_a_decline_does_not_undo_accepting(ended):
    ended.accept("ada")
    ended.ask("LeaveGame", "bo", request_id=(used := request_id()))
    game_id = ended.accept("bo").game_id
    ended.ask("LeaveGame", "bo", request_id=used)
    assert ended.games_of("bo") == [game_id]


def test_a_token_from_a_lobby_that_was_left_stays_ended(ended):
    ended.accept("ada")
    first = ended.ask("Rematch", "bo")
    ended.call("LeaveGame", "bo", game_id=first.game.game_id)
    assert ended.accept("bo").you.player == 2
    error = refusal(ended.replica.call, "GetGame", first.credential.token, game_id=first.game.game_id)
    assert error.reason == "BAD_CREDENTIAL"


def test_coming_and_going_without_end_shuts_out_only_that_player(app):
    table = Table(app, key=KEY, players=people(3), rematch="REMATCH_BY_CONSENT")
    table.call("EndGame", KEY)
    table.call("Rematch", 1)
    for _ in range(limits.PERSON_STAYS + 1):
        if error := error_of(table.call, "Rematch", 2):
            break
        table.call("LeaveGame", 2)
    assert error.reason == "TOO_MANY_SEAT_CHANGES"
    assert table.call("Rematch", 3).game.you.player == 3


@pytest.mark.parametrize(("turn", "wait"), [(0, 30), (10, 30), (86_400, 86_400)])
def test_it_waits_thirty_seconds_or_one_turn(service, provider, turn, wait):
    game = Ended(service, provider, turn_timeout=timedelta(seconds=turn)).accept("bo")
    assert game.start_time.seconds - game.create_time.seconds == wait


def test_the_old_games_players_see_the_lobby_and_nobody_else_does(ended):
    game_id = ended.accept("bo").game_id
    for token in (ended.token("cy"), ended.seat_tokens["cy"]):
        assert names(ended.replica.call("GetGame", token, game_id=game_id).game) == ["", "Bo", ""]
    assert refusal(ended.call, "GetGame", "eve", game_id=game_id).reason == "NOT_ALLOWED"
    renewed = ended.ask("IssueCredential", "cy", revoke_old=True).credential.token
    assert refusal(ended.replica.call, "GetGame", ended.seat_tokens["cy"], game_id=game_id).reason == "BAD_CREDENTIAL"
    assert not ended.replica.call("GetGame", renewed, game_id=game_id).game.HasField("you")


def test_of_tokens_that_are_revoked_at_once_only_the_last_sees_the_lobby(ended):
    game_id, request = ended.accept("bo").game_id, {"game_id": ended.id, "revoke_old": True}
    with ThreadPoolExecutor(4) as threads:
        for _ in range(10):
            replicas = (ended.replica, ended.other) * 2
            calls = [threads.submit(each.call, "IssueCredential", ended.token("cy"), **request) for each in replicas]
            tokens = [call.result().credential.token for call in calls]
            working = [
                [token for token in tokens if not error_of(ended.replica.call, "GetGame", token, game_id=each)]
                for each in (ended.id, game_id)
            ]
            assert working[0] == working[1] != []


@pytest.mark.parametrize("how", ["declines", "is slow"])
def test_a_host_who_does_not_accept_is_succeeded_and_may_come_later(ended, how):
    game_id = ended.accept("cy").game_id
    ended.accept("bo")
    if how == "declines":
        ended.ask("LeaveGame", "ada")
    else:
        ended.call("StartGame", KEY, game_id=game_id)
    assert refusal(ended.replica.call, "EndGame", ended.host_token, game_id=game_id).reason == "BAD_CREDENTIAL"
    game = ended.accept("ada")
    assert (game.status, game.host, game.you.player) == (pb.GAME_STATUS_PLAYING, 3, 1)


def test_a_host_who_accepts_late_is_still_the_host(ended):
    ended.accept("cy")
    assert ended.accept("ada").host == 1


def test_a_quick_matchs_rematch_has_no_host(service, provider):
    pool = Pool(service, provider)
    game_id, _ = pool.seat("ada", {"players": [OPEN, BOT, BOT], "rematch": "REMATCH_AT_ONCE"})
    pool.call("EndGame", KEY, game_id=game_id)
    game = pool.call("Rematch", "ada", game_id=game_id).game
    assert (game.rematch, game.host) == (pb.REMATCH_BY_CONSENT, 0)
    assert refusal(pool.call, "EndGame", "ada", game_id=game.game_id).reason == "NOT_ALLOWED"


def test_a_rematch_that_loses_to_a_deletion_leaves_no_game(service):
    _, one, other = service
    for number in range(40):
        table = Table(one.rpc, key=KEY, players=people(3), labels={"race": (race := request_id())})
        table.call("EndGame", KEY)
        with closing(Grpc(one, f"198.51.100.{number}")) as player, ThreadPoolExecutor(2) as threads:
            table.via(player).view(1)
            rematch = threads.submit(error_of, table.via(player).call, "Rematch", 1)
            threads.submit(table.via(other.rpc).call, "DeleteGame", KEY).result()
        left = len(one.call("ListGames", KEY, label=f"race={race}").games)
        assert (rematch.result() and rematch.result().reason, left) in ((None, 1), ("GAME_NOT_FOUND", 0))
