"""EM: clusters as a mixture of probability distributions."""
