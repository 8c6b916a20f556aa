"""Many games between bots, played offline, and what they show about the bots and the rules."""
