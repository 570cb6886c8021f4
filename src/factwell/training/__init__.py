"""Train the models that factwell ships. The only importer of PyTorch."""
