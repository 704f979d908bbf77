"""Carry answers and decisions over to a result, and apply them."""
