"""NaiveBayes: its options and fit, its model, and its working."""
