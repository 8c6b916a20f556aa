"""Converts between the API's messages and the engine's values. Only `president_bridge.bots` is public.

The conversions do not validate a message, so validate untrusted input first.
"""
