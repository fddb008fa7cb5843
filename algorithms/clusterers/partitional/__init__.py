"""Clusterers that give one flat set of clusters."""
