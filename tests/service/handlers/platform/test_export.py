import pytest

from president_client import Refused
from tests.support.platform import KEY, NOBODY, SHORT_DEAL
from tests.support.tables import OPEN


def test_a_record_has_the_cards_the_moves_and_the_places(api):
    game = api.finished_game()
    record = api.export(game.id)
    (deal,) = record["deals"]
    assert (record["formatVersion"], record["gameId"], record["names"]) == (1, game.id, ["Ada", "Bo", "Cy"])
    assert record["rules"] == api.get(game.id)["rules"]
    assert (deal["dealer"], deal["hands"], deal["finishOrder"]) == (3, SHORT_DEAL["hands"], [1, 2, 3])
    assert [(move["player"], move["move"]["cards"]) for move in deal["moves"]] == [(1, ["4H"]), (2, ["5H"])]


def test_an_unfinished_deal_is_never_shown_even_to_a_key_or_after_an_early_end(api):
    game = api.create(dealCount=2, allowSpectators=True)
    first_hands = [sorted(api.get(game.id, token)["you"]["hand"]) for token in game.tokens.values()]

    def exported_hands():
        viewers = (NOBODY, KEY, game.host, game.tokens[1], game.watch_tokens[2])
        first, *others = (api.export(game.id, credential) for credential in viewers)
        assert all(other == first for other in others)
        return [[sorted(hand["cards"]) for hand in deal["hands"]] for deal in first["deals"]]

    game.take_hint()
    assert exported_hands() == []
    game.finish(deals=1)
    game.take_hint()
    assert exported_hands() == [first_hands]
    api.act(game.id, "end")
    assert exported_hands() == [first_hands]


def test_a_scripted_deal_that_is_still_to_come_is_not_shown(api):
    game = api.create_short(deal_count=3)
    game.finish(deals=1)
    assert len(api.export(game.id)["deals"]) == 1


def test_a_scripted_game_is_exported_only_for_its_host(api):
    game = api.finished_game(allowSpectators=True)
    for credential in (NOBODY, game.tokens[1], game.watch_tokens[1]):
        with pytest.raises(Refused, match=r"NOT_ALLOWED.*scripted"):
            api.export(game.id, credential)
    assert api.export(game.id, game.host) == api.export(game.id, KEY)


def test_a_game_without_spectators_is_not_exported_for_strangers(api):
    game = api.create()
    with pytest.raises(Refused, match="NOT_ALLOWED"):
        api.export(game.id, NOBODY)
    with pytest.raises(Refused, match="BAD_CREDENTIAL"):
        api.export(game.id, api.create().tokens[1])


def test_a_game_in_the_lobby_has_no_deals(api):
    assert api.export(api.create([OPEN] * 3).id)["deals"] == []
