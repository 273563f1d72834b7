"""The user's files, read as one stream of records."""
