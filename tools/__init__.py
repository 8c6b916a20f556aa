"""Generators for derived files, and the guard on what is released."""
