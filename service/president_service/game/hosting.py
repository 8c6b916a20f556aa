"""Who the host is, in a game that a user or guest created. In any other game the host never changes."""

from president_service.game import pausing
from president_service.game.change import Change
from president_service.game.codes import new_token_epoch
from president_service.game.stored import StoredGame
from president_service.schema.store_pb2 import Host, Occupant


def is_host(game: StoredGame, occupant: Occupant) -> bool:
    return occupant.id == game.snapshot.host.occupant_id


def welcome(change: Change, occupant: Occupant) -> None:
    """Notes that the host has sat down, or makes this person the host if there is none."""
    if change.snapshot.HasField("host"):
        host = change.snapshot.host
        is_theirs = host.person == occupant.person if host.person else host.occupant_id in ("", occupant.previous_id)
        if is_theirs:
            host.person, host.occupant_id = occupant.person, occupant.id


def pass_on(change: Change) -> Occupant | None:
    """Makes whoever has sat longest the host. A player with only a token comes last, as they are harder to reach."""
    candidates = (each for each in change.seated() if each.token_epoch)
    successor = min(candidates, key=lambda each: (not each.person, each.first_sequence), default=None)
    change.snapshot.host.CopyFrom(Host(person=successor.person, occupant_id=successor.id) if successor else Host())
    end_token(change)
    if change.snapshot.shared.paused:
        pausing.set_paused(change, False)
    return successor


def end_token(change: Change) -> None:
    change.snapshot.host_epoch = new_token_epoch()
    change.commit.changes_seats = True
