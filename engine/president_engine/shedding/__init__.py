"""Shedding: the phase in which players race to get rid of their cards. `phase` tells it from the top."""
