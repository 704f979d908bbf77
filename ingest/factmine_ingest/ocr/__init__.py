"""Pictures of text in, positioned words out."""
