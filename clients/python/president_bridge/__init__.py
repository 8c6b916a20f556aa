"""Between the API's messages and the engine's values. Only `president_bridge.bots` is public.

Nothing here checks a message: whoever takes one from a stranger does that first.
"""
