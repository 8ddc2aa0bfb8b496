"""The temporal recognizer: a hidden Markov model for each label, over fragments in drawing order."""
