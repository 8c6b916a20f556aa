"""Makes one change in every game that names a person."""

from president_service.errors import ApiError, Fault
from president_service.game.change import Change
from president_service.runtime.games import Decision, Games
from president_service.store.index import GameIndex, external_id_term, trace_term


async def change_games_of(
    person: str, games: Games, index: GameIndex, decide: Decision, key_name: str
) -> tuple[int, set[str]]:
    """Returns how many games changed, and those that are damaged. `key_name` is the API key that asked, if one did."""

    def decide_and_sign(change: Change) -> None:
        decide(change)
        change.sign(key_name)

    changed, visited, damaged = 0, set[str](), set[str]()
    # The index is read again until it has nothing new, since a rematch may have copied the person meanwhile.
    while found := await _games_of(person, index) - visited:
        visited |= found
        for game_id in found:
            try:
                changed += (await games.change(game_id, decide_and_sign)).changed
            except ApiError as error:
                if error.reason is Fault.GAME_CORRUPT:
                    damaged.add(game_id)
                elif error.reason is not Fault.GAME_NOT_FOUND:
                    raise
    return changed, damaged


async def _games_of(person: str, index: GameIndex) -> set[str]:
    # A game of an older format has its players only under the second term.
    terms = (trace_term(person), external_id_term(person))
    return {game_id for term in terms async for game_id in index.games_with(term)}
