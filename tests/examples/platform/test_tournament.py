"""examples/platform/tournament.py, run as its users run it."""

from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import grpc
import pytest
from google.protobuf.json_format import ParseDict

from president.v1.game_service_pb2 import CreateGameRequest, MakeMoveRequest
from president.v1.game_service_pb2_grpc import GameServiceStub
from president.v1.moves_pb2 import MOVE_ACTION_PLAY, Move
from tests.examples.platform.programs import BackEnd
from tests.support.platform import KEY, PEOPLE, SHORT_DEAL, Api
from tests.support.processes import wait_until
from tests.support.tables import request_id

ENTRANTS = ["Ada", "Bo", "Cy", "Di", "Éa", "Fi'); --", "大貧民"]


class Tournament(BackEnd):
    def __init__(self, server, folder):
        super().__init__("tournament", server, folder)

    def result_count(self):
        has_tables = self.database.exists() and self.sql("SELECT 1 FROM sqlite_schema WHERE name = 'results'")
        return self.sql("SELECT count(DISTINCT game_id) FROM results")[0][0] if has_tables else 0


@pytest.fixture
def back_end(platform_server, tmp_path):
    return Tournament(platform_server, tmp_path)


def play_short_games(server, count):
    fields = {"players": PEOPLE, "dealCount": 1, "scriptedDeals": [SHORT_DEAL]}
    request = ParseDict(fields | {"labels": {"tournament": "marathon", "board": "1"}}, CreateGameRequest())

    def play(_):
        created = service.CreateGame(request, metadata=[("authorization", f"Bearer {KEY}")])
        for turn, card in enumerate(("4H", "5H"), 1):
            move = Move(action=MOVE_ACTION_PLAY, cards=[card])
            service.MakeMove(
                MakeMoveRequest(game_id=created.game.game_id, turn_number=turn, move=move),
                metadata=[("authorization", f"Bearer {created.credentials[turn - 1].token}")],
            )
        return created.game.game_id

    with grpc.insecure_channel(server.grpc_address) as channel, ThreadPoolExecutor(16) as pool:
        service = GameServiceStub(channel)
        return list(pool.map(play, range(count)))


def test_a_late_reader_that_is_killed_again_and_again_ends_with_each_of_1000_results_once(start_server, tmp_path):
    server = start_server("--api-key", KEY)
    game_ids = play_short_games(server, 1000)
    back_end = Tournament(server, tmp_path)

    counts = [0]
    for _ in range(5):
        reader = back_end.spawn("collect", "--follow", "--page-size", "10")
        try:
            wait_until(lambda: back_end.result_count() > counts[-1] + 10, interval=0.005)
        finally:
            reader.kill()
            reader.wait()
        counts.append(back_end.result_count())
    assert counts[-1] < 1000, "every kill must come in the middle of the feed"
    back_end.run("collect")

    expected = [(game_id, seat, 3 - seat) for game_id in sorted(game_ids) for seat in (1, 2, 3)]
    assert back_end.sql("SELECT game_id, seat, points FROM results ORDER BY 1, 2") == expected
    back_end.sql("INSERT INTO planned SELECT DISTINCT game_id, x'', 'marathon', '1', game_id FROM results")
    assert [line.split()[1:] for line in back_end.run("standings", "marathon")[1:]] == [
        ["2000", "1000", "user-ada"],
        ["1000", "1000", "user-bo"],
        ["0", "1000", "user-cy"],
    ]


def test_results_and_the_cursor_are_stored_together_and_a_rewind_counts_nothing_twice(api, back_end):
    back_end.run("collect")
    before = back_end.result_count()
    labels = {"tournament": request_id(), "board": "1"}
    api.finished_game(labels=labels)
    api.act(api.create(labels=labels).id, "end")
    api.finished_game(labels={"league": "not a tournament"})

    for write in ("INSERT ON results", "UPDATE ON feed"):
        back_end.sql(f"CREATE TRIGGER fault BEFORE {write} BEGIN SELECT RAISE(ABORT, 'disk trouble'); END")
        assert "disk trouble" in back_end.attempt("collect").stderr
        assert back_end.result_count() == before
        back_end.sql("DROP TRIGGER fault")
    for arguments in ([], ["--rewind"]):
        back_end.run("collect", *arguments)
        assert back_end.result_count() == before + 1


def test_a_tournament_deals_each_board_alike_and_scores_against_the_same_hand(api, back_end):
    name = request_id()
    seats = [line.split("\t") for line in back_end.run("start", name, *ENTRANTS, "--boards", "4", "--simulate")]
    assert sorted(seat[:2] for seat in seats) == sorted([board, entrant] for board in "1234" for entrant in ENTRANTS)
    wait_until(lambda: len(api.listed(label=f"tournament={name}", status="GAME_STATUS_FINISHED")) == 8)

    scores = dict.fromkeys(ENTRANTS, 0)
    games = sorted(api.page(label=f"tournament={name}")["games"], key=lambda game: game["labels"]["board"])
    for _, (one, other) in groupby(games, lambda game: game["labels"]["board"]):
        assert api.export(one["gameId"])["deals"][0]["hands"] == api.export(other["gameId"])["deals"][0]["hands"]
        for seat, rival in zip(one["players"] + other["players"], other["players"] + one["players"], strict=True):
            if seat["externalId"]:
                scores[seat["externalId"]] += (seat["points"] - rival["points"]) / 2

    assert any(scores.values())
    back_end.run("collect")
    table = [line.split(maxsplit=3) for line in back_end.run("standings", name)[1:]]
    assert [(entrant, float(score)) for score, _, _, entrant in table] == sorted(
        scores.items(), key=lambda item: (-item[1], item[0])
    )


def test_a_boards_tables_are_held_and_then_start_together_with_the_ranked_settings(api, back_end):
    name = request_id()
    back_end.run("start", name, *"ABCDEFGH", "--boards", "2")

    def games():
        return api.page(label=f"tournament={name}")["games"]

    for game in games():
        settings = [game[each] for each in ("allowHints", "allowAutoplay", "rematch", "turnTimeout", "forfeitAfter")]
        assert (game["status"], settings) == ("GAME_STATUS_WAITING", [False, False, "REMATCH_OFF", "30s", 3])
    for _ in range(2):
        back_end.run("deal", name, "2")
        statuses = sorted((game["labels"]["board"], game["status"]) for game in games())
        assert statuses == [("1", "GAME_STATUS_WAITING")] * 2 + [("2", "GAME_STATUS_PLAYING")] * 2
    assert "has no board 3" in back_end.attempt("deal", name, "3").stderr


def test_leavers_are_last_whatever_their_bots_win_and_leaving_before_the_deal_earns_nothing(api, back_end):
    name = request_id()
    seats = [line.split("\t")[1:] for line in back_end.run("start", name, *"ABCDEFGH", "--boards", "1")]

    def leave(*indexes):
        for _, game_id, token in (seats[index] for index in indexes):
            api.act(game_id, "leave", token)

    leave(4)
    back_end.run("deal", name, "1")
    leave(2, 0, 1, 7, 6)
    back_end.run("collect")
    points = {row[3]: int(row[1]) for row in map(str.split, back_end.run("standings", name)[1:])}
    assert [points[entrant] for entrant, _, _ in seats] == [1, 2, 0, 3, 0, 3, 1, 0]


def test_another_game_with_the_tournaments_labels_earns_no_points(api, back_end):
    name = request_id()
    back_end.run("start", name, *"ABCDE", "--boards", "1")
    api.finished_game(labels={"tournament": name, "board": "1"})
    back_end.run("collect")
    assert "no results" in back_end.attempt("standings", name).stderr


def test_a_start_that_crashed_is_finished_with_the_same_games_and_tokens(api, back_end):
    name = request_id()
    first = back_end.run("start", name, *ENTRANTS, "--boards", "1")
    back_end.sql("UPDATE planned SET game_id = NULL")  # As if it had died before it could note the answers.
    assert back_end.run("start", name, *ENTRANTS, "--boards", "1") == first
    assert len(api.listed(label=f"tournament={name}")) == 2


@pytest.mark.parametrize("again", ["A B C D F", "A B C D E F", "A B C D E --boards 2", "A B C D E --simulate"])
def test_a_second_start_with_other_entrants_or_options_is_refused_and_names_the_first(api, back_end, again):
    name = request_id()
    first = back_end.run("start", name, "--boards", "1", *"EDCBA")
    back_end.sql("UPDATE planned SET game_id = NULL")
    done = back_end.attempt("start", name, "--boards", "1", *again.split())
    assert (done.returncode, done.stdout) == (1, "")
    assert "is already planned, with other entrants or options" in done.stderr
    assert back_end.run("start", name, *done.stderr.partition("repeat these: ")[2].split()) == first
    assert len(api.listed(label=f"tournament={name}")) == 2


def test_a_following_reader_outlives_a_restart_of_the_service(start_server, tmp_path):
    server = start_server("--api-key", KEY)
    back_end = Tournament(server, tmp_path)
    reader = back_end.spawn("collect", "--follow")
    try:
        play_short_games(server, 1)
        wait_until(lambda: back_end.result_count() == 1)
        server.stop()
        Api(server.start()).finished_game(labels={"tournament": "marathon", "board": "2"})
        wait_until(lambda: back_end.result_count() == 2)
    finally:
        reader.kill()
        reader.wait()


def test_a_damaged_cursor_stops_the_reader_with_one_plain_line(back_end):
    back_end.run("collect")
    back_end.sql("UPDATE feed SET cursor = substr(cursor, 2)")
    done = back_end.attempt("collect")
    assert done.returncode == 1
    assert done.stderr == "Error: INVALID_ARGUMENT: the cursor is damaged, or belongs to another feed\n"
