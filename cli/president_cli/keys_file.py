"""An operator's named API keys, from a TOML file with a table for each. No error shows what may be a secret."""

import re
from collections.abc import Collection
from typing import Any, Final

from president_cli.toml_file import Fault, read_tables
from president_engine.refusals import quoted

_SHORTEST_SECRET: Final = 16


def read_keys(
    path: str, known_scopes: Collection[str], other_secrets: Collection[str]
) -> list[tuple[str, str, set[str]]]:
    """Each key's name, secret and scopes. Raises `ValueError`, with the line at fault."""
    keys: list[tuple[str, str, set[str]]] = []

    def take(name: str, table: dict[str, Any]) -> None:
        secret, scopes = table.get("secret"), table.get("scopes")
        if not re.fullmatch(r"[\w.-]{1,40}", name):
            raise Fault("a name is 1 to 40 letters, digits and . _ -", name)
        if re.fullmatch(r"api-key-\d+", name):
            raise Fault("names like this belong to the keys of --api-key", name)
        for field in table.keys() - {"secret", "scopes"}:
            raise Fault("a key has only `secret` and `scopes`", name, field)
        if not isinstance(secret, str) or not re.fullmatch(r"[!-~]*", secret := secret.strip()):
            raise Fault(
                "a key needs a `secret` of printable ASCII with no spaces, in quotes", name, *table.keys() & {"secret"}
            )
        if len(secret) < _SHORTEST_SECRET:
            raise Fault(f"`secret` must have at least {_SHORTEST_SECRET} characters", name, "secret")
        if secret in other_secrets or any(secret == earlier for _, earlier, _ in keys):
            raise Fault("another key has the same secret", name, "secret")
        if not scopes or not isinstance(scopes, list):
            raise Fault('`scopes` must be a list, such as ["read", "manage"]', name, *table.keys() & {"scopes"})
        wanted = {str(scope).strip().lower() for scope in scopes}
        for unknown in sorted(wanted.difference(known_scopes)):
            shown = f" {quoted(unknown)}" if len(unknown) < _SHORTEST_SECRET else ""
            raise Fault(f"unknown scope{shown}: the scopes are {', '.join(known_scopes)}", name, "scopes")
        keys.append((name, secret, wanted))

    read_tables(path, take, is_secret=True)
    if not keys:
        raise ValueError(f"{path} has no keys")
    return keys
