"""Schemes that are made from two families, such as a filter that clusters."""
