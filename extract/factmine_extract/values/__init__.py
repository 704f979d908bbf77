"""Typed values, as people write them."""
