"""Each topology has a file of its own, so that they run side by side."""

import pytest

from tests.support.failovers import ClusterPair
from tests.support.kills import check_kills
from tests.support.replicas import Replica

pytestmark = pytest.mark.long


def test_no_acknowledged_change_is_lost_when_the_primary_is_killed_twenty_times(start):
    with ClusterPair(start) as pair:
        replicas = [start(Replica, "--redis-url", pair.url) for _ in range(2)]
        print(check_kills(pair, replicas, kills=20), "changes were acknowledged")
