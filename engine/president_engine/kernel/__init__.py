"""The rules of shedding, in a form that is fast enough for search. The engine and the bots both play by them.

`steps` says what a move does to a `Position`, `trick` what a play does to the trick, and `constraints` what may be
played. Nothing here knows of a `State` or a `View`.
"""
