"""Sees every answer, and checks what must hold whatever the order of the calls."""

import threading
from collections import Counter, defaultdict
from dataclasses import dataclass

from president.v1.game_pb2 import GAME_STATUS_PLAYING, GAME_STATUS_WAITING, PLAYER_KIND_OPEN, PLAYER_KIND_PERSON
from president_client import PresidentError, Refused
from tests.support.identity import KEY

HAND_SIZE = 3
LIVE_QUEUES = ("small", "large")


@dataclass(frozen=True)
class Token:
    text: str
    game_id: str
    owner: str
    """The name of whoever it was given to."""


class Witness:
    def __init__(self):
        self.history = []
        self.answered = Counter()
        """By method."""
        self.games = {}
        """By id, as the key saw them after the last step."""
        self.tokens = {}
        """Seat tokens, by their text."""
        self.host_tokens = defaultdict(list)
        """By game id."""
        self.ended = set()
        """Seat tokens, and pairs of a host token and a game's id."""
        self.erased_names = set()
        self.hosted = set()
        """The ids of the games that began with a person as their host."""
        self._worked, self._found_ended = set(), set()
        self._seats_seen, self._cards_seen = defaultdict(set), defaultdict(set)
        self._named_games, self._has_succeeded = set(), False
        self._lock = threading.Lock()

    def call(self, client, method, credential="", owner="", **fields):
        """None for a refusal. `owner` is the name of the person whom the call is for."""
        try:
            answer, reason = client.call(method, credential, **fields), "OK"
        except PresidentError as error:
            if not isinstance(error, Refused) and error.reason != "RATE_LIMITED":
                raise
            answer, reason = None, error.reason
        with self._lock:
            if not method.startswith(("Get", "List")):
                self.history.append(f"{method} {owner} {credential[:12]} {fields.get('game_id', '')}: {reason}")
            self._check_credential(credential, fields.get("game_id"), method, reason)
            if answer is not None:
                self.answered[method] += 1
                self._read(answer, method, credential, owner, fields.get("game_id"))
        return answer

    def end_tokens(self, tokens):
        self.ended |= {token.text for token in tokens}

    def check_step(self, client):
        """Call it when no call is in flight. Gives the games that have changed."""
        self.ended |= self._found_ended  # Only now, since a call that ends a token may be answered after its refusal.
        named, has_succeeded, before = set(self._named_games), self._has_succeeded, self.games
        self.games = {game.game_id: game for game in self.call(client, "ListGames", KEY, page_size=200).games}
        assert self.games.keys() - before.keys() <= named, "a refused call left a game behind"
        live_seats = Counter()
        for game in self.games.values():
            people = [each.person_id for seat in game.players for each in (seat, seat.newcomer) if each.person_id]
            assert len(people) == len(set(people)), f"someone has two seats in {game.game_id}"
            if game.status in (GAME_STATUS_WAITING, GAME_STATUS_PLAYING):
                live_seats.update(people if game.queue in LIVE_QUEUES else ())
                self._check_host(game)
            if game.status == GAME_STATUS_WAITING:
                assert any(seat.kind == PLAYER_KIND_OPEN for seat in game.players), f"{game.game_id} is full, and waits"
                assert has_succeeded or game.players == before[game.game_id].players, "a refusal changed a seat"
        assert max(live_seats.values(), default=0) <= 1, "someone has two live seats"
        self._named_games, self._has_succeeded = set(), False
        return [game for game_id, game in self.games.items() if game != before.get(game_id)]

    def _check_host(self, game):
        may_still_accept = game.seats_reserved and game.status == GAME_STATUS_WAITING
        people = [seat.number for seat in game.players if seat.kind == PLAYER_KIND_PERSON]
        if game.game_id in self.hosted and people and not may_still_accept:
            assert game.host in people, f"{game.game_id} has no host"

    def _check_credential(self, credential, game_id, method, reason):
        if reason == "OK":
            assert self.ended.isdisjoint({credential, (credential, game_id)}), f"{credential} works again"
            self._worked.add((credential, game_id))
        elif (method, reason) == ("GetGame", "BAD_CREDENTIAL") and (credential, game_id) in self._worked:
            is_own_game = credential in self.tokens and self.tokens[credential].game_id == game_id
            if is_own_game or credential.startswith("host_"):
                self._found_ended.add(credential if is_own_game else (credential, game_id))

    def _read(self, answer, method, credential, owner, game_id):
        data = answer.SerializeToString()
        assert not [name for name in self.erased_names if name.encode() in data], f"{method} gave an erased name"
        self._has_succeeded |= not method.startswith(("Get", "List"))
        game = getattr(answer, "game", None)
        if method in ("CreateGame", "QuickJoin", "Rematch"):
            self._named_games.add(game.game_id)
        if method == "Rematch":
            self.hosted |= {game.game_id} if game_id in self.hosted else set()
            self.host_tokens.setdefault(game.game_id, list(self.host_tokens[game_id]))
        if host_token := getattr(answer, "host_token", ""):
            self.host_tokens[game_id or game.game_id].append(host_token)
        for issued in getattr(answer, "credentials", [answer.credential] if hasattr(answer, "credential") else []):
            assert issued.token not in self.ended, f"{issued.token} was given out again"
            self.tokens.setdefault(issued.token, Token(issued.token, game.game_id if game else game_id, owner))

        # A person is one viewer, whichever of their credentials they use.
        viewer = self.tokens[credential].owner if credential in self.tokens else owner
        if game and game.you.hand:
            self._seats_seen[viewer, game.game_id, game.deal_number].add(game.you.player)
            self._see(viewer, game.game_id, game.deal_number, game.you.hand)
        for event in getattr(answer, "events", ()):
            self._see(viewer, game_id, event.deal_started.deal_number, event.deal_started.hand)

    def _see(self, viewer, game_id, deal_number, hand):
        seen = viewer, game_id, deal_number
        self._cards_seen[seen].update(hand)
        assert len(self._seats_seen[seen]) <= 1, f"{viewer} has seen two hands in {game_id}"
        assert len(self._cards_seen[seen]) <= HAND_SIZE, f"{viewer} has seen two hands in {game_id}"
