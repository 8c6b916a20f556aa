"""Shedding: the phase in which players race to get rid of their cards. The engine and the bots share these rules.

`steps` says what a move does to a `Position`, `trick` what a play does to the trick, and `constraints` what may be
played. `phase` checks a player's move, and keeps the game's `State` in step with the position.
"""
