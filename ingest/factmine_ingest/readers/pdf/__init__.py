"""PDF files, through PyMuPDF."""
