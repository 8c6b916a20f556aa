"""What `president admin` prints: games, and the feed."""
