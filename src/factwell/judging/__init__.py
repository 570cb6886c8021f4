"""A person's judgements, tied to places in documents so that they outlast ids, readers and edits."""
