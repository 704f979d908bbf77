"""What is asked: from a field, a question or a claim."""
