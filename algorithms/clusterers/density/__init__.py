"""Clusterers that follow dense regions of any shape, and leave the rest as noise."""
