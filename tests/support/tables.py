"""Games for tests to play."""

import secrets
from datetime import timedelta

from president_client import move_from

BOT = {"bot": "BOT_LEVEL_HEURISTIC"}
OPEN = {}
AT_ONCE = timedelta(0)
PASS = {"action": "MOVE_ACTION_PASS"}
SHORT_HANDS = ("3C 7H 9D", "4C 8H JD", "5C 10H QD")


def play(cards):
    return {"action": "MOVE_ACTION_PLAY", "cards": cards.split()}


def people(count):
    return [{"name": f"P{number}"} for number in range(1, count + 1)]


def script(*hands, stock=""):
    return {"hands": [{"cards": hand.split()} for hand in hands], "stock": stock.split()}


def request_id():
    return secrets.token_hex(16)


def random_move(choices, rng):
    choice = rng.choice(choices)
    return move_from(
        choice, [*choice.required, *rng.sample(list(choice.pool or range(choice.position_count)), choice.pick)]
    )


class Table:
    """A game and all its credentials. With `hands`, it is one scripted deal between people, led by player 1."""

    def __init__(self, api, *hands, key="", **request):
        if hands:
            request = {"players": people(len(hands)), "scripted_deals": [script(*hands)], "deal_count": 1} | request
        self.api = api
        self.created = api.call("CreateGame", key, **{"bot_delay": AT_ONCE} | request)
        self.id = self.created.game.game_id
        self.host = self.created.host_token
        self.tokens = {each.player: each.token for each in self.created.credentials}

    def call(self, method, token="", **fields):
        """`token` may be a player's number."""
        return self.api.call(method, self.tokens.get(token, token), game_id=self.id, **fields)

    def watch(self, token="", **fields):
        return self.api.watch(self.tokens.get(token, token), game_id=self.id, **fields)

    def view(self, token=""):
        return self.call("GetGame", token).game

    def events(self, token="", after=0):
        page = self.call("ListEvents", token, after_sequence=after)
        return [*page.events, *(self.events(token, page.events[-1].sequence) if page.has_more else ())]

    def join(self, name="Eve", **fields):
        joined = self.call("JoinGame", **{"name": name, "invite_code": self.created.invite_code} | fields)
        self.tokens[joined.credential.player] = joined.credential.token
        return joined

    def move(self, player, move, turn=None):
        return self.call("MakeMove", player, turn_number=turn or self.view(self.host).turn.number, move=move).game

    def finish(self):
        """Takes each person's hint until the game is over."""
        while (game := self.view(self.host)).HasField("turn"):
            if game.turn.player in self.tokens:
                hint = self.call("SuggestMove", game.turn.player)
                self.move(game.turn.player, hint.move, hint.turn_number)
        return game
