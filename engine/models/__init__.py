"""Layer 6: networks, the hidden Markov model, segmenters, credibility and the parameter file."""
