"""Read an offer for what it says to a requirement."""
