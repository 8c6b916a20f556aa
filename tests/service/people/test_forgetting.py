"""ForgetPlayer leaves no trace of a person, and the others' games go on."""

import io
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from google.protobuf.json_format import MessageToJson

from president.v1 import game_pb2 as pb
from president_cli.records.reading import read_record
from president_cli.records.transcript import transcript
from president_service.store.keys import Keys
from tests.service.people.traces import Subject, answers, outside_the_feed, stored
from tests.support.api import error_of, refusal
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.proxy import Proxy
from tests.support.ranked import entries, feed, match, person
from tests.support.replicas import Replica, Watcher
from tests.support.stores import COMMIT, ClusterNode, Node, form_cluster, url_with_least_rights
from tests.support.tables import AT_ONCE, BOT, OPEN, Table, play, request_id

pytestmark = pytest.mark.long

RAW = ("--rdbcompression", "no")
SLOW_BOTS = timedelta(minutes=1)


def forget(api, user):
    api.call("ForgetPlayer", KEY, external_id=user)


def sit_everywhere(api, subject, token):
    """Games in which the person has been in every way that there is."""

    def game(*players, key=KEY, **settings):
        return Table(api, key=key, players=players, deal_pause=AT_ONCE, **{"deal_count": 1} | settings)

    me, others = subject.seat | subject.described, [person("Ada"), person("Bo")]
    playing, left, removed, ended, away = (game(*others, me) for _ in range(5))
    left.call("LeaveGame", token)
    removed.call("SeatBot", KEY, player=3)
    away.call("SetAutoplay", token, enabled=True)
    ended.finish()
    ended.call("IssueCredential", token, revoke_old=True)
    answer = ended.call("Rematch", 1)
    rematch = ended.via(api)
    rematch.id = answer.game.game_id
    rematch.tokens = {player: ended.call("Rematch", player).credential.token for player in (1, 2)}

    waiting, left_lobby, removed_from_lobby = (game(*others, me, OPEN, listed=True) for _ in range(3))
    left_lobby.call("LeaveGame", token)
    removed_from_lobby.call("SeatBot", KEY, player=3)
    hosted = game(OPEN, OPEN, OPEN, key=token)
    late, came_and_went = (game(*others, person("Cy"), allow_late_join=True) for _ in range(2))
    for table in (late, came_and_went):
        table.call("LeaveGame", 3)
        table.join(token=KEY, **me)
    came_and_went.call("LeaveGame", token)
    promised, promise_ended = (game(*others, BOT, allow_late_join=True, deal_count=2) for _ in range(2))
    for table in (promised, promise_ended):
        table.join(token=token, **subject.described)
    promise_ended.call("LeaveGame", token)
    before_offer = game(*others, me, rematch="REMATCH_BY_CONSENT")
    before_offer.finish()
    offer = before_offer.call("Rematch", 1)
    invited = before_offer.via(api)
    invited.id, invited.tokens = offer.game.game_id, {1: offer.credential.token}
    return [
        playing,
        left,
        removed,
        away,
        rematch,
        late,
        came_and_went,
        promised,
        promise_ended,
        before_offer,
        invited,
        ended,
        waiting,
        left_lobby,
        removed_from_lobby,
        hosted,
    ]


def finish_and_replay(table):
    if table.view(KEY).status == pb.GAME_STATUS_WAITING:
        table.call("StartGame", KEY, bot="BOT_LEVEL_RANDOM")
    table.host = KEY
    table.tokens = {player: token for player, token in table.tokens.items() if not error_of(table.view, token)}
    assert (game := table.finish()).status == pb.GAME_STATUS_FINISHED
    record = read_record(io.BytesIO(MessageToJson(table.call("ExportGame", KEY)).encode()))
    assert f"follows the rules: {game.deal_count} of {game.deal_count}" in list(transcript(record))[-1]


@pytest.mark.parametrize("kind", [Node, ClusterNode])
def test_no_answer_and_nothing_in_redis_has_the_person_and_the_others_play_on(start, provider, kind):
    nodes = [start(kind, *RAW) for _ in range(3 if kind is ClusterNode else 1)]
    url = url_with_least_rights(nodes, nodes[0].address)
    if kind is ClusterNode:
        form_cluster(nodes)
        url = url.replace("redis:", "redis+cluster:")
    eraser, other = (
        start(Replica, "--redis-url", url, "--api-key", KEY, "--feed-turns", "--lookup-rate=0", *provider.flags)
        for _ in range(2)
    )
    subject = Subject()
    token = provider.token(subject.id)
    tables = sit_everywhere(other.rpc, subject, token)
    assert len(subject.found_in(answers(other.rpc, tables))) == len(subject.found_in(stored(nodes))) == 3
    named = {player.external_id for entry in feed(other.rpc) for player in entry.players}

    forget(eraser.rest, subject.id)

    assert not subject.found_in(answers(other.rpc, tables))
    assert subject.found_in(stored(nodes)) == {subject.id}
    assert not subject.found_in(stored(nodes, outside_the_feed))
    assert not other.call("ListGames", KEY, external_id=subject.id).games
    assert not other.call("ListMyGames", token).games
    assert {player.external_id for entry in feed(other.rpc) for player in entry.players} == named - {subject.id}
    assert refusal(tables[-1].call, "EndGame", token).reason == "NOT_ALLOWED"
    # This replica has the games in its cache as they were before.
    for table in tables:
        finish_and_replay(table)
    assert not subject.found_in(answers(other.rpc, tables) + stored(nodes, outside_the_feed))
    assert not subject.found_in((eraser.output() + other.output()).encode())


def test_a_repeat_finishes_what_a_killed_replica_began(start, provider):
    store = start(Node, *RAW)
    flags = ("--api-key", KEY, *provider.flags)
    with Proxy(store.port) as proxy, ThreadPoolExecutor() as pool:
        victim = start(Replica, "--redis-url", f"redis://{proxy.address}", *flags)
        other, subject = start(Replica, "--redis-url", store.url, *flags), Subject()
        tables = sit_everywhere(other.rpc, subject, provider.token(subject.id))
        before = stored([store]).count(subject.name.encode())
        proxy.requests_to_hang.add(b"Former player")
        call = pool.submit(error_of, forget, victim.rpc, subject.id)
        wait_until(lambda: stored([store]).count(subject.name.encode()) < before)
        victim.kill()
        assert call.result().code == "UNAVAILABLE"
    assert subject.name in subject.found_in(stored([store]))

    forget(other.rpc, subject.id)
    assert not subject.found_in(answers(other.rpc, tables) + stored([store], outside_the_feed))
    for table in tables:
        finish_and_replay(table)


def test_a_lost_reply_does_no_harm(start, store, proxy):
    replica = start(Replica, "--redis-url", f"redis://{proxy.address}", "--api-key", KEY)
    playing, ended = match(replica.rpc, bot_delay=SLOW_BOTS), match(replica.rpc)
    ended.call("EndGame", KEY)
    for table in (playing, ended):
        sequence = table.view(KEY).sequence
        proxy.replies_to_lose[COMMIT] = 1
        forget(replica.rpc, table.ids[2])
        assert len(table.events(KEY)) == table.view(KEY).sequence == sequence + (table is playing)
    assert len(proxy.lost_replies) == 2


def test_the_id_leaves_redis_with_the_feed(start):
    store, subject = start(Node, *RAW), Subject()
    replica = start(Replica, "--redis-url", store.url, "--api-key", KEY, "--feed-retention", "1s")
    match(replica.rpc, players=[subject.seat, person("Bo"), person("Cy")], bot_delay=SLOW_BOTS)
    forget(replica.rpc, subject.id)
    wait_until(lambda: not subject.found_in(stored([store])))


def test_forgetting_an_unknown_or_a_forgotten_id_changes_nothing(start, store):
    replica = start(Replica, "--redis-url", store.url, "--api-key", KEY)
    table = match(replica.rpc, bot_delay=SLOW_BOTS)
    forget(replica.rpc, table.ids[2])
    before = answers(replica.rpc, [table]), stored([store], lambda key: ":log:" in key)
    for user in (table.ids[2], "nobody", table.ids[1][:-1], table.ids[1].upper(), "a b\n*"):
        forget(replica.rpc, user)
        assert (answers(replica.rpc, [table]), stored([store], lambda key: ":log:" in key)) == before


@pytest.mark.parametrize("user", ["", "x" * 256])
def test_an_id_that_nobody_can_have_is_refused(app, user):
    error = refusal(forget, app, user)
    assert (error.reason, error.message.split()[0]) == ("MALFORMED_REQUEST", "external_id")


def test_it_covers_only_what_came_before(app):
    before = match(app)
    forget(app, before.ids[1])
    after = match(app, players=[{"name": "Ada", "external_id": before.ids[1]}, BOT, BOT])
    assert {entry.players[0].external_id for entry in entries(before)} == {""}
    assert {entry.players[0].external_id for entry in entries(after)} == {before.ids[1]}


def test_their_tokens_end_and_a_rematch_has_a_bot_in_their_seat(app):
    playing, ended = match(app, bot_delay=SLOW_BOTS), match(app, rematch="REMATCH_BY_CONSENT")
    ended.call("EndGame", KEY)
    for table in (playing, ended):
        forget(app, table.ids[2])
        assert refusal(table.view, 2).reason == "BAD_CREDENTIAL"
        assert refusal(table.call, "IssueCredential", KEY, player=2).reason == "NOT_A_PERSON"
    assert playing.view(1).players[1].kind == ended.call("Rematch", 1).game.players[1].kind == pb.PLAYER_KIND_BOT


def test_a_game_that_has_nobody_left_ends_if_it_is_set_to(app):
    ada = person("Ada")
    table = match(app, players=[ada, BOT, BOT], end_when_abandoned=True)
    forget(app, ada["external_id"])
    assert table.view(KEY).end_reason == pb.END_REASON_ABANDONED


def test_the_others_streams_miss_no_event(start):
    replica = start(Replica, "--api-key", KEY)
    table = match(replica.rpc, bot_delay=SLOW_BOTS, allow_spectators=True)
    table.call("LeaveGame", 3)
    watcher = Watcher(replica.watch(table))
    forget(replica.rpc, table.ids[2])
    watcher.wait_for(table.view(KEY).sequence)
    # This one has no event to announce it.
    forget(replica.rpc, table.ids[3])
    wait_until(lambda: watcher.updates[-1].reset)
    watcher.wait_for(table.move(1, play("3C")).sequence)
    assert [event.sequence for event in watcher.events] == list(range(1, table.view(KEY).sequence + 1))


def test_people_who_are_forgotten_at_once_do_not_bring_each_other_back(app):
    subjects = [Subject() for _ in range(6)]
    tables = [Table(app, key=KEY, players=[each.seat for each in subjects]) for _ in range(4)]
    for table in tables[:2]:
        table.call("EndGame", KEY)
    with ThreadPoolExecutor(len(subjects)) as pool:
        list(pool.map(lambda subject: forget(app, subject.id), subjects))
    everything = answers(app, tables)
    assert not any(subject.found_in(everything) for subject in subjects)


def test_a_person_is_found_after_many_others_have_come_and_gone(app):
    subject = Subject()
    table = Table(app, key=KEY, players=[subject.seat, OPEN, OPEN])
    for _ in range(70):
        table.call("LeaveGame", 1)
        table.join(token=KEY, external_id=request_id())
    forget(app, subject.id)
    assert not subject.found_in(answers(app, [table]))


def test_a_tenant_with_another_prefix_keeps_its_person(start, store):
    ours, theirs = (start(Replica, "--redis-url", store.url, "--api-key", KEY, "--key-prefix", each) for each in "ab")
    subject = Subject()
    tables = [match(replica.rpc, players=[subject.seat, BOT, BOT]) for replica in (ours, theirs)]
    before = answers(theirs.rpc, tables[1:])
    forget(ours.rpc, subject.id)
    assert not subject.found_in(answers(ours.rpc, tables[:1]))
    assert answers(theirs.rpc, tables[1:]) == before


def test_a_damaged_game_is_named_after_the_rest_are_done(start, store):
    # The replica that made the games would mend the damaged one from its cache.
    maker, replica = (start(Replica, "--redis-url", store.url, "--api-key", KEY) for _ in range(2))
    subject = Subject()
    damaged, *whole = (match(maker.rpc, players=[subject.seat, BOT, BOT]) for _ in range(4))
    store.send("HSET", Keys("president").game(damaged.id), "snapshot", b"\xff")
    error = refusal(forget, replica.rpc, subject.id)
    assert (error.reason, damaged.id in error.message) == ("GAME_CORRUPT", True)
    assert not subject.found_in(answers(replica.rpc, whole))
    damaged.call("DeleteGame", KEY)
    forget(replica.rpc, subject.id)
