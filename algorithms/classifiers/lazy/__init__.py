"""Learners that keep their training rows and look at them only when asked to predict."""
