"""Engines for source code."""
