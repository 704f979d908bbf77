"""What earlier releases stored, where it holds less than today's reviews."""
