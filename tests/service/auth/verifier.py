"""Verifies JWTs with no server."""

import asyncio

from president_cli.commands.serve import serve
from president_cli.commands.serve import settings_from as read_settings
from president_service.auth.users import Users
from president_service.errors import ApiError


class Verifier(asyncio.Runner):
    """The service's JWT code in this process, for a `with` block. Its event loop runs only during a call."""

    def __init__(self, *flags):
        super().__init__()
        self.users = Users(settings_from(*flags))
        self._refreshing = self.get_loop().create_task(self.users.keep_keys_fresh())

    async def judge(self, token):
        """The user's id, or the refusal."""
        try:
            return (self.users.recall(token) or await self.users.verify(token)).user
        except ApiError as error:
            return error

    def __call__(self, token):
        return self.run(self.judge(token))

    def __exit__(self, *_):
        if self._refreshing.done():
            self._refreshing.result()
        self.close()


def settings_from(*flags):
    return read_settings(**serve.make_context("serve", list(map(str, flags))).params)
