"""Training the validator, on text that the reader never saw. It needs no PyTorch."""
