"""Cobweb: a hierarchy of concepts, grown one row at a time."""
