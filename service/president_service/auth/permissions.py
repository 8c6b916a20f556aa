"""Who may make each call."""

from enum import StrEnum
from typing import Final

from president_service.auth.caller import Caller
from president_service.auth.tokens import identify, is_same_secret
from president_service.errors import ApiError, Fault, not_allowed
from president_service.game import codes
from president_service.game.stored import StoredGame
from president_service.game.views import Viewer
from president_service.settings import Scope, Settings

_HOW: Final = "as `Authorization: Bearer`"


class Role(StrEnum):
    ANYONE = "anyone"
    CREATOR = "creator"
    PERSON = "user or guest"
    PLATFORM = "platform"
    # The rest are roles in the game that the call names.
    VIEWER = "viewer"
    PLAYER = "player"
    OCCUPANT = "player or newcomer"
    HOST = "host"
    OCCUPANT_OR_HOST = "player, newcomer or host"


CALLS: Final = {
    Role.ANYONE: ("ListPresets", "ListQueues", "CreateGuest", "GetInvite", "JoinGame"),
    Role.CREATOR: ("CreateGame", "QuickJoin", "ListOpenGames"),
    Role.PERSON: ("ListMyGames", "ForgetMe"),
    Role.PLATFORM: ("ListGames", "DeleteGame", "ReadFeed", "ForgetPlayer", "SetBanned"),
    Role.VIEWER: ("GetGame", "WatchGame", "ListEvents", "ExportGame"),
    Role.PLAYER: ("MakeMove", "SuggestMove", "SetAutoplay", "SendSignal", "ReportPlayer", "Rematch"),
    Role.OCCUPANT: ("PlayGame", "LeaveGame"),
    Role.HOST: ("SeatBot", "StartGame", "EndGame", "SetPaused"),
    Role.OCCUPANT_OR_HOST: ("IssueCredential",),
}
ROLE_FOR: Final = {call: role for role, calls in CALLS.items() for call in calls}
SCOPES_FOR: Final = {
    "ReadFeed": Scope.FEED,
    **dict.fromkeys(("ListGames", "ListOpenGames", "GetInvite", "PlayGame", *CALLS[Role.VIEWER]), Scope.READ),
    "ExportGame": Scope.READ | Scope.CARDS,
    **dict.fromkeys(("CreateGame", "QuickJoin"), Scope.CREATE),
    "JoinGame": Scope.CREATE | Scope.CARDS,
    **dict.fromkeys(("SetBanned", *CALLS[Role.HOST]), Scope.MANAGE),
    "IssueCredential": Scope.CARDS,
    **dict.fromkeys(("DeleteGame", "ForgetPlayer"), Scope.ERASE),
}
"""A key, or the host token of its game, needs one of these. Where there are two, the call's handler says which."""


def check_scopes(call: str, held: Scope) -> None:
    if needed := SCOPES_FOR.get(call):
        require_scope(needed, held, call)


def require_scope(needed: Scope, held: Scope, what: str) -> None:
    if not needed & held:
        names = " or ".join(f"`{scope.name}`".lower() for scope in needed)
        raise not_allowed(f"{what} needs the scope {names}, which this key or host token lacks")


def may_create(caller: Caller, settings: Settings) -> bool:
    return not caller.token and (caller.is_trusted or caller.is_user or settings.public)


def require_key_for(field: str, caller: Caller) -> None:
    if not caller.is_platform:
        raise not_allowed(f"only a caller with an API key may set {field}")


def check_may_choose_settings(caller: Caller, settings: Settings) -> None:
    if settings.no_custom_games and not caller.has_key:
        raise not_allowed("this server has no custom games: call QuickJoin with a `queue` from ListQueues")


def check_caller(role: Role, caller: Caller, settings: Settings) -> None:
    """Checks the roles that do not depend on a game. It runs before the request is parsed."""
    match role:
        case Role.CREATOR if not may_create(caller, settings):
            wanted = "a user's JWT or an API key" if settings.has_users else "an API key"
        case Role.PERSON if not caller.user:
            wanted = "a user's JWT or a guest's token" if settings.has_users else "a guest's token"
        case Role.PLATFORM if caller.token or not caller.is_platform:
            wanted = "an API key"
        case _:
            return
    if caller.user or caller.has_key:
        raise not_allowed(f"this call needs {wanted}")
    if caller.token:
        raise ApiError(Fault.BAD_CREDENTIAL, f"the credential is not one that this call takes: send {wanted}")
    raise ApiError(Fault.BAD_CREDENTIAL, f"for this call, send {wanted} {_HOW}")


def may_watch(game: StoredGame, viewer: Viewer) -> bool:
    return bool(viewer.occupant) or viewer.is_host or viewer.is_invited or game.snapshot.shared.allow_spectators


def check_may_join(game: StoredGame, caller: Caller, viewer: Viewer, typed_code: str, settings: Settings) -> None:
    snapshot = game.snapshot
    if snapshot.among_strangers and settings.has_users and not may_create(caller, settings):
        raise not_allowed("on this server, only users may join a game among strangers: sign in first")
    if viewer.is_host:
        if caller.token and snapshot.among_strangers:
            raise not_allowed("the host token of a `listed` game cannot join it")
    elif snapshot.shared.listed and may_create(caller, settings):
        return
    elif not typed_code:
        raise not_allowed("joining needs the game's invite_code, or the host's token")
    elif not snapshot.invite_code or not is_same_secret(codes.normalize(typed_code), snapshot.invite_code):
        raise ApiError(Fault.BAD_CREDENTIAL, "the invite code is wrong, or has been renewed: ask the host for it")


def admit(role: Role, game: StoredGame, caller: Caller) -> Viewer:
    """Who the caller is in a game. Raises if the caller lacks the role."""
    viewer = identify(game, caller)
    match role:
        case Role.PLAYER | Role.OCCUPANT if not viewer.can_act:
            problem, token = "only a player may do this", "their token"
        case Role.PLAYER if not viewer.player:
            raise not_allowed("only a player may do this, and you take your seat at the next deal")
        case Role.VIEWER if not may_watch(game, viewer):
            problem, token = "this game allows no spectators", "a token"
        case Role.HOST if not viewer.is_host:
            problem, token = "only the host may do this", "the host token"
        case Role.OCCUPANT_OR_HOST if not (viewer.can_act or viewer.is_host):
            problem, token = "only a player or the host may do this", "their token"
        case _:
            return viewer
    raise not_allowed(problem if caller.user else f"{problem}: send {token} {_HOW}")
