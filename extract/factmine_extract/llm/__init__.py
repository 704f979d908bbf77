"""The optional engine: asks a language model, within a budget."""
