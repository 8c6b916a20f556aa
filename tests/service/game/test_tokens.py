import pytest

from president.v1 import game_pb2 as pb
from president_service.auth import tokens
from president_service.auth.caller import Caller
from president_service.auth.permissions import Role, admit
from president_service.convert.audience import HOST, KEY_HOLDERS, SPECTATORS, only
from president_service.errors import Fault
from president_service.game import joining, lobby
from president_service.game.views import Viewer
from tests.service.game.games import BOT, OPEN, changed, create, leave, occupant_in, refused, renew


@pytest.fixture
def game():
    return create("Ada", "Ben", BOT)


@pytest.fixture
def ben(game):
    return tokens.credential(game, game.grants[1])


def test_a_player_token_sees_one_hand_and_moves_but_does_not_host(game, ben):
    assert admit(Role.PLAYER, game, Caller(ben.token)) == Viewer(only(2), 2, occupant_in(game, 2), can_act=True)
    with refused(Fault.NOT_ALLOWED):
        admit(Role.HOST, game, Caller(ben.token))


def test_a_watch_token_sees_one_hand_but_does_not_move(game, ben):
    assert admit(Role.VIEWER, game, Caller(ben.watch_token)) == Viewer(only(2), 2, occupant_in(game, 2))
    with refused(Fault.NOT_ALLOWED):
        admit(Role.PLAYER, game, Caller(ben.watch_token))


def test_the_host_token_and_an_api_key_host_but_see_no_hand(game):
    assert admit(Role.HOST, game, Caller(tokens.host_token(game, epoch=""))) == Viewer(HOST)
    assert admit(Role.HOST, game, Caller(has_key=True, is_trusted=True)) == Viewer(HOST | KEY_HOLDERS)


def test_watching_without_a_token_needs_a_game_that_allows_spectators(game):
    assert admit(Role.VIEWER, create("Ada", BOT, BOT, allow_spectators=True), Caller()) == Viewer(SPECTATORS)
    with refused(Fault.NOT_ALLOWED):
        admit(Role.VIEWER, game, Caller())


def test_an_altered_token_is_an_error_and_not_a_spectator(game, ben):
    other_role = ben.watch_token.replace("watch_", "player_", 1)
    other_seat = ben.token.replace(occupant_in(game, 2).token_epoch, occupant_in(game, 1).token_epoch)
    for token in (other_role, other_seat, ben.token[:-1], "nonsense", "\ud800"):
        with refused(Fault.BAD_CREDENTIAL):
            tokens.identify(game, Caller(token))


def test_a_token_works_only_in_its_own_game(game, ben):
    other = changed(create("Ada", OPEN, BOT), joining.join, occupant_in(game, 2), 2, False)
    assert occupant_in(other, 2).token_epoch == occupant_in(game, 2).token_epoch
    with refused(Fault.BAD_CREDENTIAL):
        tokens.identify(other, Caller(ben.token))


def test_leaving_or_renewing_revokes_both_tokens_and_a_repeated_request_cannot_revive_them(game, ben):
    for after in (changed(game, leave, 2), changed(game, renew, 2)):
        for token in (ben.token, ben.watch_token):
            with refused(Fault.BAD_CREDENTIAL):
                tokens.identify(after, Caller(token))
        with refused(Fault.BAD_CREDENTIAL):
            tokens.redeem(after, game.grants[1], Caller())


def test_a_token_follows_its_player_when_seats_are_renumbered():
    waiting = create(OPEN, "Ada", BOT, BOT)
    ada = tokens.credential(waiting, waiting.grants[0])
    started = changed(waiting, lobby.start_now, pb.BOT_LEVEL_UNSPECIFIED)
    assert (ada.player, admit(Role.PLAYER, started, Caller(ada.token)).player) == (2, 1)
    assert tokens.credential(started, waiting.grants[0]).player == 1
