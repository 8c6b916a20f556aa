"""A game around the engine's state: lobby, seats and deadlines. It does no I/O, and the time is passed in."""
