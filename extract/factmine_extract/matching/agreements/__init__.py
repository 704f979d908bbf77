"""Fields of contracts, read from the way that such documents are built."""
