"""examples/platform/notices.py, sending to a receiver on loopback that checks each signature."""

import base64
import time
from collections import namedtuple
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from tests.examples.platform.programs import BackEnd
from tests.support.platform import KEY, Api
from tests.support.processes import wait_until

SECRET = "whsec_" + base64.b64encode(b"known to the sender and receiver").decode()
HANG_UP = 0

Notice = namedtuple("Notice", "id game user turn status")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        try:
            data = Webhook(SECRET).verify(body, dict(self.headers))["data"]
            status = self.server.answer(data)
        except WebhookVerificationError:
            data, status = {}, 401
        notice = Notice(self.headers["webhook-id"], *map(data.get, ("gameId", "user", "turn")), status)
        self.server.notices.append(notice)
        if status != HANG_UP:
            self.send_response(status)
            self.end_headers()


@pytest.fixture
def receiver():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.notices, server.answer = [], lambda data: 204
        server.url = f"http://127.0.0.1:{server.server_port}/hooks"
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def service(start_server):
    """A server of its own, so that the feed has no other test's turns."""
    return start_server("--api-key", KEY)


@pytest.fixture
def api(service):
    return Api(service)


@pytest.fixture
def notices(service, tmp_path):
    return BackEnd("notices", service, tmp_path)


@contextmanager
def sending(notices, receiver, secret=SECRET):
    notices.env["WEBHOOK_SECRET"] = secret
    sender = notices.spawn("send", receiver.url)
    try:
        yield
    finally:
        sender.kill()
        sender.wait()


def wait_for(notices, receiver, count):
    """Waits until that many have come, and no more are due. Gives them all."""
    wait_until(lambda: len(receiver.notices) >= count and not notices.sql("SELECT * FROM outbox"))
    return receiver.notices


def test_each_turn_is_announced_to_its_user_with_a_valid_signature(api, notices, receiver):
    with sending(notices, receiver):
        api.create_short()
        game = api.create_short(feedTurns=True, turnTimeout="3600s")
        wait_for(notices, receiver, 1)
        game.take_hint()
        one, two = wait_for(notices, receiver, 2)
    assert [one[1:], two[1:]] == [(game.id, "user-ada", 1, 204), (game.id, "user-bo", 2, 204)]
    assert one.id != two.id


def test_a_notice_is_sent_again_with_the_same_id_until_it_is_accepted(api, notices, receiver):
    answers = iter([HANG_UP, 500, 204])
    receiver.answer = lambda data: next(answers)
    api.create_short(feedTurns=True)
    with sending(notices, receiver):
        attempts = wait_for(notices, receiver, 3)
    assert [each.status for each in attempts] == [HANG_UP, 500, 204]
    assert len({each[:4] for each in attempts}) == 1


def test_a_notice_outlives_its_sender_and_keeps_its_id_after_a_rewind(api, notices, receiver):
    game = api.create_short(feedTurns=True)
    with sending(notices, receiver, secret="whsec_" + base64.b64encode(b"another secret").decode()):
        wait_until(lambda: receiver.notices)
    for _ in range(2):
        with sending(notices, receiver):
            wait_for(notices, receiver, len(receiver.notices) + 1)
        notices.run("collect", "--rewind")
    assert receiver.notices[0].status == 401
    assert [each.game for each in receiver.notices if each.status == 204] == [game.id] * 2
    assert len({each.id for each in receiver.notices}) == 1


def test_a_notice_that_keeps_failing_holds_up_no_other_and_ends_with_its_game(api, notices, receiver):
    stuck = api.create_short(feedTurns=True)
    receiver.answer = lambda data: 400 if data["gameId"] == stuck.id else 204
    with sending(notices, receiver):
        wait_until(lambda: receiver.notices)
        other = api.create_short(feedTurns=True)
        wait_until(lambda: any(each.game == other.id for each in receiver.notices))
        api.act(stuck.id, "end")
        assert {(each.game, each.status) for each in wait_for(notices, receiver, 2)} == {
            (stuck.id, 400),
            (other.id, 204),
        }


def test_no_notice_is_sent_after_the_deadline(api, notices, receiver):
    late = api.create(feedTurns=True, turnTimeout="1s")
    api.act(late.id, "setPaused", paused=True)  # Or the next turn's notice would take this one's place.
    notices.run("collect")
    ((deadline,),) = notices.sql("SELECT deadline FROM outbox")
    wait_until(lambda: time.time() > deadline)

    in_time = api.create_short(feedTurns=True)
    with sending(notices, receiver):
        assert [each.game for each in wait_for(notices, receiver, 1)] == [in_time.id]


def test_a_notice_goes_to_whoever_is_on_turn_now_if_they_have_an_id(api, notices, receiver):
    api.create_short(feedTurns=True, players=[{"name": name} for name in "ABC"])
    taken_over = api.create_short(feedTurns=True)
    api.act(taken_over.id, "leave", taken_over.tokens[2])
    api.act(taken_over.id, "join", name="Di", externalId="user-di", player=2)
    taken_over.take_hint()
    moved = api.create_short(feedTurns=True)
    moved.take_hint()
    with sending(notices, receiver):
        sent = {(each.game, each.user) for each in wait_for(notices, receiver, 2)}
    assert sent == {(taken_over.id, "user-di"), (moved.id, "user-bo")}


@pytest.mark.parametrize("secret", ["whsec_", "whsec_a"])
def test_a_secret_that_is_not_base64_is_refused(notices, receiver, secret):
    done = notices.attempt("send", receiver.url, "--secret", secret)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (2, "Error: the secret must be whsec_, and then base64")
