"""A plain description of a document, and its writers: Word, HTML and PDF."""
