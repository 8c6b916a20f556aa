"""What keeps games moving: the load-decide-commit loop, streams and timers."""
