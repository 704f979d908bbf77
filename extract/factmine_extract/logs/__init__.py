"""Engines for logs and for agents' transcripts."""
