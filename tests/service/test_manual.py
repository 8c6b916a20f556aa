"""docs/operations.md and docs/monitoring.md say what the code does."""

import re
from datetime import timedelta

from prometheus_client import generate_latest

from president_cli.commands.environment import variables_of
from president_cli.commands.serve import serve
from president_service import limits, metrics
from tests.support import launcher
from tests.support.tools import ROOT

MANUAL = "".join((ROOT / "docs" / page).read_text() for page in ("operations.md", "monitoring.md"))
REQUEST_TIME = "The time for a request"


def table_under(heading):
    section = MANUAL.partition(f"# {heading}\n")[2].partition("\n##")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| ")]
    return [[cell.strip(" `") for cell in row] for row in rows[1:]]


def test_every_setting_is_listed_with_its_default():
    defaults = {
        option.opts[0]: str(option.default) if type(option.default) in (str, int) else "" for option in serve.params
    }
    defaults["--data-dir"] = "the user's data folder"
    assert {flag: default for flag, default, _ in table_under("Settings")} == defaults


def test_every_secret_file_is_listed():
    listed = {variable for variable, _ in table_under("Secrets in files")}
    assert listed == {variable for variable in variables_of(serve.params) if variable.endswith("_FILE")}


def test_every_limit_is_listed():
    def numbers(name, limit):
        if isinstance(limit, range):
            return [limit[0], limit[-1]]
        if isinstance(limit, timedelta):
            return [limit.total_seconds()]
        return [limit // 1024 if name.endswith("BYTES") else limit]

    rows = [limit for what, limit in table_under("Fixed limits") if not what.startswith(REQUEST_TIME)]
    listed = [[int(number) for number in re.findall(r"\d+", limit)] for limit in rows]
    assert listed == [numbers(name, limit) for name, limit in vars(limits).items() if name.isupper()]


def test_the_waits_that_other_tests_shorten_are_as_documented():
    def seconds(pattern, page="operations.md"):
        return int(re.search(pattern, " ".join((ROOT / "docs" / page).read_text().split()))[1])

    assert launcher.defaults() == {
        "request_time": seconds(rf"{REQUEST_TIME}[^|]*\| (\d+) s"),
        "worker_silence": seconds(r"`--workers` \|.*? for (\d+) s"),
        "shutdown_time": seconds(r"(\d+) s after `--drain-delay`"),
        # A ping takes up to 2 s, so a private Redis gets as long as a worker.
        "missed_redis_pings": seconds(r"`--workers` \|.*? for (\d+) s") / 2,
        "presence_lease": seconds(r"(\d+) s of their replica's death", "api.md") / 2,
    }


def test_every_metric_is_listed():
    exposed = re.findall(r"^# TYPE (president_\w+)", generate_latest(metrics.served).decode(), re.MULTILINE)
    listed = {name for name, _, _ in table_under("Health and metrics")}
    assert listed == {name for name in exposed if not name.endswith("_created")}
