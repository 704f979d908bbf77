"""The proper names in a claim, and those that a document bears."""

from pathlib import PurePosixPath

from factmine_extract.claims.draft import Claim
from factmine_extract.values.products import ProductNames, is_code, name_words
from factmine_ingest.document import Document

_LONGEST_TITLE = 100


def proper_names(claim: Claim) -> set[str]:
    """Return its codes and capitalised words. A sentence's first capital shows nothing."""
    written = (
        word
        for position, word in enumerate(claim.sentence.split())
        if word[0].isupper() and (position or is_code(word))
    )
    return {name for word in written for name in name_words(word) if len(name) > 2}


def names_borne(document: Document, source: str) -> set[str]:
    """Return the words of its file's name, its title, and its label such as "Product name"."""
    titles = (document[block.span] for block in document.blocks[:1] if not block.cells)
    names = [PurePosixPath(source).stem, *(t for t in titles if len(t) < _LONGEST_TITLE)]
    return {*name_words(" ".join(names)), *ProductNames(document, source).stated}
