"""A few people who call at random: users, guests, people whom a key names, and callers with no credential."""

import random
import secrets
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from president.v1.game_pb2 import GAME_STATUS_PLAYING, GAME_STATUS_WAITING, PLAYER_KIND_PERSON
from president_service.auth.guests import guest_id
from tests.service.properties.witness import HAND_SIZE, LIVE_QUEUES
from tests.support.api import METHOD
from tests.support.identity import KEY
from tests.support.replicas import any_move
from tests.support.tables import BOT, OPEN, request_id

WAIT_MS = 1000
"""For every table that waits."""
RULES = {"hand_size": HAND_SIZE, "exchange_count": 0, "vice_exchange_count": 0}
QUEUES = "".join(
    f"""
    [{name}]
    players = {players}
    game.rules = {{ {", ".join(f"{option} = {value}" for option, value in RULES.items())} }}
    game.start_after = "{WAIT_MS}ms"
    game.turn_timeout = "{WAIT_MS}ms"
    game.bot_delay = 0
    """
    for name, players in zip(LIVE_QUEUES, (3, 4), strict=True)
)
_WAIT = timedelta(milliseconds=WAIT_MS)
_MOST_GAMES = 8
_WEIGHTS = {
    # For a game that waits, is in play, is over, or has nobody to ask for a rematch.
    "create": (1, 1, 0, 6),
    "queue": (4, 1, 1, 6),
    "join": (14, 7, 0.5, 0),
    "change_seat": (0.5, 5, 0, 0),
    "start": (2, 0, 0, 0),
    "move": (0, 6, 0, 0),
    "leave": (3, 4, 3, 0),
    "remove": (1, 1, 0, 0),
    "renew": (1, 1, 2, 0),
    "end": (0.3, 5, 0, 0),
    "rematch": (0, 0.3, 14, 0),
    "accept": (6, 2, 0, 0),
    "ban": (0.5, 0.5, 1, 0),
    "erase": (0.7, 0.7, 2, 0),
    "delete": (0.3, 0.2, 2, 6),
}


@dataclass(frozen=True)
class Person:
    name: str
    credential: str = ""
    external_id: str = ""

    @property
    def described(self):
        return {"name": self.name} | ({"external_id": self.external_id} if self.credential == KEY else {})


class Town:
    """Each action makes its random choices, and gives a function that sends its call through a client."""

    def __init__(self, seed, witness, provider, client):
        self.rng, self.witness, self._provider, self._client = random.Random(seed), witness, provider, client
        self.people = [self._new_person(kind) for kind in ("user", "user", "user", "guest", "guest", "named")]
        self._erased, self._ending = [], []
        """The people and tokens that this step's calls end. A call that races them may still get in first."""
        self._focus = ""

    def next_step(self):
        """One call, or two that are to race, mostly over one game."""
        rng, games = self.rng, list(self.witness.games)
        if not games or len(games) > _MOST_GAMES:
            return [partial(self._call, "DeleteGame", KEY, game_id=games[-1]) if games else self.create()]
        if self._focus not in games or rng.random() < 0.3:
            self._focus = rng.choice(games[: rng.choice((1, 3, _MOST_GAMES))])
        elif self._game.next_game_id in games and rng.random() < 0.5:
            self._focus = self._game.next_game_id
        stage = {GAME_STATUS_WAITING: 0, GAME_STATUS_PLAYING: 1}.get(self._game.status, 2 if self._was_played else 3)
        names = rng.choices(list(_WEIGHTS), [each[stage] for each in _WEIGHTS.values()], k=rng.choice((1, 2)))
        if stage == 2 and not self._game.next_game_id and rng.random() < 0.5:
            names = ["rematch", rng.choice(("delete", "delete", "erase", "ban", "leave", "renew"))]
        # An erased person may come again, under the same name, so they are replaced before anyone else is chosen.
        return [getattr(self, name)() for name in sorted(names, key=lambda name: name != "erase")]

    def after_step(self):
        names = {person.name for person in self._erased}
        self.witness.erased_names |= names
        self.witness.end_tokens(
            [*self._ending, *(each for each in self.witness.tokens.values() if each.owner in names)]
        )
        self._erased, self._ending = [], []

    def look_around(self, client, game):
        """With every credential that may have something to do with the game."""
        ids = {
            game.game_id,
            *(each.game_id for each in self.witness.games.values() if each.next_game_id == game.game_id),
        }
        credentials = [(token.text, token.owner) for token in self.witness.tokens.values() if token.game_id in ids]
        credentials += [(person.credential, person.name) for person in self.people if person.credential != KEY]
        for credential, owner in [*credentials, *((each, each) for each in self.witness.host_tokens[game.game_id])]:
            answer = self.witness.call(client, "GetGame", credential, owner, game_id=game.game_id)
            if answer and answer.game.HasField("you"):
                self.witness.call(client, "ListEvents", credential, owner, game_id=game.game_id, page_size=1000)
        self.witness.call(client, "ListEvents", KEY, game_id=game.game_id, page_size=1000)

    def create(self):
        person, rng = self._anyone(), self.rng
        request = {
            "players": [person.described, OPEN, *rng.choices([OPEN, BOT], k=rng.choice((1, 2)))],
            "rematch": rng.choice(("REMATCH_AT_ONCE", "REMATCH_BY_CONSENT")),
            **{setting: rng.random() < 0.7 for setting in ("listed", "allow_late_join", "allow_spectators")},
            "rules": RULES,
            "deal_count": 3,
            "bot_delay": timedelta(0),
            "start_after": _WAIT,
        }

        def send(client):
            created = self._call("CreateGame", person.credential, client, person.name, **request)
            if created and person.credential not in ("", KEY):
                self.witness.hosted.add(created.game.game_id)

        return send

    def join(self):
        person, game = self._anyone(), self._game
        seat = self.rng.choice((0, self.rng.randint(1, len(game.players))))
        request = {"game_id": game.game_id, "invite_code": game.invite_code, "player": seat, **person.described}
        return partial(self._call, "JoinGame", person.credential, owner=person.name, **request)

    def change_seat(self):
        """Leaves, and asks for a bot's seat."""
        person, game = self._at_the_table(), self._game
        seat = self.rng.choice([seat.number for seat in game.players if seat.bot] or [0])
        tokens = [token.text for token in self._tokens_of(person.name)]
        request = {"game_id": game.game_id, "invite_code": game.invite_code, "player": seat, **person.described}

        def send(client):
            for token in tokens:
                self._call("LeaveGame", token, client, person.name, game_id=game.game_id)
            self._call("JoinGame", person.credential, client, person.name, **request)

        return send

    def queue(self):
        person, queue = self._anyone(), self.rng.choice(LIVE_QUEUES)
        party_size = 2 if queue == "large" and self.rng.random() < 0.4 else 0
        request = {"queue": queue, "party_size": party_size, **person.described}
        return partial(self._call, "QuickJoin", person.credential, owner=person.name, **request)

    def leave(self):
        (credential, owner), game_id, cancels = self._player(), self._focus, self.rng.random() < 0.2
        held = self._tokens_of(owner)

        def send(client):
            left = self._call("LeaveGame", credential, client, owner, game_id=game_id, only_if_waiting=cancels)
            # Once the game is over, the call only declines the rematch.
            if left and left.game.status in (GAME_STATUS_WAITING, GAME_STATUS_PLAYING):
                self._ending += held

        return send

    def move(self):
        game_id, rng = self._focus, random.Random(self.rng.random())
        tokens = self._tokens_here(has_ended=False) * rng.choice((1, 4))

        def send(client):
            for token in tokens:
                seen = self.witness.call(client, "GetGame", token.text, game_id=game_id)
                if seen and seen.game.you.choices:
                    self.witness.call(client, "MakeMove", token.text, token.owner, **any_move(seen.game, rng))

        return send

    def rematch(self):
        credential, owner = self._player()
        return partial(self._call, "Rematch", credential, owner=owner, game_id=self._focus)

    def accept(self):
        """Answers the offer of this game, if it is a rematch."""
        before = [game.game_id for game in self.witness.games.values() if game.next_game_id == self._focus]
        if not before:
            return self.join()
        focus, self._focus = self._focus, before[0]
        send = self.rematch() if self.rng.random() < 0.8 else self.leave()
        self._focus = focus
        return send

    def renew(self):
        (credential, owner), game_id = self._player(), self._focus
        held = self._tokens_of(owner)

        def send(client):
            if self._call("IssueCredential", credential, client, owner, game_id=game_id, revoke_old=True):
                self._ending += held

        return send

    def remove(self):
        seat = self.rng.choice(self._game.players)
        name, host, game_id = seat.newcomer.name or seat.name, self._host(), self._focus
        held = self._tokens_of(name)

        def send(client):
            if self._call("SeatBot", host, client, game_id=game_id, player=seat.number, expected_name=name):
                self._ending += held

        return send

    def start(self):
        bot = self.rng.choice(("BOT_LEVEL_UNSPECIFIED", "BOT_LEVEL_RANDOM"))
        return partial(self._call, "StartGame", self._host(), game_id=self._focus, bot=bot)

    def end(self):
        return partial(self._call, "EndGame", self._host(), game_id=self._focus)

    def delete(self):
        return partial(self._call, "DeleteGame", KEY, game_id=self._focus)

    def ban(self):
        person = self._at_the_table()

        def send(client):
            for banned in (True, False):
                assert self._call("SetBanned", KEY, client, person.name, external_id=person.external_id, banned=banned)

        return send

    def erase(self):
        person = self._at_the_table()
        kind = "named" if person.credential == KEY else self.rng.choice(("user", "guest"))
        self.people[self.people.index(person)] = self._new_person(kind)
        self._erased.append(person)
        if kind == "named" or self.rng.random() < 0.5:
            return partial(self._call, "ForgetPlayer", KEY, owner=person.name, external_id=person.external_id)
        return partial(self._call, "ForgetMe", person.credential, owner=person.name)

    @property
    def _game(self):
        return self.witness.games[self._focus]

    @property
    def _was_played(self):
        return any(seat.kind == PLAYER_KIND_PERSON for seat in self._game.players) and self._game.deal_number

    def _call(self, method, credential, client, owner="", **fields):
        """Takes its client late, so that `partial` can leave that open. Like an SDK, it sends a request id."""
        if "request_id" in METHOD[method].request_type.DESCRIPTOR.fields_by_name:
            fields["request_id"] = request_id()
        return self.witness.call(client, method, credential, owner, **fields)

    def _new_person(self, kind):
        name = f"{kind} {secrets.token_hex(4)}"
        if kind == "guest":
            return Person(name, token := self._client.call("CreateGuest").token, guest_id(token))
        external_id = request_id()
        return Person(name, self._provider.token(external_id) if kind == "user" else KEY, external_id)

    def _anyone(self):
        return self.rng.choice(self.people) if self.rng.random() < 0.8 else Person(f"stranger {secrets.token_hex(4)}")

    def _at_the_table(self):
        names = {seat.name for seat in self._game.players}
        return self.rng.choice([person for person in self.people if person.name in names] or self.people)

    def _player(self):
        """A credential and its owner's name. Most are of someone at the table, and some have ended."""
        tokens = [(token.text, token.owner) for token in self._tokens_here(has_ended=self.rng.random() < 0.1)]
        person = self._at_the_table()
        is_own = person.credential != KEY and (not tokens or self.rng.random() < 0.4)
        return (person.credential, person.name) if is_own else self.rng.choice(tokens or [("", "")])

    def _host(self):
        return self.rng.choice([KEY, *self.witness.host_tokens[self._focus][-2:]])

    def _tokens_here(self, has_ended):
        tokens = (token for token in self.witness.tokens.values() if token.game_id == self._focus)
        return [token for token in tokens if (token.text in self.witness.ended) == has_ended]

    def _tokens_of(self, owner):
        return [token for token in self._tokens_here(has_ended=False) if token.owner == owner]
