"""The messages kept in Redis. They are private to the service, so they are not in `proto/`."""
