"""The cases that both SDKs must pass, in JSON. They come from the engine, through a server, so they are never stale.

A view's case has a view (`before`, or None at the start of a game), `events`, and the view `after` them. That is None
if the events are not enough, so that the game must be fetched.
"""

from itertools import pairwise
from random import Random

from president.v1.events_pb2 import Event, SeatChange
from president_engine import PRESETS, Reason
from president_service.errors import ApiError, Fault
from tests.support.lockstep import as_json, short_deals
from tests.support.tables import BOT, OPEN, SHORT_HANDS, Table, people, play, random_move, request_id, script

LONG = {"seconds": 60}

SELECTIONS = [
    # A choice, the selections that fit it with its first move first, and some that do not.
    (
        {"action": "MOVE_ACTION_PLAY", "required": ["JK"], "pool": ["9D", "9D", "9S"], "pick": 2},
        [["JK", "9D", "9D"], ["9S", "JK", "9D"]],
        [["JK", "9S", "9S"], ["JK", "9D"], ["JK", "9D", "9D", "9S"], ["9D", "9D", "9S"], ["JK", "JK", "9D"], []],
    ),
    (
        {"action": "MOVE_ACTION_DRAW", "positionCount": 3, "pick": 2},
        [[0, 1], [2, 0]],
        [[1, 1], [0, 3], [0], ["0", "1"]],
    ),
]

_KINDS = {
    "InvalidRequest": ("INVALID_ARGUMENT", "OUT_OF_RANGE", "RESOURCE_EXHAUSTED"),
    "NotAllowed": ("UNAUTHENTICATED", "PERMISSION_DENIED"),
    "NotFound": ("NOT_FOUND",),
    "Conflict": ("FAILED_PRECONDITION", "ABORTED"),
    "Unavailable": ("UNAVAILABLE", "DEADLINE_EXCEEDED"),
    "ServerError": ("INTERNAL", "DATA_LOSS", "UNIMPLEMENTED"),
}


def error_cases():
    """Each of the server's errors, and what an SDK with a token function makes of it."""
    for reason in (*Reason, *Fault):
        for wait in None, 0.25:
            error = ApiError(reason, "no", wait, game_id="G")
            kind = "Unavailable" if wait else next(kind for kind, codes in _KINDS.items() if error.code_name in codes)
            if reason is Fault.CREDENTIAL_EXPIRED and wait:
                continue
            then = "retry" if kind == "Unavailable" else "refresh" if reason is Fault.CREDENTIAL_EXPIRED else "raise"
            yield error, [kind, error.code_name, reason.value, wait, {"game_id": "G"}, then]


def view_cases(api):
    """`api` is a client of a server on loopback."""
    cases = [case for scene in _SCENES for case in scene(api)]
    events = [event for case in cases if case["after"] for event in case["events"]]
    missed = {field.json_name for field in Event.DESCRIPTOR.fields} ^ {key for event in events for key in event}
    assert not missed, missed
    changes = {event["seatChanged"]["change"] for event in events if "seatChanged" in event}
    assert set(SeatChange.keys()) - changes <= {"SEAT_CHANGE_UNSPECIFIED", *_CHANGES_LEFT_OUT}
    return cases


_CHANGES_LEFT_OUT = ("SEAT_CHANGE_FORFEITED", "SEAT_CHANGE_CREDENTIAL_SHOWN")


def _case(name, before, events, after):
    views = {"before": before and as_json(before), "after": after and as_json(after)}
    return {"name": name, "events": list(map(as_json, events))} | views


def _follow(name, table, viewers, *steps):
    """A case for each viewer and step, and for each viewer one with the whole log."""
    views = {viewer: table.view(token) for viewer, token in viewers.items()}
    for number, step in enumerate(steps, 1):
        step()
        for viewer, token in viewers.items():
            before, views[viewer] = views[viewer], table.view(token)
            yield _case(f"{name}, step {number}, {viewer}", before, table.events(token, before.sequence), views[viewer])
    for viewer, token in viewers.items():
        yield _case(f"{name}, from the first event, {viewer}", None, table.events(token), views[viewer])


def _guest(api):
    return api.call("CreateGuest").token


def _presets(api):
    for preset in PRESETS:
        name, rng = preset.name, Random(1)
        table = Table(api, preset=name, players=people(4), scripted_deals=short_deals(preset, rng), deal_count=2)
        views = [table.view(1)]
        while turn := views[-1].turn.number and views[-1].turn:
            table.move(turn.player, random_move(table.view(turn.player).you.choices, rng), turn.number)
            views.append(table.view(1))
        events = table.events(1)
        for before, after in pairwise(views):
            yield _case(f"{name}, turn {before.turn.number}", before, events[before.sequence : after.sequence], after)
        for viewer in 1, 2, "":
            yield _case(f"{name}, from the first event, {viewer=}", None, table.events(viewer), table.view(viewer))


def _rare_moves(api):
    for name, rules, hands, moves in [
        ("a reversal", {"jack_reverses": True}, ("3C JC", "4C JD", "5C 6C"), [play("JC"), play("4C")]),
        ("a skip", {"follow_rank": "FOLLOW_RANK_EQUAL_SKIPS"}, ("3C JC", "4C JD", "5C 6C"), [play("JC"), play("JD")]),
        ("a lock", {"suit_lock": True}, ("3C JC", "4C JD", "5C 6C"), [play("3C"), play("4C")]),
    ]:
        table = Table(api, *hands, rules=rules)
        steps = [lambda t=table, each=each: t.move(*each) for each in enumerate(moves, 1)]
        yield from _follow(name, table, {"player": 1, "rival": 3}, *steps)
    table = Table(api, "3C 10C 4D", "4C JD", "5C 6C", rules={"ten_discards": True})
    discard = {"action": "MOVE_ACTION_DISCARD", "cards": ["4D"]}
    steps = (lambda: table.move(1, play("10C")), lambda: table.move(1, discard))
    yield from _follow("a discard", table, {"player": 1, "rival": 3}, *steps)
    tied = script("KC 6C 7C", "3D 4D JK", "KH 8H 9H", stock="2C 2D 2H 4S")
    contest = Table(api, preset="presidentin_koira", players=people(3), scripted_deals=[tied])
    moves = [(1, "KC"), (2, "3D"), (3, "KH"), (1, "6C"), (3, "8H")]
    steps = [lambda player=player, card=card: contest.move(player, play(card)) for player, card in moves]
    yield from _follow("a contest", contest, {"player": 1, "rival": 3}, *steps)


def _lobby(api):
    table = Table(api, players=[OPEN, *people(2), OPEN, OPEN, OPEN], turn_timeout=LONG, bot_delay=LONG)
    yield from _follow(
        "a lobby",
        table,
        {"player": table.tokens[3], "host": table.host, "spectator": ""},
        lambda: table.join(player=5, metadata={"avatar": "fox"}, token=_guest(api)),
        lambda: table.call("LeaveGame", 5),
        lambda: table.join(player=5),
        lambda: table.call("SeatBot", table.host, player=6, **BOT),
        lambda: table.call("StartGame", table.host),
        lambda: table.call("SetPaused", table.host, paused=True),
        lambda: table.call("SetAutoplay", 5, enabled=True),
        lambda: table.call("SetAutoplay", 5, enabled=False),
        lambda: table.call("IssueCredential", 5, revoke_old=True),
        lambda: table.call("IssueCredential", table.host, player=3),
        lambda: table.call("SetPaused", table.host, paused=False),
        lambda: table.call("SeatBot", table.host, player=3),
        lambda: table.call("EndGame", table.host),
    )


def _hosts(api):
    ada, bo, cy = (_guest(api) for _ in range(3))
    table = Table(api, key=ada, players=[OPEN, OPEN, *people(1), OPEN, OPEN], allow_spectators=True, bot_delay=LONG)
    yield from _follow(
        "a host who leaves",
        table,
        {"guest": cy, "spectator": ""},
        lambda: table.join(token=bo, player=2),
        lambda: table.join(token=cy, player=4),
        lambda: table.join(player=5),
        lambda: table.call("LeaveGame", ada),
        lambda: table.call("StartGame", bo),
    )


def _newcomers(api):
    newcomer, deals = _guest(api), [script("3C", "4C", "5C 6C"), script(*SHORT_HANDS)]
    options = {"scripted_deals": deals, "deal_count": 2, "allow_late_join": True, "bot_delay": LONG}
    table = Table(api, players=[*people(2), BOT], **options)
    yield from _follow(
        "a newcomer",
        table,
        {"player": 1, "newcomer": newcomer},
        lambda: table.join(token=_guest(api)),
        lambda: table.call("LeaveGame", 3),
        lambda: table.join(token=newcomer, metadata={"avatar": "fox"}),
        lambda: table.move(1, play("3C")),
        lambda: table.move(2, play("4C")),
    )
    assert table.view(newcomer).you.hand


def _party(api):
    request = {"name": "Ada", "pool": request_id(), "party_size": 2, "game": {"start_after": LONG}}
    joined = api.call("QuickJoin", _guest(api), **request)
    table = Table(api, players=[OPEN] * 3)
    table.created, table.id, table.tokens = joined, joined.game.game_id, {1: joined.credential.token}
    yield from _follow("a party", table, {"leader": 1}, lambda: table.join(token=_guest(api)))


def _rematch(api):
    ada, bo = _guest(api), _guest(api)
    table = Table(api, *SHORT_HANDS, key=ada, players=[*people(1), OPEN, *people(1)], rematch="REMATCH_BY_CONSENT")
    table.join(token=bo)
    table.finish()
    yield from _follow(
        "a withdrawn rematch",
        table,
        {"player": 3},
        lambda: table.call("Rematch", bo),
        lambda: api.call("LeaveGame", bo, game_id=table.view(3).next_game_id),
    )
    assert not table.view(3).next_game_id
    offered = table.call("Rematch", 3)
    table.id, table.tokens = offered.game.game_id, {3: offered.credential.token}
    steps = (lambda: api.call("LeaveGame", ada, game_id=table.created.game.game_id),)
    yield from _follow("a host who declines", table, {"spectator": ""}, *steps)


def _forfeit(api):
    table = Table(api, *SHORT_HANDS, forfeit_after=2, turn_timeout=LONG, bot_delay=LONG)
    steps = [lambda player=player: table.call("LeaveGame", player) for player in (2, 3)]
    yield from _follow("forfeits", table, {"player": 1}, *steps)


def _too_little(api):
    ada = _guest(api)
    table = Table(api, *SHORT_HANDS, key=ada, allow_spectators=True, bot_delay=LONG)
    before = table.view(ada)
    for name, step in ("the viewer leaves", "LeaveGame"), ("the viewer comes back in play", "JoinGame"):
        view = table.view(ada)
        table.call(step, ada)
        yield _case(name, view, table.events(ada, view.sequence), None)

    def made_up(name, sequence=before.sequence + 1, view=before, **payload):
        return _case(name, view, [Event(sequence=sequence, **payload)], None)

    yield made_up("hidden cards from the viewer", cards_moved={"giver": 1, "receiver": 2, "count": 1})
    yield made_up("hidden cards to the viewer", cards_moved={"giver": 2, "receiver": 1, "count": 1})
    yield made_up("a hidden card from the stock", stock_card_drawn={"player": 1})
    yield made_up("a hidden deal", deal_started={"deal_number": 2, "card_counts": [3] * 3, "titles": [0] * 3})
    yield made_up("a card that is not held", cards_played={"play": {"player": 1, "cards": ["AS"]}})
    yield made_up("no such seat", passed={"player": 4})
    yield made_up("no seat", passed={})
    yield made_up("a gap", before.sequence + 2, passed={"player": 1})
    yield made_up("a repeat", before.sequence, passed={"player": 1})
    yield made_up("no view", 1, None, phase_started={})
    unknown = made_up("an event of a later release")
    unknown["events"][0]["cardsJuggled"] = {}
    yield unknown


_SCENES = (_presets, _rare_moves, _lobby, _hosts, _newcomers, _party, _rematch, _forfeit, _too_little)
