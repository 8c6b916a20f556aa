"""`person_id` is the same in every game and on every replica, and does not give away the external id."""

from president_service.store.keys import Keys
from tests.service.people.persons import FLAGS, SLOW_BOTS, forget, table_of
from tests.support.identity import KEY
from tests.support.replicas import Replica
from tests.support.tables import BOT, OPEN, Table

KEY_NAME = Keys("president").person_key


def id_on(replica, external_id="ada"):
    table = Table(replica.rpc, key=KEY, players=[{"name": "Ada", "external_id": external_id}, OPEN, OPEN])
    return table.created.game.players[0].person_id


def test_everyone_sees_one_id_for_a_person_however_they_came_and_none_for_others(here, there, someone):
    ada, bo = someone(), someone()
    table = table_of(here.rpc, ada, bo, more=[OPEN, BOT], allow_late_join=True)
    table.join()
    ids = [player.person_id for player in table.view().players]
    assert ids[2:] == ["", ""]
    assert len({*ids, ada.id, bo.id}) == 5
    assert [event.seat_changed.person_id for event in table.events() if event.seat_changed.name == "P2"] == [ids[1]]

    late = Table(there.rpc, players=[BOT] * 3, allow_late_join=True, bot_delay=SLOW_BOTS)
    table.call("EndGame", KEY)
    assert {
        id_on(there, bo.id),
        late.join(token=bo.token).game.players[0].newcomer.person_id,
        there.call("QuickJoin", bo.token, name="Bo", pool=bo.id).game.players[0].person_id,
        table.via(there.rpc).call("Rematch", 1).game.players[1].person_id,
    } == {ids[1]}


def test_erasure_takes_the_id_too(api, user):
    table = table_of(api, user(), bo := user(), more=[BOT])
    person_id = table.call("EndGame", KEY).game.players[1].person_id
    forget(api, bo)
    assert person_id not in str([table.view(), table.events(), table.call("ExportGame")])


def test_a_key_that_redis_loses_is_put_back_and_another_tenant_has_its_own(start, store):
    def new_replica(*flags):
        return start(Replica, "--redis-url", store.url, *FLAGS, *flags, waits={"person_key_cache": 0})

    first = new_replica()
    person_id, key = id_on(first), store.send("GET", KEY_NAME)
    store.send("DEL", KEY_NAME)
    assert (id_on(first), store.send("GET", KEY_NAME)) == (person_id, key)
    first.kill()
    assert id_on(new_replica()) == person_id
    assert id_on(new_replica("--key-prefix", "other")) != person_id


def test_replicas_agree_again_if_a_new_one_replaces_a_lost_key(start, store):
    old, new = (start(Replica, "--redis-url", store.url, *FLAGS, waits={"person_key_cache": 0}) for _ in range(2))
    before = id_on(old)
    store.send("FLUSHALL")
    assert id_on(new) == id_on(old) != before
