"""Authentication and rate limiting: API keys, game tokens, and limits for each client address."""
