import httpx
import pytest


@pytest.fixture
def http(server):
    with httpx.Client(base_url=server.http_url, timeout=60) as client:
        yield client
