"""Converts between the API's messages and the engine's values. Only `president_bridge.bots` is public.

Nothing here validates a message, so validate untrusted input before converting it.
"""
