"""One reader per file format; `factmine_ingest.formats` lists them."""
