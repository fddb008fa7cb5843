"""New scales, new columns, word vectors, and one row for each group."""
