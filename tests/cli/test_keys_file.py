"""An operator's named API keys."""

from contextlib import closing

import pytest

from president_cli.keys_file import read_keys
from tests.service.process.test_startup import one_line_from
from tests.support.api import Rest, refusal
from tests.support.scopes import SCOPES

FIRST, SECOND, FLAG = "first-secret-0123456789", "second-secret-0123456789", "the-flags-secret-0123456789"
KEYS = f"""\
[support]
secret = "{FIRST}"
scopes = ["read", "manage"]

[ratings]
secret = "{SECOND}"
scopes = ["feed"]
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "keys.toml"
    path.write_text(KEYS)
    return path


@pytest.mark.parametrize(
    "saved",
    [
        KEYS.encode(),
        KEYS.replace("\n", "\r\n").encode("utf-8-sig"),
        KEYS.rstrip().replace('"', "'").encode(),
        KEYS.replace(FIRST, f" {FIRST}\\n").replace('"read"', '\n  " Read", "READ"').encode(),
    ],
)
def test_the_file_is_read_however_it_was_saved(file, saved):
    file.write_bytes(saved)
    assert read_keys(file, SCOPES, ()) == [("support", FIRST, {"read", "manage"}), ("ratings", SECOND, {"feed"})]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('"feed"', '"feeds"', 7, "unknown scope 'feeds': the scopes are feed, read, create, manage, cards, erase"),
        ('"feed"', f'"{SECOND}"', 7, "unknown scope:"),
        ('["feed"]', "[]", 7, "`scopes` must be a list"),
        ('["feed"]', '"feed"', 7, "`scopes` must be a list"),
        ('scopes = ["feed"]', "", 5, "`scopes` must be a list"),
        (SECOND, FIRST, 6, "another key has the same secret"),
        (SECOND, FLAG, 6, "another key has the same secret"),
        (SECOND, "secret-012", 6, "at least 16 characters"),
        (SECOND, f"{SECOND} ä", 6, "printable ASCII"),
        (f'"{SECOND}"', "1234567890123456789", 6, "in quotes"),
        (f'secret = "{SECOND}"', "", 5, "needs a `secret`"),
        (f'secret = "{SECOND}"', f'{SECOND} = "secret"', 6, "only `secret` and `scopes`"),
        (f'[ratings]\nsecret = "{SECOND}"', f"[{SECOND}]", 5, "needs a `secret`"),
        ("[support]", f'{FLAG} = ["read"]\n[support]', 1, "each entry is a table"),
        ("[ratings]", '["the ratings"]', 5, "a name is"),
        ("[ratings]", "[api-key-1]", 5, "--api-key"),
        (f'"{SECOND}"', SECOND, 6, "is not TOML"),
        ("[ratings]", f"[{FLAG}]\n[{FLAG}]", 6, "is not TOML"),
    ],
)
def test_a_fault_is_named_with_its_line_and_no_secret(file, old, new, line, cause):
    file.write_text(KEYS.replace(old, new))
    with pytest.raises(ValueError, match=rf"line {line}\b") as raised:
        read_keys(file, SCOPES, [FLAG])
    assert cause in str(raised.value)
    assert "012" not in str(raised.value).replace(str(file), "")


@pytest.mark.parametrize(("saved", "cause"), [(b"# none yet\n", "has no keys"), (KEYS.encode("utf-16"), "not UTF-8")])
def test_a_file_with_no_readable_key_is_refused(file, saved, cause):
    file.write_bytes(saved)
    with pytest.raises(ValueError, match=cause):
        read_keys(file, SCOPES, ())


def test_a_bad_file_stops_start_up(file, tmp_path):
    line = one_line_from(tmp_path, "--keys", file, "--api-key", SECOND)
    assert line.endswith("keys.toml, line 6: another key has the same secret")
    assert "--keys" in line
    assert SECOND not in line


def test_the_file_alone_closes_the_server_and_every_worker_knows_the_scopes(file, start_server):
    server = start_server("--workers", "2", env={"PRESIDENT_KEYS": str(file)})
    for _ in range(6):
        with closing(Rest(server)) as api:
            assert api.call("ReadFeed", SECOND).cursor
            assert "`feed`" in refusal(api.call, "ReadFeed", FIRST).message
            assert refusal(api.call, "ReadFeed").reason == "BAD_CREDENTIAL"
