"""Similarity between drawings, from a convolutional embedding and from outline alignment."""
