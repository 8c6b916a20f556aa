"""Who is calling, and how often they may: API keys, game tokens and rate limits."""
