import pytest


@pytest.fixture(params=["rest", "rpc"])
def api(request):
    """Each transport in turn."""
    return request.getfixturevalue(request.param)
