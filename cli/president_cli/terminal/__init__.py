"""The terminal client behind `president play`. The server lists and checks the moves, so it applies no rules."""
