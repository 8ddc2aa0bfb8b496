"""Training of the handwriting network and its language model. It needs PyTorch and wordfreq."""
