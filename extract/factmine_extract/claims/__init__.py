"""Find the passages that could back a claim."""
