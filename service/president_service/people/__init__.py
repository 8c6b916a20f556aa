"""What concerns a person in all their games: bans and erasure."""
