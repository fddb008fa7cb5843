"""Views and results as the blocks of a document."""
