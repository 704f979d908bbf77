"""HTML, and through it markdown, EPUB, mail and the markup languages."""
