"""Learners whose model is a formula."""
