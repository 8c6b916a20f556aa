"""The Python SDK against the corpus."""

import pytest
from google.protobuf.json_format import ParseDict

from president.v1.events_pb2 import Event
from president.v1.game_pb2 import Game
from president.v1.moves_pb2 import Choice
from president_client import PresidentError, fits, move_from
from president_client._attempts import Attempts
from president_client._tokens import Caller, TokenSource
from president_client._view import apply_event
from tests.clients import corpus
from tests.support.lockstep import as_json


def test_events_change_a_view_as_they_change_the_servers(rpc):
    for case in corpus.view_cases(rpc):
        game = ParseDict(case["before"] or {}, Game())
        events = [ParseDict(event, Event(), ignore_unknown_fields=True) for event in case["events"]]
        after = as_json(game) if all(apply_event(game, event) for event in events) else None
        assert after == case["after"], case["name"]


def test_each_error_has_its_type_and_is_retried_only_if_that_can_help():
    for sent, expected in corpus.error_cases():
        error = PresidentError.from_status(sent.status())
        attempts = Attempts(TokenSource(lambda refresh: refresh), Caller(), 10, lambda *_: None)
        try:
            assert attempts.pause_after(error) >= (error.retry_after or 0)
            then = "refresh" if attempts.token() else "retry"
        except PresidentError:
            then = "raise"
        assert [type(error).__name__, error.code, error.reason, error.retry_after, error.metadata, then] == expected


@pytest.mark.parametrize(("choice", "fitting", "others"), corpus.SELECTIONS)
def test_a_selection_makes_a_move_only_if_it_fits(choice, fitting, others):
    choice = ParseDict(choice, Choice())
    assert [each for each in fitting + others if fits(choice, each)] == fitting
    moves = [move_from(choice, each) for each in (None, *fitting[1:])]
    assert [[*move.cards, *move.positions] for move in moves] == fitting
    with pytest.raises(ValueError, match="does not fit"):
        move_from(choice, others[0])
