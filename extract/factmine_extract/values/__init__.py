"""What a document states under a label, read without knowing what is asked."""
