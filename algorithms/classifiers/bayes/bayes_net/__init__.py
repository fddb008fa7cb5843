"""BayesNet: a Bayesian network, with the searches for its arcs."""
