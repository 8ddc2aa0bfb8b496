"""Handwriting recognition: a CTC network, a language model and a beam decoder."""
