"""A release's games keep their terms on a server that has scopes, forfeits and the short clock."""

from contextlib import closing
from datetime import timedelta

import pytest

from president.v1.game_pb2 import GAME_STATUS_PLAYING
from tests.release import goldens
from tests.release.old_games import old_tables, replay
from tests.support.api import Grpc, refusal
from tests.support.identity import KEY
from tests.support.scopes import key, keys_flags


@pytest.fixture(scope="module")
def api(redis, serving, tmp_path_factory):
    """It has no users, whose credentials no host token could take."""
    flags = ("--redis-url", redis.url, *goldens.KEY_FLAGS, *keys_flags(tmp_path_factory.mktemp("keys")))
    with serving(*flags) as server, closing(Grpc(server)) as client:
        yield client


@pytest.fixture(params=["0.1.0", "efd5299"])
def golden(request, redis, api):
    golden = goldens.read(request.param)
    goldens.restore(golden["keys"], redis.client())
    return golden


def test_old_games_have_no_ranked_settings_and_are_idle_since_their_last_event(api, golden):
    tables = old_tables(api, golden)
    for table in tables:
        game = table.view(key("read"))
        assert (game.forfeit_after, game.hold, game.HasField("away_turn_timeout")) == (0, False, False), table.name
        assert game.update_time == table.events(KEY)[-1].time, table.name
    assert api.call("ListGames", key("read"), idle_for=timedelta(seconds=1)).games


def test_an_old_host_token_has_every_scope_and_a_takeover_shows_in_the_old_games_record(api, golden):
    table = next(
        each for each in old_tables(api, golden, "credentials") if each.view(KEY).status == GAME_STATUS_PLAYING
    )
    asked = (each["question"] for each in golden["answers"])
    host = next(each["token"] for each in asked if table.id in each["path"] and each["token"].startswith("host_"))
    before = len(table.call("ExportGame", host).record.incidents)
    assert "`cards`" in refusal(table.call, "IssueCredential", key("all-but-cards"), player=1).message
    table.call("IssueCredential", host, player=1)
    table.call("IssueCredential", key("cards"), player=1)
    table.call("EndGame", host)

    record = table.call("ExportGame", key("read"), include_unfinished_deal=True, include_external_ids=True).record
    assert before == 2
    assert [each.key for each in record.incidents[before:]] == ["", "cards"]
    assert not any(move.HasField("connected") for move in record.unfinished_deal.moves)
    assert replay(record)
