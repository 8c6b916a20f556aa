"""The rules of shedding, in a form that is fast enough for search. The engine and the bots both play by them.

`steps` says what a move does to a `Position`, `trick` what a play does to the trick, and `constraints` what may be
played. The kernel imports neither `State` nor `View`: `rebuilding` takes plain values from either.
"""
