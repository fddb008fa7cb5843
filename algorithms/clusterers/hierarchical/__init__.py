"""Clusterers that build a whole tree of nested clusters, to be cut at any height."""
