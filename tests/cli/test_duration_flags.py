import click
import pytest

from president_cli.commands.serve import serve


def seconds(flag, text):
    return serve.make_context("serve", [f"--{flag}={text}"]).params[flag.replace("-", "_")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("1ms", 0.001), (".5s", 0.5), ("30", 30), ("1.5 M", 90), ("12h", 43_200), ("3650d", 315_360_000)],
)
@pytest.mark.parametrize("flag", ["heartbeat", "drain-delay"])
def test_a_duration_is_read_as_seconds(flag, text, expected):
    assert seconds(flag, text) == expected


@pytest.mark.parametrize("text", ["0", "0.5ms", "3651d", "-1s", "nan", "inf", "soon"])
def test_a_duration_out_of_bounds_is_refused(text):
    with pytest.raises(click.BadParameter):
        seconds("heartbeat", text)


def test_the_drain_delay_may_be_zero():
    assert seconds("drain-delay", "0") == 0
