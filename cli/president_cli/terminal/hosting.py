"""What a player may do as the host, which they can become when another leaves."""

from president.v1.game_pb2 import BOT_LEVEL_HEURISTIC, Game
from president_cli.terminal.answers import NotUnderstood
from president_client import Client


class Hosting:
    def __init__(self, player: Client, creators_token: str) -> None:
        self._player, self._creators_token = player, creators_token
        self._fetched_token = ""
        self._has_started = False

    def may_start(self, game: Game) -> bool:
        return self._is_host(game) and not self._has_started

    def start(self, game: Game) -> None:
        if not self._is_host(game):
            raise NotUnderstood("Only the host can start the game.")
        self._as_host(game).start_game(game_id=game.game_id, bot=BOT_LEVEL_HEURISTIC)
        self._has_started = True

    def invite_code(self, game: Game) -> str:
        """Empty for anyone but the host, and in a rematch whose seats are reserved."""
        if not self._is_host(game) or game.seats_reserved:
            return ""
        return self._as_host(game).get_game(game_id=game.game_id).game.invite_code

    def _is_host(self, game: Game) -> bool:
        return game.host == game.you.player if game.host else bool(self._creators_token)

    def _as_host(self, game: Game) -> Client:
        # A player stays the host for as long as their own token works, so one fetch is enough.
        if game.host and not self._fetched_token:
            self._fetched_token = self._player.issue_credential(game_id=game.game_id).host_token
        return self._player.with_options(token=self._fetched_token or self._creators_token)
