"""Files in, `Document`s out: discovery, format readers, page layout and OCR."""
