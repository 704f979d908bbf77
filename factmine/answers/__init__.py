"""The ways in which `ask` finds an answer."""
