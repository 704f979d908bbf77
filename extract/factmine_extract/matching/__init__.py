"""Which of a document's stated values answer a query."""
