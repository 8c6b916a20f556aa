"""The load generator behind `president loadtest`. It knows the server only through the public API."""
