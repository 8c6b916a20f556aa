"""examples/platform/ratings.py, run as its users run it."""

import pytest

from president_client import move_from
from tests.examples.platform.programs import BackEnd
from tests.support.platform import KEY
from tests.support.tables import request_id

# OpenSkill's skills after three newcomers' first game.
FIRST, SECOND, THIRD = 27.87, 25.72, 21.41


class Ratings(BackEnd):
    def __init__(self, api, server, folder):
        super().__init__("ratings", server, folder)
        self.api = api

    def start(self, users, *options):
        """Gives the game's id, and the tokens by player number."""
        lines = [line.split("\t") for line in self.run("start", *users, "--deals", "1", *options)]
        assert [user for user, _, _ in lines] == list(users)
        return lines[0][1], {player: token for player, (_, _, token) in enumerate(lines, 1)}

    def play(self, game_id, tokens):
        """Makes the first legal move for each of these players until the game ends. Gives the players, best first."""
        while (game := self.api.call("GetGame", KEY, game_id=game_id).game).HasField("turn"):
            if token := tokens.get(game.turn.player):
                move = move_from(self.api.call("GetGame", token, game_id=game_id).game.you.choices[0])
                self.api.call("MakeMove", token, game_id=game_id, turn_number=game.turn.number, move=move)
        return list(game.results[0].finish_order)

    def adopt(self, **fields):
        """A scripted game, taken for one of its own. The lowest player number goes out first."""
        self.run("collect")
        game = self.api.create_short(labels={"ranked": "yes"}, **fields)
        self.sql(f"INSERT INTO ranked VALUES ('{game.id}')")
        return game

    def skills(self, *options):
        self.run("collect", *options)
        return {user: float(skill) for _, skill, user in map(str.split, self.run("standings")[1:])}


@pytest.fixture
def ratings(api, platform_server, tmp_path):
    return Ratings(api, platform_server, tmp_path)


def test_a_ranked_game_has_no_help_and_is_rated_once_by_its_places(api, ratings):
    game_id, tokens = ratings.start("ABC")
    game = api.get(game_id)
    settings = [game[name] for name in ("allowHints", "allowAutoplay", "rematch", "turnTimeout", "endWhenAbandoned")]
    assert settings == [False, False, "REMATCH_OFF", "30s", True]

    order = ["ABC"[player - 1] for player in ratings.play(game_id, tokens)]
    for options in ([], [], ["--rewind"]):
        assert list(ratings.skills(*options).items()) == list(zip(order, (FIRST, SECOND, THIRD), strict=True))


def test_games_are_rated_in_the_order_in_which_they_ended(ratings):
    people = [{"name": name, "externalId": name} for name in "ABC"]
    last, first = ratings.adopt(players=people[::-1]), ratings.adopt(players=people)
    first.finish()
    ratings.run("collect")
    last.finish()
    skills = ratings.skills()
    assert THIRD < skills["A"] < skills["C"] < FIRST


def test_a_rematch_or_another_game_with_the_same_labels_is_not_rated(api, ratings):
    game = ratings.adopt()
    api.act(game.id, "end")
    answers = {player: api.act(game.id, "rematch", token) for player, token in game.tokens.items()}
    tokens = {player: answer["credential"]["token"] for player, answer in answers.items()}
    ratings.play(answers[1]["game"]["gameId"], tokens)
    stranger = api.finished_game(labels={"ranked": "yes"})

    assert ratings.skills() == {}
    assert {(answers[1]["game"]["gameId"],), (stranger.id,)} <= set(ratings.sql("SELECT game_id FROM places"))


def test_an_abandoned_game_is_not_rated_even_with_a_finished_deal(api, ratings):
    game = ratings.adopt(deal_count=2, endWhenAbandoned=True, botDelay="60s")
    game.finish(deals=1)
    for token in game.tokens.values():
        api.act(game.id, "leave", token)
    assert api.get(game.id)["endReason"] == "END_REASON_ABANDONED"
    assert ratings.skills() == {}


@pytest.mark.parametrize(("call", "token", "fields"), [("LeaveGame", 1, {}), ("SeatBot", KEY, {"player": 1})])
def test_a_winner_who_left_or_was_removed_is_last(ratings, call, token, fields):
    game = ratings.adopt()
    game.take_hint()
    game.call(call, token, **fields)
    assert ratings.play(game.id, game.tokens) == [1, 2, 3]
    assert ratings.skills() == {"user-bo": FIRST, "user-cy": SECOND, "user-ada": THIRD}


def test_a_winner_who_never_moved_is_last_but_not_a_loser_who_never_had_a_turn(ratings):
    game = ratings.adopt()
    game.call("SetAutoplay", 1, enabled=True)
    assert ratings.play(game.id, {2: game.tokens[2]}) == [1, 2, 3]
    assert ratings.skills() == {"user-bo": FIRST, "user-cy": SECOND, "user-ada": THIRD}


@pytest.mark.parametrize(("erased", "rated"), [(1, ["user-1", "user-2"]), (2, [])])
def test_erased_people_are_left_out(api, ratings, erased, rated):
    prefix = request_id()
    game = ratings.adopt(players=[{"name": "P", "externalId": f"{prefix}user-{seat}"} for seat in range(3)])
    game.finish()
    for seat in range(erased):
        api.json("POST", "/v1/players:forget", json={"externalId": f"{prefix}user-{seat}"})
    assert [user.removeprefix(prefix) for user in ratings.skills()] == rated


def test_a_bot_is_left_out(ratings):
    people = [{"name": name, "externalId": name} for name in "BC"]
    ratings.adopt(players=[{"bot": "BOT_LEVEL_HEURISTIC"}, *people]).finish()
    assert list(ratings.skills()) == ["B", "C"]


@pytest.mark.parametrize(("users", "complaint"), [("ABA", "name each user once"), ("AB", "players, not 2")])
def test_an_impossible_table_is_refused(ratings, users, complaint):
    done = ratings.attempt("start", *users)
    assert complaint in done.stderr
    assert done.returncode
    assert ratings.sql("SELECT * FROM ranked") == []
