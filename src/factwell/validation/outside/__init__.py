"""Other extractors' claims, checked against a knowledge base's documents."""
