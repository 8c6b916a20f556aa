"""A person who is to be erased, and searches for what is left of them."""

from contextlib import suppress

from president_client import PresidentError
from tests.support.identity import KEY
from tests.support.ranked import feed
from tests.support.tables import request_id


class Subject:
    def __init__(self):
        self.name, self.id, self.avatar = (f"{part}-{request_id()}" for part in ("name", "id", "avatar"))
        self.seat = {"name": self.name, "external_id": self.id}
        self.described = {"name": self.name, "metadata": {"avatar": self.avatar}}

    def found_in(self, data):
        return {part for part in (self.name, self.id, self.avatar) if part.encode() in data}


def answers(api, tables):
    """What every call that returns games, events, records or entries gives to every credential of these games."""
    messages = [
        *feed(api, include_notices=True),
        api.call("ListGames", KEY, page_size=200),
        api.call("ListOpenGames", KEY, page_size=200),
    ]
    for table in (each.via(api) for each in tables):
        messages.append(table.call("ExportGame", KEY, include_external_ids=True))
        for token in (KEY, "", table.host, *table.tokens.values()):
            with suppress(PresidentError):
                game = table.view(token)
                messages += [game, *table.events(token)]
                with table.watch(token, after_sequence=0, include_game=True) as updates:
                    messages.append(next(updates))
                    messages[-1].ClearField("server_time")
                messages.append(table.call("ExportGame", token))
                messages.append(api.call("GetInvite", invite_code=game.invite_code))
    return b"".join(message.SerializeToString(deterministic=True) for message in messages)


def stored(nodes, is_wanted=lambda key: True):
    """All keys, with their raw values. The nodes must have `rdbcompression` off."""
    return b"".join(key.encode() + value for node in nodes for key, value in node.contents().items() if is_wanted(key))


def outside_the_feed(key):
    return not key.endswith(":feed")
