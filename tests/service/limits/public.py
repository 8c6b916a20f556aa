"""A public server's key, and two of its callers."""

KEY = "platform-key-0123456789"
GREEDY, MODEST = "203.0.113.66", "203.0.113.7"


def times_met(server, limit):
    return server.metric("president_limited_total", limit=limit)
