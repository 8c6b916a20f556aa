"""What a move costs, beside boardgame.io."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial

from benchmarks import servers
from benchmarks.rows import Options, Row
from benchmarks.windows import Window, interleave, measure, peer_players
from president_cli.loadtest.plan import NoResult, Transport

CPU_TARGETS: dict[Transport, float] = {
    "websocket": 0.6,
    "websocket-json": 0.75,
    "stream": 1.0,
    "rest": 1.1,
    "unary": 1.75,
}

_SATURATION_TARGETS: dict[Transport, float] = {"websocket": 1.7, "stream": 1.0}
_PEER = "boardgame.io"
_KEPT_UP = 0.95
_WEBSOCKETS: tuple[Transport, ...] = ("websocket", "websocket-json")
_WITH_A_STANDBY: tuple[Transport, ...] = ("websocket", "rest")
_REPLICAS = {"one replica": 1, "two replicas": 2, "four replicas": 4}


def at_a_steady_rate(transports: Sequence[Transport], options: Options) -> Iterator[Row]:
    windows = _beside_peer(transports, options.rate, options)
    theirs = windows[_PEER]
    for transport in transports:
        ours, target = windows[transport], CPU_TARGETS[transport]
        ratio = ours.server_cpu / theirs.server_cpu
        # Falling behind makes for larger batches, and so for cheaper moves.
        kept_up = min(ours.moves_per_second, theirs.moves_per_second) >= _KEPT_UP * options.rate
        paces = f"; only {ours.moves_per_second:,.0f} and {theirs.moves_per_second:,.0f} moves/s were made"
        shortfall = "" if kept_up else paces
        yield Row(
            f"Server CPU per move against {_PEER} at {options.rate:,} moves/s, `{transport}`",
            f"{ratio:.2f}×",
            f"{target}× or less",
            kept_up and ratio <= target,
            f"{ours.server_cpu:,.0f} µs against {theirs.server_cpu:,.0f}; {_redis(ours, theirs)}{shortfall}",
        )
        if transport != "unary":
            yield Row(
                f"p99 latency at {options.rate:,} moves/s, `{transport}`",
                f"{ours.p99:.1f} ms",
                f"the peer's {theirs.p99:.1f} ms or less",
                kept_up and ours.p99 <= theirs.p99,
                f"p50 {ours.p50:.1f} ms against {theirs.p50:.1f}{shortfall}",
            )


def at_saturation(options: Options) -> Iterator[Row]:
    windows = _beside_peer(list(_SATURATION_TARGETS), None, options)
    for transport, target in _SATURATION_TARGETS.items():
        ours, theirs = windows[transport], windows[_PEER]
        ratio = theirs.server_cpu / ours.server_cpu
        yield Row(
            f"Moves per server CPU-second at saturation against {_PEER}, `{transport}`",
            f"{ratio:.2f}×",
            f"{target}× or more",
            ratio >= target,
            f"{1e6 / ours.server_cpu:,.0f} against {1e6 / theirs.server_cpu:,.0f}, with the core "
            f"{ours.server_cores:.0%} and {theirs.server_cores:.0%} busy; {_redis(ours, theirs)}",
        )


def across_replicas(options: Options) -> Iterator[Row]:
    options = options.without_peer()

    def spread_over(count: int) -> Window:
        with servers.president(options) as first, ExitStack() as running:
            others = [running.enter_context(servers.replica(first.redis_pid, first.redis_url)) for _ in range(1, count)]
            plan = first.plan("websocket", rate=options.rate, other_replicas=tuple(each.http for each in others))
            return measure(first, plan, options, others=others)

    windows = interleave({name: partial(spread_over, count) for name, count in _REPLICAS.items()}, options)
    one = windows.pop("one replica")
    for name, spread in windows.items():
        if spread.moves_per_second < _KEPT_UP * options.rate:
            raise NoResult(f"{name} made only {spread.moves_per_second:,.0f} moves/s on one core: lower --rate")
        yield Row(
            f"Server CPU per move with a game's players on {name}, against one, `websocket`",
            f"{spread.server_cpu / one.server_cpu:.2f}×",
            detail=f"{spread.server_cpu:,.0f} µs against {one.server_cpu:,.0f}; {_redis(spread, one)}",
        )


def with_a_standby(options: Options) -> Iterator[Row]:
    options = options.without_peer()

    def cost(transport: Transport, has_standby: bool) -> Window:
        with (servers.president_with_standby if has_standby else servers.president)(options) as server:
            return measure(server, server.plan(transport, rate=options.rate), options)

    for transport in _WITH_A_STANDBY:
        windows = interleave(
            {"no Redis replica": partial(cost, transport, False), "one": partial(cost, transport, True)}, options
        )
        alone, waiting = windows.values()
        if waiting.moves_per_second < _KEPT_UP * options.rate:
            raise NoResult(f"only {waiting.moves_per_second:,.0f} moves/s were made with a Redis replica: lower --rate")
        yield Row(
            f"Median latency added by waiting for a Redis replica, at {options.rate:,} moves/s, `{transport}`",
            f"{waiting.p50 - alone.p50:.2f} ms",
            detail=f"p50 {waiting.p50:.2f} ms against {alone.p50:.2f}; p99 {waiting.p99:.1f} against {alone.p99:.1f}; "
            f"server {waiting.server_cpu:,.0f} µs against {alone.server_cpu:,.0f}; {_redis(waiting, alone)}",
        )


def with_every_view(options: Options) -> Iterator[Row]:
    options = options.without_peer()
    rate = options.rate / 2

    def cost(transport: Transport, include_game: bool) -> Window:
        with servers.president(options) as server:
            return measure(server, server.plan(transport, rate=rate, include_game=include_game), options)

    for transport in _WEBSOCKETS:
        windows = interleave(
            {"events": partial(cost, transport, False), "views": partial(cost, transport, True)}, options
        )
        events, views = windows["events"].server_cpu, windows["views"].server_cpu
        yield Row(
            f"Server CPU per move with `include_game`, against events alone, at {rate:,.0f} moves/s, `{transport}`",
            f"{views / events:.2f}×",
            detail=f"{views:,.0f} µs against {events:,.0f}",
        )


def _redis(ours: Window, theirs: Window) -> str:
    return f"Redis {ours.redis_cpu:,.0f} µs against {theirs.redis_cpu:,.0f}"


def _beside_peer(transports: Sequence[Transport], rate: float | None, options: Options) -> dict[str, Window]:
    def theirs() -> Window:
        with servers.peer(options) as server:
            return measure(server, server.plan(rate=rate), options, partial(peer_players, options.warm_up))

    def ours(transport: Transport) -> Window:
        with servers.president(options) as server:
            return measure(server, server.plan(transport, rate=rate), options)

    return interleave({_PEER: theirs, **{transport: partial(ours, transport) for transport in transports}}, options)
