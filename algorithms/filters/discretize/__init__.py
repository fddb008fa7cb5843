"""Cutting numbers into intervals."""
