"""Small models that run on this machine, with no torch."""
