"""Generators for the files that are derived from proto/."""
