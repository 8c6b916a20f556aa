"""The load generator's groups, for benchmarks that play up to a point in the game, not for a set time."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from president_cli.loadtest.finding import GameFinder
from president_cli.loadtest.generator import for_each
from president_cli.loadtest.group import Group
from president_cli.loadtest.plan import Plan
from president_cli.loadtest.tally import Tally


@asynccontextmanager
async def seated(plan: Plan, find_game: GameFinder | None = None) -> AsyncIterator[list[Group]]:
    tally = Tally()
    groups = [Group(plan, tally, find_game) for _ in range(plan.games)]
    try:
        await for_each(groups, Group.prepare)
        yield groups
    finally:
        await for_each(groups, Group.close)


async def play_until(groups: list[Group], is_done: Callable[[Group, int], bool]) -> int:
    """Plays all groups at once, each until `is_done(group, its moves so far)`. Returns the total number of moves."""

    async def play(group: Group) -> int:
        moves = 0
        while not is_done(group, moves):
            await group.play_turn(time.monotonic())
            moves += 1
        return moves

    return sum(await asyncio.gather(*map(play, groups)))
