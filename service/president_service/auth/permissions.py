"""Who may make each call."""

from enum import StrEnum
from typing import Final

from president_service.auth.caller import Caller
from president_service.auth.tokens import identify
from president_service.errors import ApiError, Fault, not_allowed
from president_service.game.stored import StoredGame
from president_service.game.views import Viewer
from president_service.settings import Settings

_HOW: Final = "as `Authorization: Bearer`"


class Role(StrEnum):
    ANYONE = "anyone"
    CREATOR = "creator"
    USER = "user"
    PLATFORM = "platform"
    # The rest are roles in the game that the call names.
    VIEWER = "viewer"
    PLAYER = "player"
    HOST = "host"
    PLAYER_OR_HOST = "player or host"


CALLS: Final = {
    Role.ANYONE: ("ListPresets", "GetInvite", "JoinGame"),
    Role.CREATOR: ("CreateGame", "QuickJoin", "ListOpenGames"),
    Role.USER: ("ListMyGames",),
    Role.PLATFORM: ("ListGames", "DeleteGame", "ReadFeed", "ForgetPlayer"),
    Role.VIEWER: ("GetGame", "WatchGame", "ListEvents", "ExportGame"),
    Role.PLAYER: ("MakeMove", "PlayGame", "SuggestMove", "SetAutoplay", "SendSignal", "LeaveGame", "Rematch"),
    Role.HOST: ("SeatBot", "StartGame", "EndGame", "SetPaused"),
    Role.PLAYER_OR_HOST: ("IssueCredential",),
}
ROLE_FOR: Final = {call: role for role, calls in CALLS.items() for call in calls}


def may_create(caller: Caller, settings: Settings) -> bool:
    return not caller.token and (caller.is_trusted or bool(caller.user) or settings.public)


def check_caller(role: Role, caller: Caller, settings: Settings) -> None:
    """Checks the roles that do not depend on a game. It runs before the request is parsed."""
    match role:
        case Role.CREATOR if not may_create(caller, settings):
            wanted = "a user's JWT or an API key" if settings.has_users else "an API key"
        case Role.USER if not caller.user:
            wanted = "a user's JWT" if settings.has_users else "a user's JWT (this server has no --jwks-url)"
        case Role.PLATFORM if caller.token or not caller.is_trusted:
            wanted = "an API key"
        case _:
            return
    if caller.user or caller.has_key:
        raise not_allowed(f"this call needs {wanted}")
    if caller.token:
        raise ApiError(Fault.BAD_CREDENTIAL, f"the credential is not one that this call takes: send {wanted}")
    raise ApiError(Fault.BAD_CREDENTIAL, f"for this call, send {wanted} {_HOW}")


def admit(role: Role, game: StoredGame, caller: Caller) -> Viewer:
    """Who the caller is in a game. Raises if the caller lacks the role."""
    viewer = identify(game, caller)
    match role:
        case Role.PLAYER if not viewer.can_move:
            problem, token = "only a player may do this", "their token"
        case Role.VIEWER if not (viewer.player or viewer.is_host or game.snapshot.shared.allow_spectators):
            problem, token = "this game allows no spectators", "a token"
        case Role.HOST if not viewer.is_host:
            problem, token = "only the host may do this", "the host token"
        case Role.PLAYER_OR_HOST if not (viewer.can_move or viewer.is_host):
            problem, token = "only a player or the host may do this", "their token"
        case _:
            return viewer
    raise not_allowed(problem if caller.user else f"{problem}: send {token} {_HOW}")
