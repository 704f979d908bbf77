"""Weigh a claim, or a model's reply, against a document. The gate admits the outcome."""
