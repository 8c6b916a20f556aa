"""A game with its people: lobby, seats, credentials and deadlines. It does no I/O, and is told the time."""
