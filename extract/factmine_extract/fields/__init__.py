"""The embedded engine for fields: labels and the values by them, then prose."""
