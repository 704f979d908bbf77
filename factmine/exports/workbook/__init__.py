"""The sheets of a workbook, and writing them into one that people have worked in."""
