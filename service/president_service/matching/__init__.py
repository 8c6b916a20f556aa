"""Seats strangers together."""
