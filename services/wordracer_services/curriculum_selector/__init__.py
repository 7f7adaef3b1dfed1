"""Plans the next round from a belief."""
