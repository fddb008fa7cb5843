"""Schemes that work on the clusters of another scheme."""
