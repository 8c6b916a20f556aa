"""Chromium over its own DevTools protocol. Playwright keeps each page in the foreground, so it cannot freeze one."""

import json
import os
import re
from contextlib import contextmanager

import httpx
from websockets.sync.client import connect

from tests.support.processes import Process, wait_until
from tests.support.tools import need

_FLAGS = [
    *("--headless", "--remote-debugging-port=0", "--no-first-run", "--disable-gpu", "--disable-quic", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--accept-lang=en"),
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


class Chromium(Process):
    def __init__(self, folder):
        super().__init__([need("chromium"), *_FLAGS, f"--user-data-dir={folder / 'profile'}", "about:blank"], folder)

    def is_ready(self):
        return re.search(r"DevTools listening on ws://(\S+?)/", self.output())

    @contextmanager
    def tab(self, url):
        target = httpx.put(f"http://{self.is_ready()[1]}/json/new", timeout=60, trust_env=False).json()
        with connect(target["webSocketDebuggerUrl"], proxy=None, ping_interval=None) as socket:
            tab = Tab(socket)
            tab.call("Page.navigate", url=url)
            wait_until(lambda: tab.evaluate("location.protocol == 'http:' && document.readyState == 'complete'"))
            yield tab


class Tab:
    def __init__(self, socket):
        self._socket = socket

    def call(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        return json.loads(self._socket.recv(60))["result"]

    def evaluate(self, expression):
        return self.call("Runtime.evaluate", expression=expression)["result"].get("value")
