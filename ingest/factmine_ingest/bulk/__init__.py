"""Text too big to hold: it stays on disk, and is read in windows of whole lines."""
