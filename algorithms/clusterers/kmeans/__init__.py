"""SimpleKMeans. Read `scheme`, `fit` and `model`; `hamerly` only makes large tables quicker."""
