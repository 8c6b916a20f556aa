"""Shedding: the phase in which players race to get rid of their cards. Start reading at `phase`."""
