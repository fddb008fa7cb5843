"""Judging a set of clusters."""
