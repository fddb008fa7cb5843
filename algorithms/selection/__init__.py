"""Attribute selection: evaluators, searches, and the filter that joins the two."""
