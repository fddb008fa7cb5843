"""The Preprocess tab and its parts."""
