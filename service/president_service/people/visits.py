"""Makes one change in every game that names a person."""

from president_service.errors import ApiError, Fault
from president_service.runtime.games import Decision, Games
from president_service.store.index import GameIndex, external_id_term, trace_term


async def change_games_of(person: str, games: Games, index: GameIndex, decide: Decision) -> tuple[int, set[str]]:
    """Returns how many games changed, and those that are damaged."""
    changed, visited, damaged = 0, set[str](), set[str]()
    # A game of an older format has its players only under the second term.
    for term in (trace_term(person), external_id_term(person)):
        async for game_id in index.games_with(term):
            while game_id and game_id not in visited:
                visited.add(game_id)
                try:
                    outcome = await games.change(game_id, decide)
                except ApiError as error:
                    if error.reason is Fault.GAME_CORRUPT:
                        damaged.add(game_id)
                    elif error.reason is not Fault.GAME_NOT_FOUND:
                        raise
                else:
                    changed += outcome.changed
                    # A rematch may have copied the person since the index was read.
                    game_id = outcome.game.snapshot.shared.next_game_id if outcome.changed else ""
    return changed, damaged
