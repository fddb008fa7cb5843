"""Clusterers that grow a hierarchy of concepts, one row at a time."""
