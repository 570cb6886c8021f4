"""From one document to its mentions and claims."""
