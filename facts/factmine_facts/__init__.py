"""Proposals in, facts out: the gate, merging and the coverage ledger."""
