"""Tokens: whose they are, and the app's function that gives them."""

import asyncio
import base64
import inspect
import json
import re
import threading
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from president_client._errors import NotAllowed

TokenFunction: TypeAlias = Callable[[], str | Awaitable[str]] | Callable[[bool], str | Awaitable[str]]
Token: TypeAlias = str | TokenFunction


class TokenSource:
    """What all users of one token function share. A refresh token may work only once, so they refresh together."""

    def __init__(self, function: TokenFunction) -> None:
        self._function = _taking_refresh(function)
        self._lock = threading.Lock()
        self._started = 0
        self._fresh: object = None
        self.last_owner: str | None = None
        """Whose token the function last gave."""

    @property
    def refreshes(self) -> int:
        """The refreshes that have ended."""
        return self._started - (isinstance(self._fresh, asyncio.Future) and not self._fresh.done())

    def current(self) -> object:
        return self._function(False)

    def refreshed(self, seen: int) -> object:
        """`seen` is the value of `refreshes` when the expired token was asked for."""
        with self._lock:
            if self._started == seen:
                fresh = self._function(True)
                self._fresh = asyncio.ensure_future(fresh) if inspect.isawaitable(fresh) else fresh
                self._started += 1
            return asyncio.shield(self._fresh) if isinstance(self._fresh, asyncio.Future) else self._fresh


@dataclass
class Caller:
    """Whose tokens a call or a session sends. That never changes."""

    owner: str | None = None

    def insist_on(self, owner: str) -> None:
        if self.owner not in (None, owner):
            message = "the user who began this has signed out, and it is not to go on as someone else"
            raise NotAllowed("UNAUTHENTICATED", message, "USER_CHANGED")
        self.owner = owner


def checked(token: object) -> str:
    if not isinstance(token, str) or not re.fullmatch(r"[ -~]*", token := token.strip()):
        raise ValueError("a token must be a string of printable ASCII characters")
    return token


def is_personal(token: str) -> bool:
    """Whether it is a user's or a guest's, and so works in any game. A JWT has dots, and a game's token has none."""
    return "." in token or token.startswith("guest_")


def owner_of(token: str) -> str:
    """Equal for all tokens of one user or guest, and empty for any other token."""
    if "." not in token:
        return token if is_personal(token) else ""
    try:
        return f"user {json.loads(base64.urlsafe_b64decode(token.split('.')[1] + '=='))['sub']}"
    except (ValueError, LookupError, TypeError):
        return ""  # The server will say what is wrong with it.


def _taking_refresh(function: Any) -> Callable[[bool], object]:
    """A function is told only if it has a parameter named `refresh`, or needs an argument."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # Some built-in functions have no signature.
        signature = inspect.Signature()
    for each in signature.parameters.values():
        if each.name == "refresh" and each.kind != each.POSITIONAL_ONLY:
            return lambda refresh: function(refresh=refresh)
        if each.default is each.empty and each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            return lambda refresh: function(refresh)
    return lambda _: function()
