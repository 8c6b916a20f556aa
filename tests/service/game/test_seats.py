from president.v1 import game_pb2 as pb
from president.v1.game_pb2 import PLAYER_KIND_OPEN
from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_DEAL_ENDED
from president_engine.refusals import Reason
from president_service.convert.audience import ALL_PLAYERS, HOST, KEY_HOLDERS
from president_service.game import lobby, seats
from president_service.game.change import Change
from president_service.game.views import Viewer, game_view
from tests.service.game.games import BOT, OPEN, changed, create, leave, refused, renew, seat_changes


def test_leaving_the_lobby_opens_the_seat():
    game = changed(create("Ada", "Ben", OPEN), leave, 2)
    assert game.players_of_kind(PLAYER_KIND_OPEN) == [2, 3]
    assert not game_view(game, Viewer(KEY_HOLDERS)).players[1].external_id


def test_after_the_start_a_bot_takes_over_and_the_seat_keeps_its_external_id():
    seat = game_view(changed(create("Ada", "Ben", BOT), leave, 2), Viewer(KEY_HOLDERS)).players[1]
    assert (seat.kind, seat.bot, seat.external_id) == (pb.PLAYER_KIND_BOT, pb.BOT_LEVEL_HEURISTIC, "id-Ben")


def test_nobody_leaves_a_game_that_is_over():
    game = changed(create("Ada", BOT, BOT), Change.end_game, pb.END_REASON_HOST)
    with refused(Reason.GAME_NOT_PLAYING):
        changed(game, leave, 1)


def test_removing_a_person_renews_the_invite_code_and_tells_only_the_host():
    before = create("Ada", "Ben", OPEN)
    game = changed(before, lobby.seat_bot, 2, pb.BOT_LEVEL_RANDOM)
    assert seat_changes(game, HOST)[0].invite_code == game.snapshot.invite_code != before.snapshot.invite_code
    assert not seat_changes(game, ALL_PLAYERS)[0].invite_code


def test_only_key_holders_see_an_external_id():
    game = create("Ada", OPEN, OPEN)
    assert seat_changes(game, KEY_HOLDERS)[0].external_id == "id-Ada"
    assert not seat_changes(game, ALL_PLAYERS | HOST)[0].external_id


def test_going_away_twice_is_one_change():
    game = changed(create("Ada", BOT, BOT), seats.set_away, 1, True)
    assert seat_changes(game, ALL_PLAYERS)[0].away
    assert changed(game, seats.set_away, 1, True).is_empty


def test_a_seat_change_makes_streams_check_their_credentials():
    assert changed(create("Ada", BOT, BOT), renew, 1).commit.changes_seats


def test_equal_points_share_a_place_in_the_feed():
    game = create("Ada", "Ben", "Cy")
    game.state.points = (1, 3, 3)
    game.snapshot.shared.results.add()
    assert [player.place for player in game.report(FEED_ENTRY_KIND_DEAL_ENDED).players] == [3, 1, 1]
