"""The TAC KBP formats and scorers, and adapters from them to the knowledge base and the validator."""
