"""Exported games: reading a record from a file, and playing it again offline."""
