"""What the server does unasked: starting lobbies, moving for bots, timeouts and expiry."""
