"""examples/platform/ratings.py, run as its users run it."""

import pytest

from president_client import move_from
from tests.examples.platform.programs import BackEnd
from tests.support.platform import KEY, Api
from tests.support.tables import request_id
from tests.support.tools import ROOT

# OpenSkill's skills after three newcomers' first game.
FIRST, SECOND, THIRD = 27.87, 25.72, 21.41
SHORT_QUEUES = """
[short]
players = 3
game = { rules = { hand_size = 5 }, deal_count = 1, forfeit_after = 3, labels = { a = "b" }, bot_delay = "0s" }

[with_bot]
game = { players = [{}, {}, { bot = "heuristic" }], forfeit_after = 3 }
"""


@pytest.fixture(scope="module")
def queue_server(serving, provider, tmp_path_factory):
    queues = tmp_path_factory.mktemp("queues") / "queues.toml"
    queues.write_text((ROOT / "examples/platform/queues.toml").read_text() + SHORT_QUEUES)
    with serving("--api-key", KEY, "--queues", queues, *provider.flags) as started:
        yield started


class Game:
    def __init__(self, api, game_id, tokens):
        """`tokens` are by user, in the order of their seats."""
        self.api, self.id, self.tokens, self.users = api, game_id, tokens, list(tokens)

    def play(self, until=lambda game: False):
        """Makes the first legal move for each person. Gives the last view."""
        while (game := self.api.call("GetGame", KEY, game_id=self.id).game).HasField("turn") and not until(game):
            if not game.players[game.turn.player - 1].bot:
                token = self.tokens[self.users[game.turn.player - 1]]
                move = move_from(self.api.call("GetGame", token, game_id=self.id).game.you.choices[0])
                self.api.call("MakeMove", token, game_id=self.id, turn_number=game.turn.number, move=move)
        return game

    def finish(self):
        """Gives the users, best first."""
        return [self.users[player - 1] for player in self.play().results[0].finish_order]

    def leave(self, *users):
        for user in users:
            self.api.act(self.id, "leave", self.tokens[user])


class Ratings(BackEnd):
    def __init__(self, server, folder):
        super().__init__("ratings", server, folder)
        self.api, self.users = Api(server), [f"{letter}-{request_id()}" for letter in "ABC"]

    def start(self, queue="short", count=3):
        lines = [line.split("\t") for line in self.run("start", *self.users[:count], "--queue", queue)]
        (game_id,) = {game_id for _, game_id, _ in lines}
        return Game(self.api, game_id, {user: token for user, _, token in lines})

    def skills(self, *options, queue="short"):
        """Those of this test's users, best first."""
        self.run("collect", *options)
        rows = map(str.split, self.run("standings", "--queue", queue)[1:])
        return {user: float(skill) for _, skill, user in rows if user in self.users}


@pytest.fixture
def ratings(queue_server, tmp_path):
    return Ratings(queue_server, tmp_path)


def in_order(*users):
    return dict(zip(users, (FIRST, SECOND, THIRD), strict=True))


def test_the_examples_queue_gives_no_help_and_is_the_default(ratings):
    a, b, c = ratings.users
    lines = [line.split("\t") for line in ratings.run("start", a, b, c)]
    game = Game(ratings.api, lines[0][1], {user: token for user, _, token in lines})
    view = ratings.api.get(game.id)
    settings = [view[name] for name in ("allowHints", "allowAutoplay", "rematch", "turnTimeout", "forfeitAfter")]
    assert settings == [False, False, "REMATCH_OFF", "30s", 3]
    game.leave(a, c)
    ratings.run("collect")
    assert [line.split()[2] for line in ratings.run("standings")[1:]] == [b, c, a]
    assert ratings.skills(queue="short") == {}


def test_a_game_is_rated_once_by_its_places(ratings):
    order = ratings.start().finish()
    for options in ([], [], ["--rewind"]):
        assert list(ratings.skills(*options).items()) == list(in_order(*order).items())


def test_games_are_rated_in_the_order_in_which_they_ended(ratings):
    a, b, c = ratings.users
    ratings.start().leave(c, b)
    ratings.start().leave(a, b)
    skills = ratings.skills()
    assert THIRD < skills[a] < skills[c] < FIRST


def test_a_rematch_or_a_game_with_the_same_labels_and_pool_is_not_rated(ratings):
    game, api = ratings.start(), ratings.api
    api.act(game.id, "end")
    answers = {user: api.act(game.id, "rematch", token) for user, token in game.tokens.items()}
    tokens = {user: answer["credential"]["token"] for user, answer in answers.items()}
    Game(api, answers[game.users[0]]["game"]["gameId"], tokens).finish()

    alike = {"players": [{}] * 3, "labels": {"a": "b"}, "deal_count": 1, "rules": {"hand_size": 5}}
    joins = {u: api.call("QuickJoin", KEY, name="P", external_id=u, pool="short", game=alike) for u in game.users}
    Game(api, joins[game.users[0]].game.game_id, {u: each.credential.token for u, each in joins.items()}).finish()
    assert ratings.skills() == {}


def test_a_winner_who_leaves_while_the_others_finish_the_last_deal_stays_first(ratings):
    game = ratings.start()
    view = game.play(until=lambda view: any(player.place for player in view.players))
    (winner,) = (player.external_id for player in view.players if player.place)
    game.leave(winner)
    order = game.finish()
    assert order[0] == winner
    assert ratings.skills() == in_order(*order)


def test_whoever_forfeits_is_last_and_a_game_decided_by_forfeits_is_rated(ratings):
    a, b, c = ratings.users
    game = ratings.start()
    ratings.api.act(game.id, "seatBot", player=2)
    game.leave(a)
    assert ratings.api.get(game.id)["endReason"] == "END_REASON_FORFEIT"
    assert ratings.skills() == in_order(c, a, b)


def test_a_user_who_erases_themself_leaves_the_file_but_the_others_keep_their_wins(ratings, provider):
    a, b, c = ratings.users
    ratings.start().leave(a, b)
    assert ratings.skills() == in_order(c, b, a)
    running = ratings.start()
    ratings.api.call("ForgetMe", provider.token(a))
    assert ratings.skills() == {c: FIRST, b: SECOND}

    running.leave(b)  # This result names the erased user, and comes after the notice.
    for options in ([], ["--rewind"]):
        skills = ratings.skills(*options)
        assert skills.keys() == {b, c}
        assert skills[b] > SECOND
        assert a.encode() not in ratings.database.read_bytes()


@pytest.mark.parametrize(("erased", "rated"), [(1, 2), (2, 0)])
def test_people_whom_the_platform_erased_are_left_out(ratings, erased, rated):
    ratings.start().leave(*ratings.users[:2])
    for user in ratings.users[:erased]:
        ratings.api.call("ForgetPlayer", KEY, external_id=user)
    assert list(ratings.skills()) == ratings.users[::-1][:rated]


def test_a_bot_is_left_out(ratings):
    a, b, _ = ratings.users
    ratings.start("with_bot", count=2).leave(a)
    ratings.run("collect")
    assert [line.split()[2] for line in ratings.run("standings", "--queue", "with_bot")[1:]] == [b, a]


@pytest.mark.parametrize(
    ("arguments", "complaint"), [("A B A", "name each user once"), ("A --queue blitz", "no queue named 'blitz'")]
)
def test_bad_arguments_are_refused(ratings, arguments, complaint):
    done = ratings.attempt("start", *arguments.split())
    assert complaint in done.stderr
    assert (bool(done.returncode), done.stdout) == (True, "")
