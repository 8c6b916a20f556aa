"""The programs of examples/platform, run as their users run them."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

from tests.support.platform import KEY
from tests.support.tools import ROOT


class BackEnd:
    def __init__(self, name, server, folder):
        self.database = folder / f"{name}.db"
        program = ROOT / "examples" / "platform" / f"{name}.py"
        self.command = [sys.executable, program, "--server", server.grpc_address, "--database", self.database]
        self.env = os.environ | {"PRESIDENT_API_KEY": KEY}

    def attempt(self, *arguments):
        return subprocess.run([*self.command, *arguments], env=self.env, capture_output=True, text=True, timeout=120)

    def run(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    def spawn(self, *arguments):
        return subprocess.Popen([*self.command, *arguments], env=self.env)

    def sql(self, statement):
        with closing(sqlite3.connect(self.database, timeout=60)) as database, database:
            return database.execute(statement).fetchall()
