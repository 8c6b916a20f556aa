"""What every feature builds on: the load-decide-commit loop, the time, and whether Redis is up."""
