"""Positioned text in, blocks in reading order out. PDF text and OCR words share this code."""
