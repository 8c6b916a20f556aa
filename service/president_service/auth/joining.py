"""Who may take which seat. Taking over from a bot in mid-game reveals a hand, so that has the strictest checks."""

from president.v1.game_pb2 import PLAYER_KIND_BOT, PLAYER_KIND_OPEN
from president_engine.moves import NOBODY, Player
from president_service.auth.caller import Caller
from president_service.auth.tokens import is_same_secret
from president_service.errors import ApiError, Fault, not_allowed
from president_service.game import codes
from president_service.game.stored import StoredGame
from president_service.game.views import Viewer


def seat_to_return_to(game: StoredGame, caller: Caller, wanted: Player) -> Player:
    """The seat that the user left, if a bot still has it, or else NOBODY. Returning needs no invitation."""
    former = game.former_player(caller.user)
    if former and wanted in (NOBODY, former.player) and former.player in game.players_of_kind(PLAYER_KIND_BOT):
        return former.player
    return NOBODY


def check_invitation(game: StoredGame, caller: Caller, viewer: Viewer, typed_code: str, may_create: bool) -> None:
    snapshot = game.snapshot
    if viewer.is_host:
        if caller.token and snapshot.among_strangers:
            raise not_allowed("the host token of a `listed` game cannot join it")
    elif snapshot.shared.listed and may_create:
        return
    elif not typed_code:
        raise not_allowed("joining needs the game's invite_code, or the host's token")
    elif not snapshot.invite_code or not is_same_secret(codes.normalize(typed_code), snapshot.invite_code):
        raise ApiError(Fault.BAD_CREDENTIAL, "the invite code is wrong, or has been renewed: ask the host for it")


def bots_seat_to_take(game: StoredGame, caller: Caller, wanted: Player) -> Player:
    """The seat in which the caller replaces a bot, or NOBODY if the caller is to take an open seat."""
    shared, bots = game.snapshot.shared, game.players_of_kind(PLAYER_KIND_BOT)
    if wanted in bots and (shared.allow_late_join or caller.has_key):
        return wanted
    are_reserved = shared.seats_reserved and not caller.has_key
    has_open_seat = bool(game.players_of_kind(PLAYER_KIND_OPEN))
    if bots and not wanted and shared.allow_late_join and (are_reserved or not has_open_seat):
        # Prefer a seat that is not barred, and then one that no former player may want back.
        return min(bots, key=lambda player: (_is_barred(game, player), bool(game.seat(player).external_id)))
    if has_open_seat and are_reserved:
        raise ApiError(Fault.GAME_FULL, "this rematch's open seats are reserved for the players of the game before")
    return NOBODY


def check_may_see_hand(game: StoredGame, caller: Caller, player: Player) -> None:
    if not game.state or caller.has_key:
        return
    if caller.token:
        raise not_allowed("a host's or a player's token cannot join a game in play")
    if game.snapshot.among_strangers and not caller.user:
        raise not_allowed("once a `listed` game is in play, only a user may join it")
    if _is_barred(game, player):
        raise not_allowed(f"a person was removed from seat {player} in this deal, so nobody may take it until the next")
    former = game.former_player(caller.user)
    if former and former.deal_number == game.deal_number and former.player != player:
        raise not_allowed("you have held another hand in this deal: wait for the next")


def _is_barred(game: StoredGame, player: Player) -> bool:
    return bool(game.state) and game.seat(player).removed_in_deal == game.deal_number
