"""Turn a folder of documents into a knowledge base of cited facts."""
