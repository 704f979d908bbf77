"""Documents in, proposals out: statements, chunks, search and the engines."""
