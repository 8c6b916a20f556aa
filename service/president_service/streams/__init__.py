"""Delivers commits, presence and signals to the streams that are open on this process."""
