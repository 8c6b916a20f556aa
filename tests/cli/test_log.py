"""The terminal's lines for events, which come from the engine's narration."""

from president.v1.events_pb2 import Event
from president.v1.game_pb2 import Game
from president_cli.terminal.log import Log


def told(name="Ada", **payload):
    log = Log()
    log.learn(Game(players=[{"number": 1, "name": name}]))
    return log.tell(Event(**payload))


def test_only_the_cards_of_a_sentence_are_coloured_whatever_the_name():
    text = told("\0KH\0", cards_played={"play": {"player": 1, "cards": ["7H", "7S"]}, "automatic": True})
    assert text.plain == r"\x00KH\x00 plays 7♥ 7♠. (made by the server)"
    assert [text.plain[span.start : span.end] for span in text.spans if "white" in span.style] == ["7♥", "7♠"]


def test_a_card_that_another_player_draws_gets_no_line():
    assert told(stock_card_drawn={"player": 1}) is None


def test_what_only_a_newer_server_knows_is_skipped():
    assert told() is None
    assert told(trick_ended={"winner": 1, "reason": 99}) is None
