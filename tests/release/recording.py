"""Makes a golden file: plays the scenes, kills the server, and asks a new one all about the games."""

from collections import Counter
from contextlib import ExitStack, closing

from google.protobuf.json_format import MessageToDict

from tests.release import goldens
from tests.release.scenes import SCENES
from tests.support.api import METHOD, Rest, route
from tests.support.identity import KEY
from tests.support.processes import RedisServer, Server
from tests.support.tables import request_id


def question(method, token="", **fields):
    verb, path, options = route(method, MessageToDict(METHOD[method].request_type(**fields)))
    return {"method": method, "verb": verb, "path": path, "token": token, "fields": options}


class Recorder:
    """A client that notes each game, every credential for it, and the changes that a client may send again."""

    def __init__(self, api):
        self._api = api
        self._scene, self._counts = "", Counter()
        self.games, self.repeats = {}, {}

    def play(self, scenes):
        for scene in scenes:
            self._scene = scene.__name__
            scene(self)

    def call(self, method, token="", **fields):
        if "request_id" in METHOD[method].request_type.DESCRIPTOR.fields_by_name:
            fields["request_id"] = request_id()
        response = self._api.call(method, token, **fields)
        if METHOD[method].verb != "GET":
            self._note(method, token, fields, MessageToDict(response))
        return response

    def _note(self, method, token, fields, response):
        game_id = response.get("game", {}).get("gameId") or fields.get("game_id")
        if method == "DeleteGame":
            del self.repeats[game_id]
        elif game_id:
            if game_id not in self.games:
                self._counts[self._scene] += 1
                self.games[game_id] = {"name": f"{self._scene} {self._counts[self._scene]}", "tokens": []}
            issued = [response.get("hostToken")]
            for credential in (*response.get("credentials", ()), response.get("credential", {})):
                issued += [credential.get("token"), credential.get("watchToken")]
            self.games[game_id]["tokens"] += filter(None, issued)
            # Only a player's latest move is known when it is repeated.
            self.repeats.setdefault(game_id, {})[fields.get("request_id", token)] = question(method, token, **fields)


def record_answers(http, recorder):
    answers = []

    def ask(asked):
        answers.append({"question": asked, **goldens.ask(http, asked)})
        return answers[-1]["body"]

    def get(method, token="", **fields):
        return ask(question(method, token, **fields))

    def get_pages(method, token, **fields):
        page = get(method, token, page_size=5, **fields)
        while page.get("nextPageToken"):
            page = get(method, token, page_size=5, page_token=page["nextPageToken"], **fields)

    for game_id, game in recorder.games.items():
        views = {token: get("GetGame", token, game_id=game_id) for token in ("", KEY, *game["tokens"])}
        for token in (token for token in views if not token.startswith("watch_")):
            get("ListEvents", token, game_id=game_id, after_sequence=0, page_size=1000)
        get("ExportGame", game_id=game_id)
        if view := views[KEY].get("game"):
            get("ListEvents", KEY, game_id=game_id, after_sequence=view["sequence"] // 2, page_size=3)
            get(
                "ExportGame",
                KEY,
                game_id=game_id,
                include_external_ids=True,
                include_unfinished_deal="turn" not in view,
            )
            if view["inviteCode"]:
                get("GetInvite", invite_code=view["inviteCode"])
        for repeat in recorder.repeats.get(game_id, {}).values():
            ask(repeat)

    for filters in ({}, {"status": "GAME_STATUS_WAITING"}, {"label": "cup=north"}, {"external_id": "id of Ada"}):
        get_pages("ListGames", KEY, **filters)
    get_pages("ListOpenGames", "")
    for user in ("id of Ada", "id of Di"):
        get_pages("ListMyGames", goldens.user_token(user))
    page = get("ReadFeed", KEY, page_size=20)
    while page["entries"]:
        page = get("ReadFeed", KEY, page_size=20, cursor=page["cursor"])
    return answers


def make_golden(folder):
    with ExitStack() as stack:
        redis = RedisServer(folder / "redis").start()
        stack.callback(redis.kill)
        server = Server(folder / "server", "--redis-url", redis.url, *goldens.FLAGS).start()
        stack.callback(server.kill)
        rest = stack.enter_context(closing(Rest(server)))
        recorder = Recorder(rest)
        recorder.play(SCENES)
        server.kill()

        keys = goldens.dump(redis.client())
        redis.client().delete(*(key for key in keys if key.endswith(":due")))
        server.start()
        return {"games": recorder.games, "answers": record_answers(rest.http, recorder), "keys": keys}
