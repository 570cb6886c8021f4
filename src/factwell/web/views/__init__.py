"""Fill the records from a knowledge base. Each view reads a bounded slice, however much there is."""
