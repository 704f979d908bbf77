"""Lists of the names of elements."""


def names_in(listing: str) -> frozenset[str]:
    return frozenset(listing.split())
