"""Filters: fitted once, then applied to any rows."""
