"""Distances between rows, shared by clustering, IBk and outliers."""
