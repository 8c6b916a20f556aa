"""Guessing is limited by address, and costs that address's honest callers as little as it can."""

from tests.service.limits.public import GREEDY, KEY, MODEST
from tests.support.api import Rest, error_of, refusal
from tests.support.tables import OPEN, Table, people


def test_after_too_many_guesses_a_short_key_is_answered_like_a_wrong_one_on_every_replica(public, client, shared_redis):
    flags = ("--api-key", "sesam", "--lookup-rate", "5", *shared_redis())
    server, other = public(*flags), public(*flags)
    table = Table(client(server), players=[OPEN] * 3)
    greedy, elsewhere = client(server, GREEDY), client(other, GREEDY)
    for _ in range(9):
        greedy.call("ListGames", "sesam")
    # These are refused for a reason that is not counted as a failed look-up, but they are guesses all the same.
    for guess in range(5):
        assert refusal(table.via(greedy).join, token=f"key{guess}", external_id="x").reason == "NOT_ALLOWED"

    for rpc in (greedy, elsewhere):
        assert refusal(table.via(rpc).join, token="sesam", external_id="x").reason == "NOT_ALLOWED"
        assert refusal(rpc.call, "ListGames", "sesam").message == refusal(rpc.call, "ListGames", "wrong").message
        assert rpc.call("ListGames", KEY).games
    assert client(server, MODEST).call("ListGames", "sesam").games


def test_wrong_guesses_from_a_shared_address_do_not_block_a_good_invite_code(public, client):
    table = Table(client(public("--lookup-rate", "3", "--join-rate", "3"), GREEDY), players=[OPEN] * 4)
    reasons = [refusal(table.join, invite_code="0" * 10).reason for _ in range(6)]
    assert reasons == ["BAD_CREDENTIAL"] * 3 + ["RATE_LIMITED"] * 3
    assert [table.join().credential.player for _ in range(3)] == [1, 2, 3]
    assert refusal(table.join).reason == "RATE_LIMITED"


def test_a_forwarded_address_may_come_with_a_port(public, client):
    server = public("--create-rate", "1")
    spellings = [
        ("203.0.113.7:5000", "203.0.113.7:5001", "203.0.113.7"),
        ("203.0.113.8:5000", "9.9.9.9:1, 203.0.113.8:2, 127.0.0.1:3"),
        ("[2001:db8::7]:5000", "[2001:db8::8]", "2001:db8::9"),
        ("[2001:db9::7]:5000",),
    ]
    for addresses in spellings:
        errors = [error_of(Table, client(server, address, Rest), players=people(3)) for address in addresses]
        assert [error and error.reason for error in errors] == [None] + ["RATE_LIMITED"] * (len(addresses) - 1)
