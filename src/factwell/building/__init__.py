"""A build, in three steps that each leave the store whole: store documents, read them, derive the facts."""
