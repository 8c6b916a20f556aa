"""Fits the search bot's networks by self-play."""
