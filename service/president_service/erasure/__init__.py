"""Erases a person from all that is stored."""
