"""Ways to rank rows by how unusual they are, and a filter that removes the outliers."""
