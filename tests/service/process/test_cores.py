"""The number of cores follows a container's CPU limit."""

import os
import subprocess
import sys

import pytest

from president_service.process.cpu_settings import available_cores

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="affinity and cgroups are Linux's")


@pytest.mark.parametrize(
    ("limit", "cores"),
    [(None, 64), ("max 100000", 64), ("250000 100000", 3), ("10000 100000", 1), ("9900000 100000", 64)],
)
def test_a_containers_limit_counts_if_it_is_lower(tmp_path, monkeypatch, limit, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    if limit:
        (tmp_path / "cpu.max").write_text(limit + "\n")
    assert available_cores(tmp_path / "cpu.max") == cores


def test_a_process_that_is_pinned_to_one_core_has_one():
    pin = f"import os; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])"
    report = "from president_service.process.cpu_settings import available_cores; print(available_cores())"
    assert subprocess.check_output([sys.executable, "-c", f"{pin}; {report}"], text=True) == "1\n"
