"""The protocols that lead to the handlers, all built from one method table."""
