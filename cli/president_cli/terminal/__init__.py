"""The terminal client behind `president play`. It knows the public API and how cards are spelled, but no rules."""
