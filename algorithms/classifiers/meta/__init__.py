"""Learners that are built on other learners."""
