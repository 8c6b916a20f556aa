"""Getting a new seat: creating a game, finding one among strangers, joining one, or accepting a rematch."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Final

from president.v1 import game_service_pb2 as api
from president.v1.game_pb2 import GAME_STATUS_WAITING, Game
from president_cli.connection import Server
from president_cli.terminal.arrival import Arrival
from president_cli.terminal.claims import Claim
from president_cli.terminal.guests import Guest, GuestLocks
from president_cli.terminal.returning import seat_in
from president_cli.terminal.seats import NoSeat, Seat, command
from president_client import Client, PresidentError, Refused

_HOW_TO_SIGN_IN: Final = " (give the key with --api-key, or a user's JWT with --token)"
_LONGEST_LIVE_WAIT: Final = timedelta(minutes=5)


@dataclass(frozen=True, slots=True)
class Visitor:
    """Someone who asks a server for a seat."""

    client: Client
    server: Server
    guest: Guest | None = None

    @staticmethod
    def signed_in(client: Client, server: Server, token: str, locks: GuestLocks, game_id: str = "") -> "Visitor":
        """With no `token`, the visitor is a guest who has no seat in the game yet."""
        if token:
            return Visitor(client.with_options(token=token), server)
        guest = locks.take_first_free(client, server, lambda guest: bool(game_id and seat_in(client, guest, game_id)))
        return Visitor(client.with_options(token=guest.token if guest else ""), server, guest)

    def create(self, request: api.CreateGameRequest) -> Arrival:
        with self._explaining("create the game", self._other_ways):
            created = self.client.send(request)
        return self._arrival(created.game, created.credentials[0], created.host_token)

    def quick_join(self, request: api.QuickJoinRequest) -> Arrival:
        with self._explaining("find a game", (lambda: _HOW_TO_SIGN_IN) if request.queue else self._other_ways):
            joined = self.client.send(request)
        arrival = self._arrival(joined.game, joined.credential)
        return replace(arrival, is_search=_is_live_lobby(joined.game), party_code=joined.invite_code)

    def join(self, claim: Claim) -> Arrival:
        with self._explaining("join"):
            try:
                joined = self.client.join_game(game_id=claim.game_id, invite_code=claim.invite_code, name=claim.name)
            except Refused as error:
                if error.reason in ("GAME_FULL", "GAME_ALREADY_STARTED"):
                    watch = command(self.server, claim.game_id)
                    raise NoSeat(f"cannot join: the game is full. To watch it: {watch}") from None
                raise
        is_search = claim.is_for_party and _is_live_lobby(joined.game)
        return replace(self._arrival(joined.game, joined.credential), is_search=is_search)

    def return_or_watch(self, game_id: str) -> Arrival:
        """JoinGame with no name returns a user's current or former seat, and never takes a new one."""
        with self._explaining("join"):
            try:
                joined = self.client.join_game(game_id=game_id)
            except Refused as error:
                if error.code in ("UNAUTHENTICATED", "NOT_FOUND"):
                    raise
                return Arrival(Seat(self.server, game_id))
        return self._arrival(joined.game, joined.credential)

    def look_up(self, claim: Claim) -> Claim:
        """Completes a claim that has only an invite code."""
        with self._explaining("join"):
            game = self.client.get_invite(invite_code=claim.invite_code).game
        return replace(claim, game_id=game.game_id, is_for_party=bool(game.party_size))

    def rematch(self, seat: Seat) -> Arrival:
        """The host token is kept, since it is valid in the rematch too."""
        with self._explaining("play again"):
            joined = self.client.with_options(token=seat.token).rematch(game_id=seat.game_id)
        return self._arrival(joined.game, joined.credential, seat.host_token)

    def _arrival(self, game: Game, issued: api.Credential, host_token: str = "") -> Arrival:
        player = game.players[issued.player - 1]
        name = player.newcomer.name or player.name
        # Where the host is a player, that can change, so the token is fetched when it is needed.
        seat = Seat(self.server, game.game_id, name, issued.token, "" if game.host else host_token)
        return Arrival(seat, self.guest, from_the_start=game.turn.number <= 1 and not game.results)

    @contextmanager
    def _explaining(self, action: str, if_not_allowed: Callable[[], str] = str) -> Iterator[None]:
        try:
            yield
        except PresidentError as error:
            cause = error.message
            if error.reason == "CREDENTIAL_EXPIRED":
                cause = "the JWT has expired. Give a new one with --token, or go back to a saved seat with --resume"
            elif error.reason == "ALREADY_PLAYING":
                back = command(self.server, error.metadata["game_id"])
                cause = f"you are in another match. To finish it or leave it: {back}"
            elif self.guest and error.reason == "BAD_CREDENTIAL" and "guest token" in cause:
                cause += f". Delete {self.guest.file} to be a new guest"
            elif error.reason in ("NOT_ALLOWED", "BAD_CREDENTIAL"):
                cause += if_not_allowed()
            raise NoSeat(f"cannot {action}: {cause}") from None

    def _other_ways(self) -> str:
        with suppress(PresidentError):
            if queues := self.client.with_options(token="").list_queues().queues:
                flags = ", ".join(f"--queue {queue.name}" for queue in queues)
                return f"{_HOW_TO_SIGN_IN}. This server has queues: {flags}"
        return _HOW_TO_SIGN_IN


def _is_live_lobby(game: Game) -> bool:
    longest_wait = max(game.turn_timeout.ToTimedelta(), game.start_after.ToTimedelta())
    return game.status == GAME_STATUS_WAITING and game.HasField("turn_timeout") and longest_wait <= _LONGEST_LIVE_WAIT
