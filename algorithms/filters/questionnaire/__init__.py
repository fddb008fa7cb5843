"""Filters for the answers to a questionnaire."""
