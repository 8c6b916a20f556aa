"""A server's keys, one for each set of scopes that a test needs, and its ranked queues."""

import json

SCOPES = ("feed", "read", "create", "manage", "cards", "erase")
_KEYS = {
    **{scope: [scope] for scope in SCOPES},
    **{f"all-but-{lacking}": [scope for scope in SCOPES if scope != lacking] for lacking in SCOPES},
    **{f"create-and-{scope}": ["create", scope] for scope in SCOPES},
}
_QUEUES = """
[duel]
players = 2
game = { rules = { hand_size = 5 }, deal_count = 2, turn_timeout = "5m", start_after = "5m", forfeit_after = 3 }
"""


def key(name):
    """The secret of the key with this name, such as "read", "all-but-cards" or "create-and-read"."""
    assert name in _KEYS
    return f"the-secret-of-{name}"


def keys_flags(folder):
    tables = (f'[{name}]\nsecret = "{key(name)}"\nscopes = {json.dumps(held)}\n' for name, held in _KEYS.items())
    (folder / "keys.toml").write_text("".join(tables))
    return "--keys", folder / "keys.toml"


def queues_flags(folder):
    (folder / "queues.toml").write_text(_QUEUES)
    return "--queues", folder / "queues.toml"
