"""Only the very text of a token is accepted."""

import string

from hypothesis import given
from hypothesis import strategies as st

from president_service.auth import tokens
from president_service.auth.caller import Caller
from president_service.errors import Fault
from tests.service.game.games import BOT, create
from tests.support.fuzzing import TEXT, edited, examples, unless_refused

GAME = create("Ada", "Ben", BOT)
CREDENTIALS = [tokens.credential(GAME, grant) for grant in GAME.grants]
ISSUED = [
    tokens.host_token(GAME, epoch=""),
    *(token for each in CREDENTIALS for token in (each.token, each.watch_token)),
]
TOKENS = st.sampled_from(ISSUED)
INSERTIONS = st.text(string.ascii_letters + string.digits + "-_+/=? ", max_size=2) | TEXT


def check_accepted_only_if_issued(token):
    viewer = unless_refused(Fault.BAD_CREDENTIAL, tokens.identify, GAME, Caller(token))
    assert (viewer is not None) == (token in ISSUED)


@examples(400)
@given(TOKENS.flatmap(lambda token: edited(token, INSERTIONS)).filter(bool))
def test_a_changed_token_is_refused(token):
    check_accepted_only_if_issued(token)


@examples(200)
@given(TOKENS, TOKENS, st.integers(1, 40), st.integers(1, 40))
def test_a_token_spliced_from_two_is_refused(first, second, head, tail):
    check_accepted_only_if_issued(first[:head] + second[-tail:])
    check_accepted_only_if_issued(first[:-tail] + second[-tail:])
