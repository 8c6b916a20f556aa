"""What a server's own work costs: with nothing to do, and with bots that never pause."""

import time
from collections.abc import Iterator
from statistics import median

import grpc
from google.protobuf.duration_pb2 import Duration

from benchmarks import servers
from benchmarks.rows import Options, Row
from benchmarks.usage import cpu_seconds
from benchmarks.windows import Window, interleave, measure
from president.v1.game_pb2 import BOT_LEVEL_HEURISTIC, GAME_STATUS_PLAYING
from president.v1.game_service_pb2 import CreateGameRequest, GetGameRequest, NewPlayer
from president.v1.game_service_pb2_grpc import GameServiceStub
from president_cli.loadtest.plan import NoResult

BOT_GAMES = 100

_IDLE_TARGET = 0.02
_PEOPLE_GAMES, _PEOPLE_RATE = 20, 40


def when_idle(options: Options) -> Iterator[Row]:
    with servers.president(options) as server:
        time.sleep(options.without_peer().warm_up)
        start, before = time.monotonic(), (cpu_seconds(server.pid), cpu_seconds(server.redis_pid))
        time.sleep(options.rounds * options.seconds)
        seconds = time.monotonic() - start
        ours, redis = cpu_seconds(server.pid) - before[0], cpu_seconds(server.redis_pid) - before[1]
    yield Row(
        "An idle server",
        f"{ours / seconds:.1%} of a core",
        f"under {_IDLE_TARGET:.0%}",
        ours / seconds < _IDLE_TARGET,
        f"Redis {redis / seconds:.1%}",
    )


def among_bots(options: Options) -> Iterator[Row]:
    bot_rates = []

    def people(server: servers.Server) -> Window:
        return measure(server, server.plan(games=_PEOPLE_GAMES, rate=_PEOPLE_RATE), options.without_peer())

    def alone() -> Window:
        with servers.president(options) as server:
            return people(server)

    def with_bots() -> Window:
        with servers.president(options) as server, grpc.insecure_channel(server.grpc.authority) as channel:
            stub = GameServiceStub(channel)  # type: ignore[no-untyped-call]
            bots = [NewPlayer(bot=BOT_LEVEL_HEURISTIC)] * 4
            request = CreateGameRequest(players=bots, deal_count=100, bot_delay=Duration())
            start = time.monotonic()
            ids = [stub.CreateGame(request).game.game_id for _ in range(BOT_GAMES)]
            window = people(server)
            games = [stub.GetGame(GetGameRequest(game_id=game_id)).game for game_id in ids]
            if any(game.status != GAME_STATUS_PLAYING for game in games):
                raise NoResult("the bots finished before the people did: use fewer --seconds")
            bot_rates.append(sum(game.turn.number - 1 for game in games) / (time.monotonic() - start))
            return window

    quiet, crowded = interleave({"no bots": alone, f"{BOT_GAMES} games of bots": with_bots}, options).values()
    yield Row(
        f"A person's p99 latency beside {BOT_GAMES} games of zero-delay bots",
        f"{crowded.p99:.1f} ms",
        detail=f"{quiet.p99:.1f} ms without them; p50 {crowded.p50:.1f} ms against {quiet.p50:.1f}; people made "
        f"{crowded.moves_per_second:.0f} of {_PEOPLE_RATE} moves/s, and bots {median(bot_rates):,.0f}",
    )
